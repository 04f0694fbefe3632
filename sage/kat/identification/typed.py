"""Keys as people type, paste and save them."""

import os
import re
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, open_text

MAX_KEY_BYTES = 2**20

_LABEL = re.compile(r"\A[^=]*=")
_COMMENT = re.compile(r"(#|//).*")
_SEPARATORS = re.compile(r"""[\s:,;{}\[\]"'\ufeff]+""")
_PREFIX = re.compile(r"0[xX]|\\x")


def parse_hex(text: str) -> bytes:
    r"""Read hex with any of `0x`, `\x`, spaces, colons, commas, braces, comments and a label.

    A lone `0x` number may lack its leading zero, and so may each byte of a C array.

    >>> parse_hex("pk = 0xDE:ad\n be EF  # a comment").hex(), parse_hex("{0x1, 0xff}").hex()
    ('deadbeef', '01ff')
    """
    words = _SEPARATORS.split(_LABEL.sub("", _COMMENT.sub("", text)).replace("\\x", " \\x"))
    words = [word for word in words if word]
    parts = []
    for word in words:
        prefix = _PREFIX.match(word)
        digits = word[prefix.end() :] if prefix else word
        if stray := re.search(r"[^0-9a-fA-F]", digits):
            raise InputError(f"{stray[0]!a} in {brief(word, 30)} is not a hex digit")
        is_number = prefix and len(digits) % 2 and (len(words) == 1 or len(digits) == 1)
        parts.append("0" + digits if is_number else digits)
    if len(parts) > 1 and {len(part) for part in parts} == {1, 2}:
        raise InputError("some bytes have one hex digit; write two for each")
    digits = "".join(parts)
    if not digits or len(digits) % 2:
        raise InputError(f"it has {len(digits) or 'no'} hex digits, and a byte takes two")
    return bytes.fromhex(digits)


def _read_file(path: PathLike) -> bytes:
    """Return the hex in a text file, or the bytes of any other."""
    with open_text(path, MAX_KEY_BYTES) as file:
        text = file.read()
        binary: Any = file.buffer  # type: ignore[attr-defined]
        binary.seek(0)
        raw: bytes = binary.read()
    content = "".join(_COMMENT.sub("", text).split())
    is_text = content.isascii() and content.isprintable() and (content or text.isascii())
    if not raw:
        raise InputError(f"{path} is empty")
    return parse_hex(text) if is_text else raw


def read_key(given: bytes | PathLike, name: str) -> bytes:
    """Return a key given as bytes, as hex, or as the path of a file of either."""
    if isinstance(given, bytes | bytearray):
        return bytes(given)
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"the {name} must be bytes, hex or a path, not {brief(given)}")
    if isinstance(given, str) and len(given) > MAX_KEY_BYTES:
        raise LimitError(f"the {name} is longer than the limit of {MAX_KEY_BYTES // 2**20} MiB")
    is_file = not isinstance(given, str) or os.path.exists(given)  # noqa: PTH110
    try:
        return _read_file(given) if is_file else parse_hex(str(given))
    except InputError as error:
        what = "cannot be read" if is_file else "is neither a file nor hex"
        raise InputError(f"the {name} {what}: {error}") from None
