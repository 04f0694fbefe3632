"""Judge a file of replies to `isokat requests`, as `crosscheck` judges a program.

Replies are matched by id, in any order, and other text is passed over.
The verdict is PASS (exit status 0), FAIL (1) or INCOMPLETE (2).
"""

from argparse import ArgumentParser, Namespace
from functools import partial

from isokat.commands import _checking


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("requests", metavar="REQUESTS", help="the file of `isokat requests`")
    parser.add_argument("replies", metavar="REPLIES", help="what the program answered")
    _checking.add_junit(parser)
    _checking.add_claims(parser)


def run(arguments: Namespace) -> int:
    from isokat.kat.crosscheck import grade

    files = arguments.requests, arguments.replies
    check = partial(grade, *files, **_checking.options(arguments))
    return _checking.show_report(arguments, "grading", files, check)
