"""The options and the output that several commands share."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from isokat.backends import BACKENDS
from isokat.base.destinations import is_standard_output
from isokat.base.files import PathLike
from isokat.base.progress import Progress
from isokat.kat.journal import Journal, default_folder
from isokat.kat.workers import Workers, available_cores


def add_json(parser: ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_backend(parser: ArgumentParser) -> None:
    """Add `--backend`."""
    parser.add_argument(
        "--backend",
        choices=BACKENDS,
        default="native",
        help="the Cython loops (default) or the readable Sage code",
    )


def add_key_space(parser: ArgumentParser) -> None:
    """Add `--key-space`."""
    parser.add_argument(
        "--key-space",
        metavar="NAME_OR_JSON",
        help="the secrets that the program takes: a name such as mcr, or bounds as JSON, listed "
        "from the smallest prime up, whatever the program's own order",
    )


def add_workers(parser: ArgumentParser) -> None:
    """Add the options that `workers` reads."""
    parser.add_argument(
        "--jobs",
        type=int,
        default=available_cores(),
        metavar="N",
        help="cores to use (default: all); the result does not depend on it",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")
    parser.add_argument(
        "--resume", action="store_true", help="reuse what the same, interrupted command finished"
    )


def workers(arguments: Namespace) -> Workers:
    """Return where the work should run."""
    return Workers(arguments.jobs, arguments.scheduler, Journal(default_folder(), arguments.resume))


def sink_beside(*outputs: PathLike | None) -> TextIO:
    """Return where to print: standard output, unless one of the command's files goes there."""
    return sys.stderr if any(map(is_standard_output, filter(None, outputs))) else sys.stdout


def show(result: Any, arguments: Namespace, output: PathLike | None = None) -> None:
    """Print a result as text, or its `to_json()` under `--json`, beside the file `output`."""
    text = json.dumps(result.to_json(), indent=2) if arguments.json else result
    print(text, file=sink_beside(output), flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Show progress on standard error once work has taken a while; seldom, if it is a log."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # no thread of its own: see isokat.base.garbage

    interactive = sys.stderr.isatty()
    with Bar(
        desc=label,
        leave=not interactive,
        delay=0.5 if interactive else 3,
        mininterval=0.1 if interactive else 5,
        miniters=0,
        bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]",
    ) as bar:

        def report(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield report
