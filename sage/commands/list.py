"""List the built-in parameter sets."""

import json
from argparse import ArgumentParser, Namespace

from isokat.base.tables import Table
from isokat.commands._shared import add_json
from isokat.parameters import built_in_sets


def add_arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(arguments: Namespace) -> int:
    headings = ("name", "family", "bits", "summary")
    rows = [(s.name, s.family, s.p.bit_length(), s.summary()) for s in built_in_sets()]
    if arguments.json:
        print(json.dumps([dict(zip(headings, row, strict=True)) for row in rows], indent=2))
    else:
        print(Table("", headings, rows))
    return 0
