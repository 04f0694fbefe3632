"""Write known-answer vectors, a file for each set.

With no options the files are the stored ones, byte for byte.
"""

import json
import sys
from argparse import ArgumentParser, Namespace

from isokat.base.errors import InputError
from isokat.base.files import require_own_paths
from isokat.base.plugins import plugin_names
from isokat.commands import _shared
from isokat.kat.generation import WRITERS, generate, output_path, sets_for
from isokat.kat.table import table_of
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
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def _all_sets(arguments: Namespace) -> list[ParameterSet]:
    """Return the sets that the format holds, less those whose fresh cases cannot be made here."""
    sets = sets_for(arguments.format)
    is_fresh = arguments.seed is not None or arguments.count is not None
    if left_out := [s for s in sets if is_fresh and table_of(s).lacks_sage()]:
        names = ", ".join(s.name for s in left_out)
        print(f"isokat: left out, since fresh cases need Sage: {names}", file=sys.stderr)
    return [s for s in sets if s not in left_out]


def run(arguments: Namespace) -> int:
    if not arguments.sets and (arguments.ops or arguments.key_space is not None):
        raise InputError("--op and --key-space need a SET")
    sets = list(dict.fromkeys(map(lookup, arguments.sets))) or _all_sets(arguments)
    paths = [output_path(s, arguments.out, arguments.format, arguments.encoding) for s in sets]
    require_own_paths(paths, arguments.sets)
    written = []
    for parameters in sets:
        with _shared.progress_bar(parameters.name) as progress:
            path = generate(
                parameters,
                arguments.out,
                seed=arguments.seed,
                count=arguments.count,
                format=arguments.format,
                encoding=arguments.encoding,
                key_space=arguments.key_space,
                ops=arguments.ops,
                smoke=arguments.smoke,
                backend=arguments.backend,
                workers=_shared.workers(arguments),
                progress=progress,
            )
        written.append({"set": parameters.name, "file": str(path)})
        if not arguments.json:
            print(path, flush=True)
    if arguments.json:
        print(json.dumps(written, indent=2))
    return 0
