"""Keys as people type, paste and save them."""

import os
import re
from collections.abc import Mapping, Set
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, open_text
from isokat.base.integers import MAX_DIGITS, as_integer
from isokat.kat.identification.labelled import PEM_START, entry, from_pem

MAX_KEY_BYTES = 2**20

Numbers = tuple[int, ...]
TypedKey = bytes | Numbers
"""A key's bytes, or the decimal integers that it was typed as."""

_DECIMAL = re.compile(rf"[+-]?(0|[1-9][0-9]{{0,{MAX_DIGITS - 1}}})")
_LABEL = re.compile(r"\A[^=]*=")
_COMMENT = re.compile(r"(#|//).*")
_SEPARATORS = re.compile(r"""[\s:,;{}\[\]"'\ufeff]+""")
_HEX_NUMBER = re.compile(r"0x[0-9a-f]+", re.IGNORECASE)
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


def parse_decimal(text: str) -> Numbers | None:
    """Read decimal integers, with any brackets, commas, comments and a label; or return None.

    A list of `0x` numbers that are not all bytes is read too, as our commands print one.

    >>> [parse_decimal(text) for text in ("e = [1, -2, 0]", "404", "0a", "0x5, 0x100")]
    [(1, -2, 0), (404,), None, (5, 256)]
    """
    bare = re.sub(r"[()]", " ", _LABEL.sub("", _COMMENT.sub("", text))).replace("\u2212", "-")
    words = [word for word in _SEPARATORS.split(bare) if word]
    if len(words) > 1 and all(map(_HEX_NUMBER.fullmatch, words)) and max(map(len, words)) > 4:
        return tuple(int(word, 16) for word in words)
    if not words or not all(map(_DECIMAL.fullmatch, words)):
        return None
    return tuple(map(int, words))


def _read_file(path: PathLike, limit: int) -> bytes | str:
    """Return the text of a text file, or the bytes of any other."""
    with open_text(path, limit) as file:
        text = file.read()
        binary: Any = file.buffer  # type: ignore[attr-defined]
        binary.seek(0)
        raw: bytes = binary.read()
    content = "".join(_COMMENT.sub("", text).replace("\u2212", "-").split())
    is_text = content.isascii() and content.isprintable() and (content or text.isascii())
    is_text = is_text and not len(text) == 1 < len(raw)  # a small number's bytes, such as 41 00
    if not raw:
        raise InputError(f"{path} is empty")
    return text if is_text or PEM_START in text else raw


def _unlabelled(content: bytes | str, name: str) -> bytes | str:
    """Return the key of that name alone, if the content is PEM or has labels."""
    text = content.decode("latin-1") if isinstance(content, bytes) else content
    if PEM_START in text:
        return from_pem(text, name)
    return content if isinstance(content, bytes) else entry(_COMMENT.sub("", text), name)


def _content(given: bytes | PathLike, name: str, limit: int) -> tuple[bytes | str, str]:
    """Return a key's bytes or text, and the start of the message if it cannot be read."""
    if not isinstance(given, bytes | bytearray | str | os.PathLike):
        raise InputError(f"the {name} must be bytes, hex or a path, not {brief(given)}")
    if isinstance(given, str) and len(given) > limit:
        raise LimitError(f"the {name} is longer than the limit of {limit // 2**20} MiB")
    trouble = f"the {name} cannot be read"
    try:
        if isinstance(given, bytes | bytearray):
            return _unlabelled(bytes(given), name), trouble
        if isinstance(given, str) and not os.path.lexists(given):
            return _unlabelled(given, name), f"the {name} is neither a file nor hex"
        return _unlabelled(_read_file(given, limit), name), trouble
    except InputError as error:
        raise InputError(f"{trouble}: {error}") from None


def _as_bytes(content: bytes | str, trouble: str) -> bytes:
    try:
        return content if isinstance(content, bytes) else parse_hex(content)
    except InputError as error:
        raise InputError(f"{trouble}: {error}") from None


def read_key(given: bytes | PathLike, name: str, limit: int = MAX_KEY_BYTES) -> bytes:
    """Return a key given as bytes, hex or PEM, or as the path of a file of one of those."""
    return _as_bytes(*_content(given, name, limit))


def key_readings(given: Any, name: str) -> list[TypedKey]:
    """Return a key as bytes, as integers, or as both: 1234 is hex and decimal alike."""
    if not isinstance(given, bytes | bytearray | str | os.PathLike | Mapping | Set):
        numbers = given if hasattr(given, "__len__") else [given]
        return [tuple(as_integer(n, f"each number of the {name}") for n in numbers)]
    content, trouble = _content(given, name, MAX_KEY_BYTES)  # type: ignore[arg-type]
    decimal = parse_decimal(content) if isinstance(content, str) else None
    if decimal is None:
        return [_as_bytes(content, trouble)]
    try:
        return [_as_bytes(content, trouble), decimal]
    except InputError:
        return [decimal]
