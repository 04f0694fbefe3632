"""The functions of a linked ELF file, and the names that it leaves undefined."""

import re
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isokat.base.errors import InputError

DF_1_PIE = 0x0800_0000
"""The flag of a position-independent program, which the loader will not open as a library."""

_DATA = ("STT_OBJECT", "STT_TLS", "STT_FILE", "STT_SECTION")


class Symbols(NamedTuple):
    """The loader finds the `exported` functions among the `defined` names, and loads the `needed`.

    `addresses` has every function of the full symbol table, hidden and static ones too, as an
    offset from where the file is loaded. `linkable` has those that are neither. Both are
    empty for a stripped file.
    """

    exported: Sequence[str]
    addresses: Mapping[str, int]
    defined: Sequence[str]
    undefined: Sequence[str]
    needed: Sequence[str]
    is_program: bool
    linkable: Sequence[str]


def read_symbols(path: Path) -> Symbols:
    """Read a shared library or a program, without running any of it."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    try:
        with path.open("rb") as file:
            elf: Any = ELFFile(file)
            dynamic = next(elf.iter_segments("PT_DYNAMIC"), None)
            if dynamic is None:
                raise InputError(f"{path} is linked statically: give its objects or its archive")
            public = _named(elf.get_section_by_name(".dynsym") or dynamic)
            every = _named(elf.get_section_by_name(".symtab"))
            flags = sum(tag["d_val"] for tag in dynamic.iter_tags("DT_FLAGS_1"))
            is_program = elf["e_type"] == "ET_EXEC" or bool(flags & DF_1_PIE)
            needed = [tag.needed for tag in dynamic.iter_tags("DT_NEEDED")]
    except (ELFError, ValueError, OverflowError, AssertionError, struct.error) as error:
        raise InputError(f"{path} is not a whole ELF library ({error})") from None
    return Symbols(
        sorted({s.name for s in public if _is_function(s)}),
        # A linker lists static functions first, so one of the same name gives way.
        {s.name: s["st_value"] for s in every if _is_function(s)},
        [s.name for s in public if s["st_shndx"] != "SHN_UNDEF"],
        [s.name for s in public if s["st_shndx"] == "SHN_UNDEF"],
        needed,
        is_program,
        sorted(s.name for s in every if _is_function(s) and s["st_info"]["bind"] != "STB_LOCAL"),
    )


def _named(table: Any) -> list[Any]:
    return [symbol for symbol in table.iter_symbols() if symbol.name] if table else []


def _is_function(symbol: Any) -> bool:
    return symbol["st_shndx"] != "SHN_UNDEF" and symbol["st_info"]["type"] not in _DATA


def source_name(symbol: str) -> str:
    """Return a name as it was written, if C++ has mangled it.

    >>> source_name("_Z14crypto_kem_decPhPKhS1_"), source_name("_ZN3kem3decEv")
    ('crypto_kem_dec', 'kem::dec')
    """
    if not (mangled := re.match(r"_Z(N?)(\d\w+)", symbol)):
        return symbol
    names, rest = list[str](), mangled[2]
    while (size := re.match(r"\d{1,4}", rest)) and (mangled[1] or not names):
        end = size.end() + int(size[0])
        names, rest = [*names, rest[size.end() : end]], rest[end:]
    return "::".join(names)
