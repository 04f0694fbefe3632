"""Find a new parameter set of a given size, and write it as TOML.

The file works wherever a set is named. The same call always finds the same set.
"""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from typing import Any

from isokat.base.files import require_own_paths, write_atomically
from isokat.base.integers import parse_integer
from isokat.base.plugins import family_parts
from isokat.checks.searching import Option, search
from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    families = parser.add_subparsers(title="families", metavar="FAMILY", required=True)
    for family, part in family_parts("search").items():
        description = part.help
        own = families.add_parser(
            family, help=description.partition("\n")[0], description=description
        )
        own.add_argument("--bits", required=True, metavar="N", help="the bit length of p")
        own.add_argument("--name", help="the set's name, which also names its vector file")
        own.add_argument("--out", metavar="FILE", help="the TOML file (default: standard output)")
        for option in part.options:
            shape: dict[str, Any] = {"metavar": "N,N,..." if option.kind is list else "N"}
            own.add_argument(
                f"--{option.name.replace('_', '-')}",
                default=SUPPRESS,
                help=option.help,
                **({"action": "store_true"} if option.kind is bool else shape),
            )
        _shared.add_json(own)
        own.set_defaults(family=family, search_options=part.options)


def _value(option: Option, given: Any) -> Any:
    if option.kind is list:
        items = given.strip("[] ").replace(",", " ").split()
        return [parse_integer(item, f"each entry of {option.name}") for item in items]
    return parse_integer(given, option.name) if option.kind is int else given


def run(arguments: Namespace) -> int:
    given = vars(arguments)
    options = {
        o.name: _value(o, given[o.name]) for o in arguments.search_options if o.name in given
    }
    bits = parse_integer(arguments.bits, "bits")
    if arguments.out is not None:
        require_own_paths([arguments.out])
    with _shared.progress_bar("search") as progress:
        found = search(arguments.family, bits, name=arguments.name, progress=progress, **options)
    if arguments.out is not None:
        with write_atomically(arguments.out) as file:
            file.write(found.to_toml())
    sink = _shared.sink_beside(arguments.out)
    if arguments.json:
        print(json.dumps(found.definition(), indent=2), file=sink)
    elif arguments.out is None:
        sys.stdout.write(found.to_toml())
    else:
        print(f"{arguments.out}: {found.name}, {found.summary()}", file=sink)
    return 0
