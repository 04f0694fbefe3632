"""Answer JSON requests on standard input, a line each."""

import sys
from argparse import ArgumentParser, Namespace

from isokat.base.errors import InputError
from isokat.commands._shared import add_backend
from isokat.kat.serving import serve


def add_arguments(parser: ArgumentParser) -> None:
    add_backend(parser)


def run(arguments: Namespace) -> int:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    serve(sys.stdin.buffer, sys.stdout, arguments.backend)
    return 0
