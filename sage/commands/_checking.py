"""The options and the output that `crosscheck`, `requests` and `grade` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

from isokat.base.files import require_own_paths, write_atomically
from isokat.commands import _shared


def add_claims(parser: ArgumentParser) -> None:
    """Add the options that widen or narrow a claim, and those of the computation."""
    add = parser.add_argument
    add("--require", action="append", metavar="OP", help="it must have this operation; repeatable")
    add("--waive", action="append", metavar="FLAG", help="ignore cases with this flag; repeatable")
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def add_cases(parser: ArgumentParser) -> None:
    """Add the options that choose cases."""
    add = parser.add_argument
    add("--count", type=int, metavar="N", help="also send N fresh cases of each random group")
    add("--seed", metavar="TEXT", help="the seed of the fresh cases (default: a new one)")
    add("--op", action="append", dest="ops", metavar="OP", help="only this operation; repeatable")
    add("--case", action="append", dest="cases", metavar="ID", help="only this case; repeatable")
    add(
        "--repeats",
        type=int,
        metavar="N",
        help="tries of a case that can pass by chance (default: 20)",
    )
    add("--encoding", metavar="NAME", help="the program's bytes for keys, whatever its hello says")
    _shared.add_key_space(parser)
    add("--validates", choices=("yes", "no"), help="whether it must refuse invalid public keys")


def add_junit(parser: ArgumentParser) -> None:
    """Add the option that `show_report` reads."""
    parser.add_argument("--junit", metavar="FILE", help="also write the report as JUnit XML")


def options(arguments: Namespace, *more: str) -> dict[str, Any]:
    """Return the keywords for the shared options that were given, and for `more`."""
    from isokat.kat.crosscheck.options import overrides

    names = ("count", "seed", "ops", "cases", "require", "waive", "repeats", "backend", *more)
    given = {name: x for name in names if (x := getattr(arguments, name, None)) is not None}
    if "encoding" in arguments:
        given["declare"] = overrides(arguments.encoding, arguments.key_space, arguments.validates)
    return given | {"workers": _shared.workers(arguments)}


def show_report(
    arguments: Namespace, label: str, inputs: Iterable[object], check: Callable[..., Any]
) -> int:
    """Run `check(progress=...)`, print its report, and return the exit status."""
    if arguments.junit:
        require_own_paths([arguments.junit], inputs)
    with ExitStack() as stack:
        # Opened first, so that a path that cannot be written is found before a long run.
        junit = arguments.junit and stack.enter_context(write_atomically(arguments.junit))
        with _shared.progress_bar(label) as progress:
            report = check(progress=progress)
        if junit:
            junit.write(report.to_junit())
    _shared.show(report, arguments, arguments.junit)
    status: int = report.status
    return status
