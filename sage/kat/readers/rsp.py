"""Verify a NIST known-answer file, however it was saved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import IO

from isokat.base.errors import InputError, LimitError, brief, unknown
from isokat.base.files import MAX_LINE_LENGTH, read_lines
from isokat.kat.census import Fingerprint, is_toy
from isokat.kat.nist import NIST_COUNT, NIST_EMPTY, Record, RspFormat, rsp_format_of
from isokat.kat.readers import Reading
from isokat.parameters import ParameterSet, built_in_sets
from isokat.parameters.registry import canonical_name, names_of
from isokat.protocols.drbg import SEED_BYTES

DESCRIPTION = "NIST records (.rsp)"

_FIELD_LINE = re.compile(r"^[^\S\n]*(count|seed|pk|sk)[^\S\n]*=", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"#|//|;")
_HEX = re.compile(r"[0-9a-fA-F]*")
_SEPARATORS = re.compile(r"[\s:]+")

_Entries = dict[str, tuple[int, str]]
"""A record's text by key, each with the number of its line."""


def recognises(head: str) -> bool:
    """Look for a line that sets one of the fields."""
    return not head.lstrip().startswith("{") and _FIELD_LINE.search(head) is not None


def read(text: IO[str], parameters: ParameterSet | None) -> Reading:
    """Take the set from `--set`, else from the title line, else from the lengths of the fields."""
    formats = {s: f for s in (*built_in_sets(), parameters) if s and (f := rsp_format_of(s))}
    if parameters is not None and parameters not in formats:
        raise InputError(f"{parameters.name} has no .rsp files")
    titled, layout = _titled(text, formats), _layout(text, list(formats.values()))
    known = {s: f.lengths(s) for s, f in formats.items() if f.fields == layout.fields}
    if (stated := parameters or titled) and stated not in known:
        raise InputError(f"the file's fields are not those of {stated.name}")
    total, first = 0, None
    fitting: dict[ParameterSet, None] = {}
    for record in _records(text, layout):  # so that a damaged file fails before any work
        lengths = {key: len(value) for key, value in record.fields.items()}
        fitting |= {s: None for s in known if known[s].items() <= lengths.items()}
        total, first = total + 1, first or lengths
    if first is None:
        raise InputError("the file holds no records, so nothing was checked")
    for s in known if not fitting else ():
        if older := formats[s].older_version(s, first):
            raise InputError(f"its lengths are those of {older}; only the third round is supported")
    chosen = _choose(parameters, titled, list(fitting), known, first)
    records, own, identity = _records(text, layout), formats[chosen], partial(_identity, chosen)
    return Reading(chosen, total, records, own.judge, identity, "count", 0, NIST_COUNT, 16)


def _layout(text: IO[str], formats: Sequence[RspFormat]) -> RspFormat:
    """Return the format that has most of the first record's fields."""
    first = next(_entries(text, [key for each in formats for key in _keys(each)]), {})
    return max(formats, key=lambda each: len(first.keys() & _keys(each)))


def _keys(layout: RspFormat) -> list[str]:
    return ["count", "seed", *layout.fields, *layout.sizes]


def _identity(parameters: ParameterSet, record: Record) -> Fingerprint:
    """Leave sk out of the content, since a part of it may go unchecked.

    On a toy set, different seeds can rightly give the same content.
    """
    content = {key: value for key, value in record.fields.items() if key != "sk"}
    seed = {"seed": record.seed} if record.seed else {}
    if seed and is_toy(parameters):
        return Fingerprint(record.number, seed, content)
    return Fingerprint(record.number, {**seed, "content": content})


def _choose(
    named: ParameterSet | None,
    titled: ParameterSet | None,
    fitting: list[ParameterSet],
    known: Mapping[ParameterSet, Mapping[str, int]],
    first: Mapping[str, int],
) -> ParameterSet:
    names = " and ".join(s.name for s in fitting)
    if any(known[s] != known[fitting[0]] for s in fitting):
        raise InputError(f"the file mixes records with the lengths of {names}; split it")
    if named and titled and named != titled and named in built_in_sets():
        raise InputError(f"the title line says {titled.name}, but the set given is {named.name}")
    if stated := named or titled:
        if fitting and stated not in fitting:
            source = "the set given is" if named else "the title line says"
            raise InputError(f"{source} {stated.name}, but the lengths are those of {names}")
        return stated
    if len(fitting) != 1:
        lengths = ", ".join(f"{key} {length}" for key, length in first.items())
        raise InputError(
            f"no title line names a known set, and the lengths in bytes ({lengths}) fit "
            f"{names or 'none'}; name the set with --set"
        )
    return fitting[0]


