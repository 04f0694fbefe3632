"""Write known-answer vectors, a file for each set.

With no options the files are the stored ones, byte for byte.
"""

import json
from argparse import ArgumentParser, Namespace

from isokat.base.errors import InputError
from isokat.base.files import require_own_paths
from isokat.base.plugins import plugin_names
from isokat.commands import _shared
from isokat.kat.generation import WRITERS, generate, output_path, sets_for
from isokat.parameters import lookup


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


def run(arguments: Namespace) -> int:
    if not arguments.sets and (arguments.ops or arguments.key_space is not None):
        raise InputError("--op and --key-space need a SET")
    sets = list(dict.fromkeys(map(lookup, arguments.sets))) or sets_for(arguments.format)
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
