"""From an offset in a file to a function, and to a line of its source."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from isokat.kat.leaks.counting import Branch
from isokat.kat.leaks.dwarf import SourceLine, source_lines
from isokat.kat.library.symbols import source_name

_SUFFIX = re.compile(r"\..*|::h[0-9a-f]{16}$")  # as in f.part.0, and Rust's hash


class SourcePlace(NamedTuple):
    """`address` is as `objdump` shows it, and `symbol` is such as f+0x1c, for a file linked anew.

    `caller` is the function into which `function` was inlined, if it was.
    """

    address: int
    symbol: str | None
    function: str | None
    caller: str | None
    file: str | None
    line: int | None
    inlined_at: Sequence[str]


def _places_in(path: str, offsets: Sequence[int]) -> list[SourcePlace]:
    from elftools.elf.elffile import ELFFile

    elf: Any
    with ELFFile.load_from_path(path) as elf:
        loaded = [(x["p_offset"], x["p_vaddr"]) for x in elf.iter_segments("PT_LOAD")]
        full = elf.get_section_by_name(".symtab")
        table = full or elf.get_section_by_name(".dynsym")
        symbols = sorted(
            (x["st_value"], x["st_size"], x.name)
            for x in (table.iter_symbols() if table else ())
            if x.name and x["st_info"]["type"] in ("STT_FUNC", "STT_NOTYPE")
        )
        starts = [max(pair for pair in loaded if pair[0] <= offset) for offset in offsets]
        addresses = [x - at + address for x, (at, address) in zip(offsets, starts, strict=True)]
        lines = {}
        with suppress(Exception):  # debug information that cannot be read must not cost a finding
            lines = source_lines(elf, addresses)
    places = []
    for address in addresses:
        before = [symbol for symbol in symbols if symbol[0] <= address]
        # Assembly gives no sizes. In a stripped file, the nearest name may be another function's.
        around = [x for x in before if address < x[0] + x[1]] or (before if full else [])
        symbol = f"{around[-1][2]}+{address - around[-1][0]:#x}" if around else None
        outer = _SUFFIX.sub("", source_name(around[-1][2])) if around else None
        source, line, inlined, calls = lines.get(address, SourceLine())
        function, caller = (inlined, outer) if inlined else (outer, None)
        places.append(SourcePlace(address, symbol, function, caller, source, line, calls))
    return places


def places_of(branches: Collection[Branch]) -> dict[Branch, SourcePlace]:
    """Look the branches up in their files."""
    places: dict[Branch, SourcePlace] = {}
    for path in {branch.path for branch in branches}:
        own = [branch for branch in branches if branch.path == path]
        places |= zip(own, _places_in(path, [x.offset for x in own]), strict=True)
    return places
