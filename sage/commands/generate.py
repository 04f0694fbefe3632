"""Write known-answer vectors, a file for each set.

With no options the files are the stored ones, byte for byte.
"""

import json
from argparse import ArgumentParser, Namespace

from isokat.base.errors import InputError
from isokat.base.plugins import plugin_names
from isokat.commands import _shared
from isokat.kat.generation import WRITERS, generate, require_format, sets_for
from isokat.parameters import lookup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sets", nargs="*", metavar="SET", help="names or TOML files (default: all)")
    parser.add_argument("--out", default=".", metavar="DIR", help="the folder (default: this one)")
    parser.add_argument("--seed", metavar="TEXT", help="draw other random cases")
    parser.add_argument("--count", type=int, metavar="N", help="cases in each random group")
    parser.add_argument("--format", choices=plugin_names(WRITERS), default="json")
    parser.add_argument("--encoding", metavar="NAME", help="write keys in another project's bytes")
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    sets = [lookup(name) for name in arguments.sets] or sets_for(arguments.format)
    for parameters in sets:
        require_format(parameters, arguments.format)
        if any(other.name == parameters.name and other != parameters for other in sets):
            raise InputError(
                f"two different sets are named {parameters.name}, so one file would replace the "
                "other; give each its own name"
            )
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
