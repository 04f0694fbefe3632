"""The `isokat` command: find the subcommand, run it, and turn errors into exit statuses."""

import io
import os
import signal
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

from isokat.base.errors import IsokatError
from isokat.base.interruption import Interrupted, interruptible
from isokat.base.plugins import plugins

_EPILOG = (
    "Exit status: 0 all holds; 1 a check or a comparison failed; 2 the call or the input could not "
    "be understood, or a check was incomplete. Nothing here protects real secrets."
)


def build_parser(only: Sequence[str] | None = None) -> ArgumentParser:
    """Return the parser, with a subcommand for each module of `isokat.commands`.

    The arguments of those that are not in `only` are left out, which saves their imports.
    """
    parser = ArgumentParser(
        prog="isokat",
        description="Known answers for isogeny-based and x-only cryptography.",
        epilog=_EPILOG,
    )
    parser.add_argument("--version", action="version", version=f"isokat {version('isokat')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in plugins("isokat.commands"):
        name, description = module.__name__.rpartition(".")[2], module.__doc__ or ""
        subparser = subparsers.add_parser(
            name, help=description.partition("\n")[0], description=description, epilog=_EPILOG
        )
        if only is None or name in only:
            module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    return parser


def _with_flags_joined(words: Sequence[str]) -> list[str]:
    """Write `--link -lgmp` as `--link=-lgmp`, since argparse takes no value that begins with -."""
    joined, has_library = list[str](), any(word.startswith("--library") for word in words)
    for word in words:
        if joined[-1:] == ["--link"] and "--" not in joined and has_library:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file's name or comment may not be encodable
        sys.stdout.reconfigure(errors="backslashreplace")
    words = _with_flags_joined(sys.argv[1:] if argv is None else argv)
    arguments = build_parser(words[:1]).parse_args(words)
    try:
        with interruptible():
            status: int = arguments.run(arguments)
            sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (IsokatError, OSError) as error:
        sys.stderr.write(f"isokat: {error}\n")
        return 2
    except Interrupted:
        with suppress(OSError):  # after a hang-up the terminal is gone
            sys.stderr.write("isokat: interrupted\n")
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main())
