"""Time the native backend against Sage's generic arithmetic, as ratios in one run."""

from argparse import ArgumentParser, Namespace

from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "families", nargs="*", metavar="FAMILY", help="such as csidh (default: all)"
    )
    parser.add_argument("--rounds", type=int, default=6, metavar="N", help="default: 6")
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.benchmarks import bench

    with _shared.progress_bar("bench") as progress:
        result = bench(arguments.families, rounds=arguments.rounds, progress=progress)
    _shared.show(result, arguments)
    return 0
