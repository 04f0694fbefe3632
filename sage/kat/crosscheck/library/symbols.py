"""The functions that a shared library exports, and those that it leaves undefined."""

import re
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isokat.base.errors import InputError
from isokat.base.files import PathLike

Suite = Mapping[str, str]
"""The symbols of one implementation, by role. Their names differ only in the role."""

# These take further arguments.
_OTHER_INTERFACE = re.compile(
    r"^_cgo|^_Z|\W|^OQS_(KEM|SIG)_(keypair|encaps|decaps|sign|verify)$"
    r"|_(derand|internal|ctx|extmu|detached|seed|\w*bytes)(?![a-z])(?!.*crypto_(kem|sign))"
)


class Symbols(NamedTuple):
    """`needed` names the libraries that it is linked to."""

    functions: Sequence[str]
    undefined: Sequence[str]
    needed: Sequence[str]


def read_symbols(path: PathLike) -> Symbols:
    """Read an ELF file's dynamic symbols, without running any of it."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    if not Path(path).is_file():
        raise InputError(f"cannot read {path}: it is not a file")
    try:
        with Path(path).open("rb") as file:
            elf: Any = ELFFile(file)
            dynamic = next(elf.iter_segments("PT_DYNAMIC"), None)
            if dynamic is None:
                raise InputError(f"{path} is not a shared library: link it with -shared -fPIC")
            table = elf.get_section_by_name(".dynsym") or dynamic
            symbols = [symbol for symbol in table.iter_symbols() if symbol.name]
            needed = [tag.needed for tag in dynamic.iter_tags("DT_NEEDED")]
    except (ELFError, ValueError, OverflowError, AssertionError, struct.error) as error:
        hint = "link the code with -shared -fPIC"
        raise InputError(f"{path} is not a whole ELF shared library ({error}): {hint}") from None
    undefined = [s.name for s in symbols if s["st_shndx"] == "SHN_UNDEF"]
    defined = (s for s in symbols if s["st_shndx"] != "SHN_UNDEF")
    functions = [s.name for s in defined if s["st_info"]["type"] not in ("STT_OBJECT", "STT_TLS")]
    return Symbols(sorted(set(functions)), undefined, needed)


def source_name(symbol: str) -> str:
    """Return a name as it was written, if C++ has mangled it outside any namespace.

    >>> source_name("_Z14crypto_kem_decPhPKhS1_")
    'crypto_kem_dec'
    """
    mangled = re.match(r"_Z(\d{1,4})(\w+)", symbol)
    return mangled[2][: int(mangled[1])] if mangled else symbol


def suites_by_stem(symbols: Iterable[str], roles: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Group symbols by what is left without their role. `roles` has a pattern for each, in turn.

    >>> suites_by_stem(["kem_enc_p434", "fp_encode", "kem_dec_p434"], {"e": "enc", "d": "dec"})
    {'kem_p434': {'e': 'kem_enc_p434', 'd': 'kem_dec_p434'}}
    """
    suites: dict[str, dict[str, str]] = {}
    for symbol in symbols:
        if _OTHER_INTERFACE.search(name := source_name(symbol)):
            continue
        start = max(0, name.find("crypto_kem"), name.find("crypto_sign"))  # past any prefix
        for role, pattern in roles.items():
            if found := list(
                re.compile(rf"_?(?<![a-z])({pattern})(?![a-z])").finditer(name, start)
            ):
                stem = name[: found[-1].start()] + name[found[-1].end() :]
                suites.setdefault(stem, {})[role] = symbol
                break
    return suites


def choose(suites: Mapping[str, Suite], is_for_set: Callable[[str], bool | None]) -> list[Suite]:
    """Return all that may implement the set, so that a wrapper is checked with what it wraps.

    `is_for_set(stem)` is None for a stem that names no set. If it then has a digit, as in
    `mlkem512`, it may be another scheme, and is taken only if nothing else is there.
    """
    if len(suites) == 1:
        return list(suites.values())
    unnamed = [stem for stem in suites if is_for_set(stem) is None]
    likely = [s for s in suites if is_for_set(s) or (s in unnamed and not re.search(r"\d", s))]
    if stems := likely or (unnamed if len(unnamed) == 1 else []):
        return [suites[stem] for stem in stems]
    names = ", ".join(next(iter(suite.values())) for suite in list(suites.values())[:8])
    raise InputError(f"no name says that it is for this set: {names}; choose with --symbols TEXT")
