"""A shared object that only gives addresses to names, so that no compiler is needed to supply
`randombytes`. The structures are those of the System V ABI's chapters on ELF, for 64 bits."""

import struct
from collections.abc import Mapping

HEADER_BYTES = 64

_SEGMENT_BYTES, _SYMBOL_BYTES = 56, 24
_ET_DYN, _PT_LOAD, _PT_DYNAMIC, _PT_GNU_STACK, _READ_WRITE = 3, 1, 2, 0x6474E551, 6
_DT_HASH, _DT_STRTAB, _DT_SYMTAB, _DT_STRSZ, _DT_SYMENT = 4, 5, 6, 10, 11
_GLOBAL_FUNCTION, _SHN_ABS = 0x12, 0xFFF1


def supplier(addresses: Mapping[str, int], model: bytes) -> bytes:
    """Return the file, for the machine of the ELF header `model`."""
    names, symbols = b"\0", bytes(_SYMBOL_BYTES)
    for name, address in addresses.items():
        symbols += struct.pack("=IBBHQQ", len(names), _GLOBAL_FUNCTION, 0, _SHN_ABS, address, 0)
        names += name.encode() + b"\0"
    # One bucket, whose chain runs from the last symbol down to the null symbol.
    count = len(addresses)
    table = struct.pack(f"={count + 4}I", 1, count + 1, count, 0, *range(count))

    dynamic_at, dynamic_size = HEADER_BYTES + 3 * _SEGMENT_BYTES, 6 * 16
    symbols_at = dynamic_at + dynamic_size
    table_at = symbols_at + len(symbols)
    names_at = table_at + len(table)
    tags = {_DT_SYMTAB: symbols_at, _DT_HASH: table_at, _DT_STRTAB: names_at}
    tags |= {_DT_STRSZ: len(names), _DT_SYMENT: _SYMBOL_BYTES, 0: 0}
    dynamic = b"".join(struct.pack("=QQ", *tag) for tag in tags.items())

    segments = b"".join(
        struct.pack("=II6Q", kind, _READ_WRITE, at, at, at, size, size, alignment)
        for kind, at, size, alignment in (
            (_PT_LOAD, 0, names_at + len(names), 2**16),
            (_PT_DYNAMIC, dynamic_at, dynamic_size, 8),
            (_PT_GNU_STACK, 0, 0, 16),
        )
    )
    identity, machine, flags = struct.unpack_from("=16s2xH28xI", model)
    place = 0, HEADER_BYTES, 0  # no entry point, the segments next, and no sections
    sizes = HEADER_BYTES, _SEGMENT_BYTES, 3, 0, 0, 0
    header = struct.pack("=16sHHI3QI6H", identity, _ET_DYN, machine, 1, *place, flags, *sizes)
    return header + segments + dynamic + symbols + table + names
