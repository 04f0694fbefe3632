"""Write known-answer vectors, a file for each set.

With no options the files are the stored ones, byte for byte: a set's own, and that of its field.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from isokat.base.errors import InputError
from isokat.base.files import require_own_paths
from isokat.base.plugins import plugin, plugin_names
from isokat.base.progress import silent
from isokat.commands import _shared
from isokat.kat.building import Scope
from isokat.kat.generation import WRITERS, checked, in_writing_order, output_path, sets_for, split
from isokat.kat.selection import Order
from isokat.parameters import ParameterSet, lookup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sets", nargs="*", metavar="SET", help="names or TOML files (default: all)")
    parser.add_argument("--out", default=".", metavar="DIR", help="the folder (default: this one)")
    parser.add_argument("--seed", metavar="TEXT", help="draw other random cases")
    parser.add_argument("--count", type=int, metavar="N", help="cases in each random group")
    parser.add_argument("--format", choices=plugin_names(WRITERS), default="json")
    parser.add_argument("--encoding", metavar="NAME", help="write keys in another project's bytes")
    _shared.add_key_space(parser)
    parser.add_argument(
        "--op", action="append", dest="ops", metavar="OP", help="only this operation; repeatable"
    )
    parser.add_argument(
        "--smoke", action="store_true", help="only a few cases, which catch every planted fault"
    )
    parser.add_argument("--force", action="store_true", help="replace files with other content")
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def _order(parameters: ParameterSet, arguments: Namespace) -> Order:
    names = ("seed", "count", "encoding", "backend", "key_space", "ops", "smoke", "force")
    options = {name: getattr(arguments, name) for name in names}
    path = output_path(parameters, arguments.out, arguments.format, arguments.encoding)
    workers = _shared.workers(arguments)
    return checked(Order(parameters, path, workers=workers, progress=silent, **options))


def _entry(own: Order, field: Order | None = None) -> dict[str, str]:
    entry = {"set": own.parameters.name, "file": str(own.path)}
    return entry | {"field_file": str(field.path)} if field else entry


def run(arguments: Namespace) -> int:
    if not arguments.sets and (arguments.ops or arguments.key_space is not None):
        raise InputError("--op and --key-space need a SET")
    sets = list(dict.fromkeys(map(lookup, arguments.sets))) or sets_for(arguments.format)
    files = [split(_order(parameters, arguments), arguments.format) for parameters in sets]
    orders = in_writing_order(order for own in files for order in own)
    paths = [order.path for order in orders]
    require_own_paths(paths, arguments.sets)
    sink = _shared.sink_beside(*paths)
    for order in orders:
        with _shared.progress_bar(order.parameters.name) as progress:
            plugin(WRITERS, arguments.format, "format").write(replace(order, progress=progress))
        if order.scope is Scope.CHOSEN_FIELD and not arguments.json:
            print(f"isokat: the field's further cases are in {order.path}", file=sys.stderr)
        elif not arguments.json:
            print(order.path, file=sink, flush=True)
    if arguments.json:
        print(json.dumps([_entry(*own) for own in files], indent=2), file=sink)
    return 0
