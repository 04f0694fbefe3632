"""Say which encoding and convention make a secret and a public key a pair.

Each key is hex, PEM or decimal integers, or a file of those or of raw bytes. Write a key that
starts with a minus sign as --secret=-1,2,0.
"""

from argparse import ArgumentParser, Namespace

from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name or a TOML file")
    parser.add_argument("--secret", required=True, metavar="FILE_OR_HEX")
    parser.add_argument("--public", required=True, metavar="FILE_OR_HEX")
    _shared.add_backend(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.kat.identification import identify

    result = identify(arguments.set, arguments.secret, arguments.public, backend=arguments.backend)
    _shared.show(result, arguments)
    return 0 if result else 1
