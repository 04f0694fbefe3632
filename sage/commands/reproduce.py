"""Recompute a paper's figures beside the printed ones.

An unexplained difference exits 1. Timings inform, and never fail.
"""

import json
from argparse import ArgumentParser, Namespace

from isokat.commands import _shared
from isokat.reproduce import paper_names, reproduce


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paper", nargs="?", choices=paper_names(), help="default: all")
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    results = []
    for paper in [arguments.paper] if arguments.paper else paper_names():
        with _shared.progress_bar(paper) as progress:
            results.append(reproduce(paper, progress=progress))
        if not arguments.json:
            print(results[-1], end="\n\n", flush=True)
    if arguments.json:
        reports = [result.to_json() for result in results]
        print(json.dumps(reports[0] if arguments.paper else reports, indent=2))
    return 0 if all(results) else 1
