"""Recompute vector files, and name each wrong case.

The kind of file is told from its content, gzipped or not.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from isokat.base.errors import IsokatError
from isokat.commands import _shared
from isokat.kat.verification import verify
from isokat.parameters import lookup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--set", help="the parameter set, where the file does not say")
    _shared.add_backend(parser)
    _shared.add_workers(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    """Go on after a file that cannot be read; it makes the status 2."""
    parameters = None if arguments.set is None else lookup(arguments.set)
    workers = _shared.workers(arguments)
    status, reports = 0, []
    for path in arguments.files:
        try:
            with _shared.progress_bar(Path(path).name) as progress:
                result = verify(
                    path, parameters, backend=arguments.backend, workers=workers, progress=progress
                )
        except IsokatError as error:
            print(f"isokat: {error}", file=sys.stderr)
            reports.append({"file": path, "passed": False, "error": str(error)})
            status = 2
            continue
        reports.append(result.to_json())
        status = max(status, 0 if result.passed else 1)
        if not arguments.json:
            print(result, flush=True)
    if arguments.json:
        print(json.dumps({"passed": status == 0, "files": reports}, indent=2))
    return status
