"""Check that a parameter set, or a public key, is what it claims to be.

Each result is proved, conditional or probable, and says which.
"""

import sys
from argparse import ArgumentParser, Namespace

from isokat.base.files import require_own_paths, write_atomically
from isokat.commands import _shared
from isokat.parameters import lookup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name or a TOML file")
    parser.add_argument(
        "--curve", metavar="A", help="check this public key instead: its A, in decimal or 0x hex"
    )
    parser.add_argument(
        "--certificate",
        metavar="FILE",
        help="write a PARI/GP script that verifies that curve, or else the start curve",
    )
    parser.add_argument("--slow", action="store_true", help="also recompute stored figures")
    _shared.add_backend(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.checks.running import certificate, certificate_writer, check

    parameters, path = lookup(arguments.set), arguments.certificate
    if path is not None:
        certificate_writer(parameters)
        require_own_paths([path], [arguments.set])
    with _shared.progress_bar("check") as progress:
        report = check(
            parameters,
            curve=arguments.curve,
            backend=arguments.backend,
            slow=arguments.slow,
            progress=progress,
        )
    _shared.show(report, arguments, path)
    if path is not None and report.passed:
        script = certificate(parameters, arguments.curve)
        with write_atomically(path) as file:
            file.write(script)
    elif path is not None:
        print(f"isokat: a check failed, so {path} was not written", file=sys.stderr)
    return 0 if report.passed else 1
