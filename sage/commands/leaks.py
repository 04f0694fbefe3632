"""Find branches that depend on a secret, in a built library.

It runs a copy of the library's code that counts each branch, under secrets that are chosen to
differ. It needs x86-64 Linux. The verdict is NONE FOUND (exit status 0), LEAK (1) or
INCOMPLETE (2). NONE FOUND does not mean constant time: the report says what is not covered.
"""

from argparse import ArgumentParser, Namespace
from functools import partial

from isokat.commands import _checking, _shared


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("set", metavar="SET", help="a name or a TOML file")
    kinds = "a shared library, an archive, an object or a build folder; repeatable"
    add("--library", action="append", required=True, metavar="PATH", help=kinds)
    add("--link", action="append", metavar="FLAG", help="link with it, as in -lgmp; repeatable")
    add("--symbols", metavar="TEXT", help="only the library's functions with TEXT in their names")
    add("--op", action="append", dest="ops", metavar="OP", help="only this operation; repeatable")
    add("--calls", type=int, metavar="N", help="with each main secret (default: 64; toy sets 512)")
    add("--seed", metavar="TEXT", help="the seed of the secrets (default: a new one)")
    add("--encoding", metavar="NAME", help="how the library's keys lie in memory")
    _shared.add_key_space(parser)
    add("--timeout", type=float, metavar="SECONDS", help="for each call (default: 60)")
    _checking.add_junit(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.kat.leaks import find_leaks
    from isokat.kat.library.loading import Library

    names = ("ops", "calls", "seed", "encoding", "key_space", "timeout")
    options = {name: x for name in names if (x := getattr(arguments, name)) is not None}
    library = Library(arguments.library, arguments.symbols, arguments.link or ())
    search = partial(find_leaks, arguments.set, library, **options)
    inputs = [arguments.set, *arguments.library]
    return _checking.show_report(arguments, arguments.set, inputs, search)
