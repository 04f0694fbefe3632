"""Check another implementation, and say what is wrong with it.

COMMAND reads requests and writes replies, a line of JSON each, as `isokat serve` does.
The verdict is PASS (exit status 0), FAIL (1) or INCOMPLETE (2).
"""

import json
import shutil
from argparse import PARSER, ArgumentParser, Namespace
from contextlib import ExitStack
from typing import Any

from isokat.base.errors import InputError
from isokat.base.files import require_own_paths, write_atomically
from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s SET [options] -- COMMAND ..."
    add = parser.add_argument
    add("set", metavar="SET", help="a name or a TOML file")
    # Unlike "+", this keeps a second "--", as in `cargo run -- x`, on every version of Python.
    add("command", nargs=PARSER, metavar="COMMAND", help="the program and its arguments")
    add("--timeout", type=float, metavar="SECONDS", help="for each reply (default: 60)")
    add("--junit", metavar="FILE", help="also write the report as JUnit XML")
    add("--count", type=int, metavar="N", help="also send N fresh cases of each random group")
    add("--seed", metavar="TEXT", help="the seed of the fresh cases (default: a new one)")
    add("--op", action="append", dest="ops", metavar="OP", help="only this operation; repeatable")
    add("--case", action="append", dest="cases", metavar="ID", help="only this case; repeatable")
    add("--require", action="append", metavar="OP", help="it must have this operation; repeatable")
    add("--waive", action="append", metavar="FLAG", help="ignore cases with this flag; repeatable")
    add("--repeats", type=int, metavar="N", help="tries of a case that luck can pass (default: 20)")
    add("--encoding", metavar="NAME", help="in place of the encoding in the program's hello")
    add("--key-space", metavar="JSON", help="in place of the key_space in the program's hello")
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def _declarations(arguments: Namespace) -> dict[str, Any]:
    declared = {} if arguments.encoding is None else {"encoding": arguments.encoding}
    if arguments.key_space is not None:
        try:
            declared["key_space"] = json.loads(arguments.key_space)
        except (ValueError, RecursionError) as error:
            raise InputError(f"--key-space is not valid JSON: {error}") from None
    return declared


def run(arguments: Namespace) -> int:
    from isokat.kat.crosscheck import crosscheck

    names = ("count", "seed", "ops", "cases", "require", "waive", "timeout", "repeats", "backend")
    options = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if arguments.junit:
        named = [word.partition("=")[2] or word for word in arguments.command]
        program = [shutil.which(word) or word for word in arguments.command[:2]]
        require_own_paths([arguments.junit], [arguments.set, *named, *program])
    with ExitStack() as stack:
        # Opened first, so that a path that cannot be written is found before a long run.
        junit = arguments.junit and stack.enter_context(write_atomically(arguments.junit))
        with _shared.progress_bar(arguments.set) as progress:
            report = crosscheck(
                arguments.set,
                arguments.command[arguments.command[0] == "--" :],
                declare=_declarations(arguments),
                workers=_shared.workers(arguments),
                progress=progress,
                **options,
            )
        if junit:
            junit.write(report.to_junit())
    _shared.show(report, arguments)
    return report.status
