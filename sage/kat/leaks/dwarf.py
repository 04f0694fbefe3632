"""Reading debug information. Some releases of `addr2line` name the wrong file for included code."""

import os
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

_FUNCTIONS = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")
_SCOPES = ("DW_TAG_namespace", "DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_lexical_block")


class SourceLine(NamedTuple):
    """If the code was inlined, `inlined` is its function, and `calls` lead out from there."""

    file: str | None = None
    line: int | None = None
    inlined: str | None = None
    calls: tuple[str, ...] = ()


def _value(entry: Any, name: str, default: Any = None) -> Any:
    return getattr(entry.attributes.get(f"DW_AT_{name}"), "value", default)


def _spans(entry: Any) -> Iterator[range]:
    """Yield the addresses of an entry's code."""
    if (end := entry.attributes.get("DW_AT_high_pc")) is not None:
        start = _value(entry, "low_pc")
        yield range(start, end.value + start * ("addr" not in end.form))
    elif (offset := _value(entry, "ranges")) is not None:
        base = _value(entry.cu.get_top_DIE(), "low_pc", 0)
        for item in entry.dwarfinfo.range_lists().get_range_list_at_offset(offset, entry.cu):
            if hasattr(item, "base_address"):
                base = item.base_address
            else:
                shift = 0 if item.is_absolute else base
                yield range(item.begin_offset + shift, item.end_offset + shift)


def _name(entry: Any) -> str | None:
    for link in "DW_AT_abstract_origin", "DW_AT_specification":
        if link in entry.attributes:
            return _name(entry.get_DIE_from_attribute(link))
    return os.fsdecode(_value(entry, "name", b"")) or None


def _inlined(scope: Any, addresses: Collection[int]) -> Iterator[tuple[int, Any]]:
    """Yield the inlined calls that hold each address, the innermost last."""
    for entry in scope.iter_children():
        if entry.tag in _SCOPES:
            yield from _inlined(entry, addresses)
        elif entry.tag in _FUNCTIONS:
            held = [x for span in _spans(entry) for x in addresses if x in span]
            if entry.tag == "DW_TAG_inlined_subroutine":
                yield from ((address, entry) for address in held)
            yield from _inlined(entry, held) if held else ()


def _file(unit: Any, table: Any, number: int) -> str:
    root, folders = _value(unit.get_top_DIE(), "comp_dir", b""), table["include_directory"]
    if table["version"] < 5:  # these count from 1
        folders, number = [b"", *folders], number - 1
    file = table["file_entry"][number]
    return os.path.normpath(os.fsdecode(os.path.join(root, folders[file.dir_index], file.name)))  # noqa: PTH118


def _source_line(unit: Any, table: Any, row: Any, calls: Sequence[Any]) -> SourceLine:
    places = tuple(
        f"{_file(unit, table, _value(call, 'call_file', 1))}:{line}"
        for call in calls
        if (line := _value(call, "call_line"))
    )
    name = _name(calls[0]) if calls else None
    return SourceLine(_file(unit, table, row.file), row.line, name, places)


def source_lines(elf: Any, addresses: Collection[int]) -> dict[int, SourceLine]:
    """Return the line of each address that has one."""
    dwarf, lines = elf.get_dwarf_info(relocate_dwarf_sections=False), {}
    for unit in dwarf.iter_CUs() if dwarf.has_debug_info else ():
        own = [x for span in _spans(unit.get_top_DIE()) for x in addresses if x in span]
        if not own or not (table := dwarf.line_program_for_CU(unit)):
            continue
        inlined = [*_inlined(unit.get_top_DIE(), own)][::-1]
        for row, after in pairwise(x.state for x in table.get_entries() if x.state):
            for address in own if row.line and not row.end_sequence else ():
                if row.address <= address < after.address:
                    calls = [entry for held, entry in inlined if held == address]
                    lines[address] = _source_line(unit, table, row, calls)
    return lines
