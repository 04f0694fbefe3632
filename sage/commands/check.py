"""Check that a parameter set is what it claims to be."""

from argparse import ArgumentParser, Namespace

from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name or a TOML file")
    parser.add_argument("--slow", action="store_true", help="also recompute stored figures")
    _shared.add_backend(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.checks import check

    with _shared.progress_bar("check") as progress:
        report = check(
            arguments.set, backend=arguments.backend, slow=arguments.slow, progress=progress
        )
    _shared.show(report, arguments)
    return 0 if report.passed else 1
