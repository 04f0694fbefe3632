"""Write the requests of `crosscheck` to a file, for a device that cannot answer on a pipe.

Each line is a request of `isokat serve`. `isokat grade` judges the replies.
"""

import json
from argparse import ArgumentParser, Namespace

from isokat.commands import _checking, _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name or a TOML file")
    parser.add_argument("--out", required=True, metavar="REQUESTS", help="the file to write")
    _checking.add_cases(parser)
    _checking.add_claims(parser)


def run(arguments: Namespace) -> int:
    from isokat.kat.crosscheck import write_requests

    options = _checking.options(arguments)
    with _shared.progress_bar(arguments.set) as progress:
        total = write_requests(arguments.set, arguments.out, progress=progress, **options)
    written = {"file": arguments.out, "requests": total}
    text = json.dumps(written, indent=2) if arguments.json else f"{arguments.out}: {total} requests"
    print(text, file=_shared.sink_beside(arguments.out))
    return 0
