"""Answer JSON requests on standard input, a line each."""

import sys
from argparse import ArgumentParser, Namespace

from isokat.commands._shared import add_backend
from isokat.kat.serving import serve


def add_arguments(parser: ArgumentParser) -> None:
    add_backend(parser)


def run(arguments: Namespace) -> int:
    serve(sys.stdin.buffer, sys.stdout, arguments.backend)
    return 0
