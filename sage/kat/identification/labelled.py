"""Finding one key in a text that labels its parts: PEM blocks, or entries such as `secret: 1f`."""

import base64
import re
from collections.abc import Mapping, Sequence
from typing import TypeVar

from isokat.base.errors import InputError, brief

T = TypeVar("T")

PEM_START = "-----BEGIN "

_ROLES: Mapping[str, set[str]] = {
    "shared secret": {"shared", "ss"},
    "secret key": {"secret", "private", "sk", "exponents"},
    "public key": {"public", "pk"},
    "signature": {"signature", "sig"},
}
_PEM_BLOCK = re.compile(r"([^\n]{0,100}?)-----([^-]*)-----END \1-----")
# A name in quotes, or one that begins a line and is not hex, and then its colon or equals sign.
_ENTRY = re.compile(
    r"""(?:["'](\w{1,40})["']|^[ \t]*(?![0-9a-f ]+[:=])([a-z][\w -]{0,40}))[ \t]*[:=]""",
    re.IGNORECASE | re.MULTILINE,
)


def _role(label: str) -> str | None:
    words = re.findall(r"[a-z]+", label.lower())
    return next((role for role, names in _ROLES.items() if names.intersection(words)), None)


def _the_one(parts: Sequence[tuple[str, T]], name: str) -> T:
    """Return the part whose label means what `name` does, or else the one whose label is silent."""
    for role in _role(name), None:
        if found := [part for label, part in parts if _role(label) == role]:
            if len(found) > 1:
                raise InputError(f"{len(found)} of its entries could be the {name}; keep one")
            return found[0]
    raise InputError(f"it holds a {_role(parts[0][0])}, and no {name}")


def from_pem(text: str, name: str) -> bytes:
    """Return the content of the PEM block that holds the key of that name.

    >>> from_pem("-----BEGIN PUBLIC KEY-----\\nngA=\\n-----END PUBLIC KEY-----", "public key").hex()
    '9e00'
    """
    blocks = []
    for rest in text.split(PEM_START)[1:]:
        if "ENCRYPTED" in rest[:200]:
            raise InputError("its PEM block is encrypted")
        if not (block := _PEM_BLOCK.match(rest)):
            raise InputError("its PEM block has no matching END line, or more than base64 in it")
        blocks.append((block[1], block[2]))
    body = "".join(_the_one(blocks, name).split())
    try:
        return base64.b64decode(body, validate=True)
    except ValueError:
        raise InputError(f"its PEM block is not base64: {brief(body, 30)}") from None


def entry(text: str, name: str) -> str:
    """Return what follows the label of the key of that name, or all of a text without such labels.

    >>> entry("secret: 05 \\npublic: 1f", "secret key"), entry('{"public": "1f"}', "public key")
    (' 05 \\n', ' "1f"}')
    """
    _, *pieces = _ENTRY.split(text)
    labelled = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    parts = [(quoted or bare, value) for quoted, bare, value in labelled]
    known = [(label, value) for label, value in parts if _role(label)]
    return _the_one(known, name) if known and _role(name) else text
