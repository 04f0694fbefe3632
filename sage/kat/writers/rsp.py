"""Write a NIST known-answer file."""

import re
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import cast

from isokat.base.errors import InputError, LimitError
from isokat.base.randomness import Stream
from isokat.kat.nist import NIST_COUNT, Fields, RspFormat, RspWriter, rsp_format_of
from isokat.kat.selection import Order
from isokat.kat.table import scheme_for
from isokat.kat.workers import chunks
from isokat.parameters import ParameterSet
from isokat.protocols.drbg import NIST_SEED, SEED_BYTES, NistGenerator

MAX_SIGNED_RECORDS = 2000
"""Their messages grow, so that a file of so many has 270 MB."""

_CHUNK = 16


def supports(parameters: ParameterSet) -> bool:
    """The format holds the families that can build its records."""
    found = rsp_format_of(parameters)
    return bool(found and found.writer and found.writer.holds(parameters))


def _writer(parameters: ParameterSet) -> RspWriter:
    found = rsp_format_of(parameters)
    return cast(RspWriter, found and found.writer)


def _master_seed(text: str | None) -> bytes:
    """96 hex digits, with or without 0x, are the generator's seed. Any other text is hashed."""
    if text is None:
        return NIST_SEED
    if found := re.fullmatch(rf"\s*(?:0[xX])?([0-9a-fA-F]{{{2 * SEED_BYTES}}})\s*", text):
        return bytes.fromhex(found[1])
    return Stream("rsp", text).take(SEED_BYTES)


def _records(
    parameters: ParameterSet, backend: str, drawn: Sequence[Sequence[bytes]]
) -> list[Fields]:
    seeds, *messages = zip(*drawn, strict=True)
    built = _writer(parameters).build(scheme_for(parameters, backend), seeds, *messages)
    return [{"seed": seed, **fields} for seed, fields in zip(seeds, built, strict=True)]


def file_name(parameters: ParameterSet, encoding: str | None) -> str:
    """Return the name that NIST's program gives the file."""
    if encoding is not None:
        raise InputError("the rsp format takes no encoding")
    return _writer(parameters).file_name(parameters)


def write(order: Order) -> None:
    """Write the records, by default with NIST's seed and count."""
    if order.smoke or order.ops is not None:
        raise InputError("an rsp file holds whole records, so it takes neither --smoke nor --op")
    writer, layout = _writer(order.parameters), cast(RspFormat, rsp_format_of(order.parameters))
    count = NIST_COUNT if order.count is None else order.count
    if count == 0:
        raise InputError("an rsp file needs a count of at least 1")
    if writer.message_bytes and count > MAX_SIGNED_RECORDS:
        raise LimitError(f"an rsp file of signatures holds at most {MAX_SIGNED_RECORDS} records")
    generator = NistGenerator(_master_seed(order.seed))
    sizes = (filter(None, (SEED_BYTES, writer.message_bytes * (n + 1))) for n in range(count))
    seeds = chunks(([*map(generator.take, each)] for each in sizes), _CHUNK)
    batches = order.workers.map(partial(_records, order.parameters, order.backend), seeds)
    with order.open() as file, closing(batches):
        file.write(f"# {writer.title(order.parameters)}{2 * writer.newline}")
        for number, record in enumerate(record for batch in batches for record in batch):
            file.write(writer.newline.join([f"count = {number}", *layout.lines(record), "", ""]))
            order.progress(number + 1, count)
