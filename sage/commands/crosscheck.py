"""Check another implementation, and say what is wrong with it.

COMMAND reads requests and writes replies, a line of JSON each, as `isokat serve` does. A library
has NIST's KEM or signature interface, or the functions of the CSIDH, dCTIDH or CSI-FiSh authors.
Its own field functions are found and called too, and may be all that it has.
The verdict is PASS (exit status 0), FAIL (1) or INCOMPLETE (2).
"""

import shutil
from argparse import PARSER, ArgumentParser, Namespace
from functools import partial

from isokat.commands import _checking


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s SET [options] (-- COMMAND ... | --library PATH ...)"
    add = parser.add_argument
    add("set", metavar="SET", help="a name or a TOML file")
    # Unlike "+", this keeps a second "--", as in `cargo run -- x`, on every version of Python.
    command = add("command", nargs=PARSER, metavar="COMMAND", help="the program and its arguments")
    command.required = False
    kinds = "a shared library, an archive, an object or a build folder"
    add("--library", action="append", metavar="PATH", help=f"check {kinds}; repeatable")
    add("--link", action="append", metavar="FLAG", help="link with it, as in -lgmp; repeatable")
    add("--symbols", metavar="TEXT", help="only the library's functions with TEXT in their names")
    operands = "operands for the library's own field functions, in all (default: 200000)"
    add("--field-cases", type=int, metavar="N", help=operands)
    add("--timeout", type=float, metavar="SECONDS", help="for each reply (default: 60)")
    _checking.add_junit(parser)
    _checking.add_cases(parser)
    _checking.add_claims(parser)


def run(arguments: Namespace) -> int:
    from isokat.kat.crosscheck import crosscheck
    from isokat.kat.crosscheck.options import implementation_of

    words = arguments.command or []
    command = words[words[0] == "--" :] if words else None
    named = [word.partition("=")[2] or word for word in words]
    program = [shutil.which(word) or word for word in words[:2]]
    options = _checking.options(arguments, "timeout", "field_cases")
    implementation = implementation_of(
        command, arguments.library, arguments.symbols, arguments.link
    )
    check = partial(crosscheck, arguments.set, implementation, **options)
    inputs = [arguments.set, *(arguments.library or ()), *named, *program]
    return _checking.show_report(arguments, arguments.set, inputs, check)
