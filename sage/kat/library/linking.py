"""Making a group of parts into an image, which the dynamic loader can open."""

import os
import re
import shlex
import struct
import subprocess
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isokat.base.errors import InputError
from isokat.kat.library.grouping import LinkGroup
from isokat.kat.library.parts import Kind
from isokat.kat.library.symbols import DF_1_PIE, read_symbols

# What comes with a compiler is linked when it is needed.
_RUNTIMES: Mapping[str, str] = {
    "-fsanitize=address": "__asan_",
    "-fsanitize=undefined": "__ubsan_",
    "-lgcov": "__gcov_",
    "-fopenmp": "GOMP_|omp_",
    "-lstdc++": "_Z(N?K?S[ta-z]|n[wa]|d[la])|__gxx_|__cxa_(?!atexit|finalize|thread)",
}
_LIBRARIES: Mapping[str, str] = {
    "-lgmp": "__gmp",
    "-lmpfr": "mpfr_",
    "-lcrypto": "(EVP|RAND|AES|BN|ERR|OPENSSL|CRYPTO)_|SHA(1|224|256|384|512)(_|$)",
    "-lsodium": "sodium_|crypto_(generichash|stream|hash_sha)",
    "-lflint": "(fmpz|flint|nmod|fq)_",
    "-lntl": "_ZNK?3NTL",
    "-lpari": "pari_",
    "-loqs": "OQS_",
    "-lkeccak": "SHAKE(128|256)$|SHA3_|Keccak",
}
# Code that is not position-independent becomes a program. Its address is low enough for 32 bits,
# and above the heap of a Python that has a fixed address itself.
_AS_PROGRAM = (
    "-no-pie",
    "-rdynamic",
    "-Wl,-Ttext-segment=0x60000000,--defsym=main=0,--unresolved-symbols=ignore-all",
)
_ET_DYN = 3
_QUOTED_CHARACTERS = 600


class Loadable(NamedTuple):
    """A file to load after its `preloads`. `label` names the user's files, and `flags` their own.

    One that `is_fixed` works only at the address for which it was linked.
    """

    path: Path
    label: str
    preloads: Sequence[Path | str] = ()
    flags: Sequence[str] = ()
    is_fixed: bool = False
    is_guess: bool = False


def _flags_for(names: Collection[str], table: Mapping[str, str]) -> dict[str, str]:
    """Return each flag of a table that may supply one of the names, with the first such name."""
    found = {
        flag: [x for x in sorted(names) if re.match(pattern, x)] for flag, pattern in table.items()
    }
    return {flag: matching[0] for flag, matching in found.items() if matching}


def missing_symbols(error: str, undefined: Collection[str], flags: Sequence[str]) -> str:
    """Reword the loader's refusal, with the flags that may supply what is missing.

    >>> missing_symbols("a.so: undefined symbol: __gmpz_add", ["__gmpz_add", "RAND_bytes"], [])
    'undefined symbol: __gmpz_add; try --link -lgmp for __gmpz_add, --link -lcrypto for RAND_bytes'
    """
    if not (missing := re.search(r"undefined symbol: ([^\s,]+)", error)):
        return error
    table = {**_LIBRARIES, **_RUNTIMES}
    known = _flags_for(undefined, _LIBRARIES) | _flags_for([missing[1]], table)
    hints = [f"--link {flag} for {name}" for flag, name in known.items() if flag not in flags]
    if not _flags_for([missing[1]], table).keys() - set(flags):
        hints.insert(0, "another --library for the file that defines it, or --link -lNAME")
    return f"{missing[0]}; try {', '.join(hints)}"


def _compile(arguments: Sequence[object], target: Path) -> str | None:
    """Run the compiler as a linker. Return its complaint, if it fails."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    # A thousand paths may be more than one command can hold.
    quoted = (re.sub(r"(\W)", r"\\\1", str(word)) for word in ("-o", target, *arguments))
    (listing := target.with_suffix(".txt")).write_bytes(os.fsencode(" ".join(quoted)))
    try:
        command, english = [*compiler, f"@{listing}"], os.environ | {"LC_ALL": "C"}
        run = subprocess.run(command, capture_output=True, check=False, env=english)
    except OSError as error:
        raise InputError(f"linking needs a C compiler, and {compiler[0]} fails: {error}") from None
    return run.stderr.decode(errors="replace").strip() or "it failed" if run.returncode else None


def _from_program(program: Path, target: Path, label: str) -> Loadable:
    """Mark a copy of a program as a library. Its `main` is never run."""
    from elftools.elf.elffile import ELFFile

    data = bytearray(program.read_bytes())
    with program.open("rb") as file:
        elf: Any = ELFFile(file)
        if any(elf.iter_segments("PT_TLS")):
            cause = "its thread-local variables are compiled for a program"
            raise InputError(f"cannot load {label}: {cause}; compile it with -fPIC")
        dynamic = next(elf.iter_segments("PT_DYNAMIC"))
        for number, tag in enumerate(dynamic.iter_tags()):
            if tag["d_tag"] == "DT_FLAGS_1":
                at = dynamic["p_offset"] + 16 * number + 8
                struct.pack_into("=Q", data, at, tag["d_val"] & ~DF_1_PIE)
        is_fixed = elf["e_type"] == "ET_EXEC"
    struct.pack_into("=H", data, 16, _ET_DYN)
    needed = read_symbols(program).needed
    target.write_bytes(data)
    # A program holds copies of its libraries' variables, which are filled from those loaded before.
    return Loadable(target, label, needed, is_fixed=is_fixed)


def link(
    group: LinkGroup, functions: Collection[str], flags: Sequence[str], target: Path, label: str
) -> Loadable:
    """Return an image with these functions of the group. It may be written to `target`."""
    [root, *_], objects = group.parts, [p.path for p in group.parts if p.kind is Kind.OBJECT]
    shared = [p.path for p in group.parts if p.kind is Kind.SHARED and p is not root]
    image = Loadable(root.path, label, shared[::-1])
    if root.kind is Kind.PROGRAM:
        return _from_program(root.path, target, label)
    if not objects and not flags:
        return image
    needs = {name for part in group.parts for name in part.needs}
    folders = [Path(flag[2:]).resolve() for flag in flags if re.match("-L.", flag)]
    arguments = [
        *objects,
        *(f"-Wl,-u,{name}" for name in functions if root.kind is Kind.OBJECT),
        "-Wl,--no-as-needed,--allow-multiple-definition,-z,noexecstack",
        *(word for folder in folders for word in ("-Xlinker", "-rpath", "-Xlinker", folder)),
        *flags,
        *_flags_for(needs, _RUNTIMES),
        "-lm",
        "-pthread",
    ]
    # Its own randombytes stays open to ours, and each of its other names is bound to itself.
    (open_names := target.with_suffix(".list")).write_text("{ *randombytes; };")
    as_library = "-shared", "-fPIC", "-Xlinker", f"--dynamic-list={open_names}"
    complaint = _compile([*as_library, *arguments], target)
    if complaint and "recompile with -fPI" in complaint and root.kind is Kind.OBJECT:
        complaint = _compile([*_AS_PROGRAM, *arguments], target)
        if not complaint:
            image = _from_program(target, target, label)
            image = image._replace(preloads=[*shared[::-1], *image.preloads])
    if complaint:
        quoted = " ".join(complaint.split())[-_QUOTED_CHARACTERS:]
        raise InputError(f"cannot link {label}: {quoted}")
    image = image._replace(flags=flags, is_guess=group.is_guess)
    if root.kind is Kind.SHARED:
        return image._replace(preloads=[*image.preloads, target])
    return image._replace(path=target)
