"""Make, check or convert a signature. Nothing here protects real secrets.

Keys and signatures are hex, or files of hex, PEM or raw bytes. What `keygen` prints serves as
either key. A message is a file, which is signed as its bytes stand. The signature of Yoo et al. is
broken, and it alone has rounds and a compressed form. `verify` exits 1 if the signature is not
valid, and says why.
"""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.base.files import require_own_paths, write_atomically
from isokat.base.plugins import family_part
from isokat.commands import _shared
from isokat.kat.workers import available_cores
from isokat.parameters import lookup

if TYPE_CHECKING:
    from isokat.protocols.signatures import SignatureScheme

MAX_MESSAGE_BYTES = 2**27
MAX_KEY_BYTES = 2**26  # the largest key of CSI-FiSh is half as long in hex

_ARGUMENTS: dict[str, dict[str, Any]] = {
    "--secret": {"required": True, "metavar": "FILE_OR_HEX"},
    "--public": {"required": True, "metavar": "FILE_OR_HEX"},
    "--message": {"required": True, "metavar": "FILE"},
    "--signature": {"required": True, "metavar": "FILE_OR_HEX"},
    "--out": {"required": True, "metavar": "FILE", "help": "where the signature goes, as hex"},
    "--seed": {"metavar": "TEXT", "help": "default: the system's randomness"},
    "--compressed": {"action": "store_true", "help": "write the compressed form"},
    "--rounds": {"type": int, "metavar": "N", "help": "default: the set's count"},
    "--jobs": {"type": int, "metavar": "N", "help": "threads (default: one a core)"},
    "--unbatched": {"action": "store_true", "help": "invert one by one; the bytes are the same"},
}
_RUNNING = "--rounds --jobs --unbatched"
_ACTIONS = {
    "keygen": ("print a secret and its public key", "--seed"),
    "sign": ("sign a file", f"--secret --message --out --seed --compressed {_RUNNING}"),
    "verify": ("check a signature", f"--public --message --signature {_RUNNING}"),
    "compress": ("rewrite a signature in the compressed form", f"--signature --out {_RUNNING}"),
    "decompress": ("rewrite a signature in the plain form", f"--signature --out {_RUNNING}"),
}


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, (description, options) in _ACTIONS.items():
        action = actions.add_parser(name, help=description, description=description)
        action.add_argument("set", metavar="SET", help="such as yoo-p751, or a TOML file")
        for option in options.split():
            action.add_argument(option, **_ARGUMENTS[option])
        _shared.add_backend(action)
        _shared.add_json(action)


def _read_hex(given: str, name: str) -> bytes:
    from isokat.kat.identification.typed import read_key

    return read_key(given, name, MAX_KEY_BYTES)


def _read_message(path: str) -> bytes:
    try:
        with Path(path).open("rb") as file:
            message = file.read(MAX_MESSAGE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(message) > MAX_MESSAGE_BYTES:
        raise LimitError(f"{path}: larger than the limit of {MAX_MESSAGE_BYTES // 2**20} MiB")
    return message


def _verify(
    scheme: "SignatureScheme", arguments: Namespace, running: dict[str, Any]
) -> dict[str, Any]:
    public = _read_hex(arguments.public, "public key")
    signature = _read_hex(arguments.signature, "signature")
    message = _read_message(arguments.message)
    try:
        scheme.require_valid(public, message, signature, **running)
    except RefusedError as error:
        return {"valid": False, "round": getattr(error, "round", None), "reason": str(error)}
    return {"valid": True}


def _write(
    scheme: "SignatureScheme", arguments: Namespace, running: dict[str, Any]
) -> dict[str, Any]:
    inputs = (getattr(arguments, name, "") for name in ("set", "secret", "message", "signature"))
    require_own_paths([arguments.out], inputs)
    with write_atomically(arguments.out) as file:
        if arguments.action == "sign":
            secret = _read_hex(arguments.secret, "secret")
            message = _read_message(arguments.message)
            signature = scheme.sign(secret, message, arguments.seed, **running)
        else:
            convert = getattr(scheme, arguments.action)
            signature = convert(_read_hex(arguments.signature, "signature"), **running)
        file.write(signature.hex() + "\n")
    return {"file": arguments.out, "bytes": len(signature)}


def _scheme(arguments: Namespace) -> tuple["SignatureScheme", Collection[str], dict[str, Any]]:
    """Return the scheme, the keywords that it takes, and those that the command line sets."""
    parameters, given = lookup(arguments.set), vars(arguments)
    if (signer := family_part(parameters.family, "signer")) is None:
        raise InputError(
            f"{parameters.name} is of the family {parameters.family}: it does not sign"
        )
    if arguments.action not in ("keygen", "sign", "verify", *signer.conversions):
        raise InputError(f"the signatures of {parameters.name} have one form only")
    options = {} if given.get("rounds") is None else {"rounds": arguments.rounds}
    options |= {"compressed": True} if given.get("compressed") else {}
    options |= {"batched": False} if given.get("unbatched") else {}
    for name in options.keys() - signer.options:
        flag = "unbatched" if name == "batched" else name
        raise InputError(f"--{flag} does not apply to {parameters.name}")
    made_with = {"rounds": options.pop("rounds")} if "rounds" in options else {}
    scheme = signer.scheme(parameters, backend=arguments.backend, **made_with)
    return scheme, signer.options, options


def run(arguments: Namespace) -> int:
    scheme, takes, options = _scheme(arguments)
    result: dict[str, Any]
    if arguments.action == "keygen":
        secret, public = scheme.keygen(arguments.seed)
        result = {"secret": secret.hex(), "public": public.hex()}
    else:
        jobs = available_cores() if arguments.jobs is None else arguments.jobs
        with _shared.progress_bar(arguments.action) as progress:
            options |= {k: x for k, x in (("jobs", jobs), ("progress", progress)) if k in takes}
            perform = _verify if arguments.action == "verify" else _write
            result = perform(scheme, arguments, options)
    lines = (
        f"{key}: {str(value).lower() if key == 'valid' else value}"
        for key, value in result.items()
        if value is not None
    )
    text = json.dumps(result, indent=2) if arguments.json else "\n".join(lines)
    print(text, file=_shared.sink_beside(getattr(arguments, "out", None)))
    return 0 if result.get("valid", True) else 1