def _titled(text: IO[str], sets: Mapping[ParameterSet, object]) -> ParameterSet | None:
    """Return the set whose name is a whole comment before the first record."""
    by_name = {name: parameters for parameters in sets for name in names_of(parameters)}
    text.seek(0)
    for _, line in read_lines(text):
        if _FIELD_LINE.match(line):
            break
        if found := by_name.get(canonical_name(re.sub(r"[#/;\s]", "", line))):
            return found
    return None


def _entries(text: IO[str], keys: Sequence[str]) -> Iterator[_Entries]:
    """Group the lines. `count`, or any key that comes again, begins the next record."""
    text.seek(0)
    entries: _Entries = {}
    key = ""
    for number, whole in read_lines(text):
        line = _COMMENT.split(whole, maxsplit=1)[0].strip("\ufeff\x1a").strip()
        name, equals, value = line.partition("=")
        if equals:
            key = name.strip().lower()
            if key not in keys:
                raise InputError(
                    f"line {number}: {unknown('field', name.strip(), dict.fromkeys(keys))}"
                )
            if key in entries or (key == "count" and entries):
                yield entries
                entries = {}
            entries[key] = number, value.strip()
        elif line and key and _is_hex_field(key) and _HEX.fullmatch(_SEPARATORS.sub("", line)):
            start, before = entries[key]  # a wrapped value goes on
            if len(before) > MAX_LINE_LENGTH // 16:
                raise LimitError(f"line {start}: {key} goes on for too many lines")
            entries[key] = start, before + line
        elif line:
            raise InputError(f"line {number}: expected 'name = value', not {brief(line)}")
    if entries:
        yield entries


def _is_hex_field(key: str) -> bool:
    return key != "count" and not key.endswith("len")


def _records(text: IO[str], layout: RspFormat) -> Iterator[Record]:
    for position, entries in enumerate(_entries(text, _keys(layout))):
        start = min(number for number, _ in entries.values())
        numbers = {k: _read_decimal(k, *x) for k, x in entries.items() if not _is_hex_field(k)}
        count = numbers.pop("count", None)
        label = f"record {position}" if count is None else f"count = {count}"
        name = f"{label} (line {start})"
        values = {k: _read_hex(k, *x) for k, x in entries.items() if _is_hex_field(k)}
        sizes = {layout.sizes[key]: size for key, size in numbers.items()}
        values |= {k: b"" for k, size in sizes.items() if not size and values.get(k) == NIST_EMPTY}
        if missing := [key for key in layout.fields if not values.get(key) and sizes.get(key) != 0]:
            raise InputError(
                f"{name} has no {' or '.join(missing)}: the file is truncated, or is a request "
                "(.req) without answers"
            )
        seed, fields = values.get("seed"), {key: values.get(key, b"") for key in layout.fields}
        if seed is not None and len(seed) != SEED_BYTES:
            raise InputError(f"{name}: the seed has {len(seed)} bytes, expected {SEED_BYTES}")
        yield Record(name, seed, fields, count, sizes)


def _read_decimal(key: str, number: int, value: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", value):
        raise InputError(f"line {number}: {key} must be a decimal number, not {brief(value)}")
    return int(value)


def _read_hex(key: str, number: int, value: str) -> bytes:
    digits = _SEPARATORS.sub("", value).removeprefix("0x").removeprefix("0X")
    if not _HEX.fullmatch(digits):
        raise InputError(f"line {number}: {key} is not hexadecimal: {brief(value)}")
    if len(digits) % 2:
        raise InputError(f"line {number}: {key} has an odd number of digits; is it truncated?")
    return bytes.fromhex(digits)
