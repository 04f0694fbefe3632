"""The files that a user names, as parts: libraries, programs, objects and members of archives."""

import hashlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

from isokat.base.errors import InputError
from isokat.base.files import PathLike
from isokat.kat.library.symbols import read_symbols

MAX_FILES = 20_000
"""The most archives and objects in the folders of one run."""

_ARCHIVE, _THIN_ARCHIVE, _ELF, _BITCODE = b"!<arch>\n", b"!<thin>\n", b"\x7fELF", b"BC\xc0\xde"
_MEMBER_HEADER = re.compile(rb"(.{16}).{32}(\d[\d ]{9})`\n", re.DOTALL)
_FILES_FOR_ONE_NM = 500


class Kind(Enum):
    """What a part is. Only an object has yet to be linked."""

    OBJECT = auto()
    SHARED = auto()
    PROGRAM = auto()


@dataclass(eq=False)
class Part:
    """`path` holds it, and `file` is what the user has: for a member, its archive.

    `place` is its path below the folder that all the files share. It offers `functions`, and
    `needs` names that others may define; no other part of one image may define its `strong` names.
    It `is_spare` if it lies loose in a folder, and `is_named` if the user named this very object.
    """

    path: Path
    file: Path
    place: str
    kind: Kind = Kind.OBJECT
    is_spare: bool = False
    is_named: bool = False
    functions: list[str] = field(default_factory=list)
    defines: set[str] = field(default_factory=set)
    strong: set[str] = field(default_factory=set)
    needs: set[str] = field(default_factory=set)

    @cached_property
    def digest(self) -> bytes:
        """The same for two copies of one object."""
        return hashlib.sha256(self.path.read_bytes()).digest()


def _members(archive: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield the name and a file of each object. `ar x` would lose all but one of a name."""
    data, names, at = archive.read_bytes(), b"", len(_ARCHIVE)
    while at < len(data):
        if not (header := _MEMBER_HEADER.match(data, at)):
            raise InputError(f"{archive} is not a whole archive")
        name, size, at = header[1].rstrip(), int(header[2]), header.end()
        is_outside = data.startswith(_THIN_ARCHIVE) and name not in (b"/", b"//", b"/SYM64/")
        content = b"" if is_outside else data[at : at + size]
        if len(content) < size and not is_outside:
            raise InputError(f"{archive} is not a whole archive")
        at += len(content) + len(content) % 2
        if name == b"//":
            names = content
        elif re.fullmatch(rb"/\d+", name):
            name = names[int(name[1:]) :].partition(b"\n")[0]
        text = os.fsdecode(name.removesuffix(b"/"))
        if is_outside:
            yield text, archive.parent / text
        elif content.startswith((_ELF, _BITCODE)):
            (path := folder / f"{at}.o").write_bytes(content)
            yield text, path


def _list_symbols(objects: Sequence[Part]) -> None:
    """Fill in the objects' names by `nm`, which also reads those for link-time optimisation."""
    if not (nm := shutil.which(os.environ.get("NM", "gcc-nm")) or shutil.which("nm")):
        raise InputError("archives and objects need binutils and a C compiler; nm is not installed")
    by_path = {str(part.path.absolute()): part for part in objects}
    run = subprocess.run([nm, "-gPA", *by_path], capture_output=True, check=False)
    for path, name, kind in re.findall(r"(?m)^(.*): (\S+) (\w)(?: .*)?$", os.fsdecode(run.stdout)):
        part = by_path[path]
        if kind == "U":
            part.needs.add(name)
        elif kind not in "vw":
            part.defines.add(name)
            part.strong |= {name} if kind not in "CVWu" else set()
            part.functions += [name] if kind in "TWi" else []


def _linked_part(file: Path, place: str) -> Part:
    """A library that exports nothing offers its hidden functions."""
    symbols = read_symbols(file)
    kind = Kind.PROGRAM if symbols.is_program else Kind.SHARED
    functions = symbols.linkable if symbols.is_program else symbols.exported or symbols.addresses
    defines, needs = set(symbols.defined), set(symbols.undefined)
    names = sorted(functions), defines, set(symbols.exported), needs
    return Part(file, file, place, kind, False, False, *names)


def _parts_of(file: Path, place: str, scratch: Path) -> list[Part]:
    with file.open("rb") as opened:
        head = opened.read(18)
    if head.startswith((_ARCHIVE, _THIN_ARCHIVE)):
        scratch.mkdir()
        return [Part(path, file, f"{place}({name})") for name, path in _members(file, scratch)]
    is_object = head.startswith(_ELF) and head[16:] in (b"\1\0", b"\0\1")
    if is_object or head.startswith(_BITCODE):
        return [Part(file, file, place)]
    if not head.startswith(_ELF):
        raise InputError(f"{file} is not an ELF library, an archive or an object file")
    return [_linked_part(file, place)]


def _files(paths: Sequence[PathLike]) -> dict[Path, bool]:
    """Return each file once, and whether it was named itself."""
    files: dict[Path, bool] = {}
    for path in map(Path, paths):
        if path.is_file():
            files[path.resolve()] = True
            continue
        if not path.is_dir():
            raise InputError(f"cannot read {path}: it is neither a file nor a folder")
        below = [x.resolve() for x in path.rglob("*.[aos]*") if x.suffix in (".a", ".o", ".so")]
        if not (below := [file for file in sorted(below) if file.is_file()]):
            raise InputError(f"the folder {path} holds no archive, object or shared library")
        files = dict.fromkeys(below, False) | files
    if len(files) > MAX_FILES:
        raise InputError(f"the folders hold over {MAX_FILES} archives and objects; name fewer")
    return files


def read_parts(paths: Sequence[PathLike], scratch: Path) -> list[Part]:
    """Read the files, and those below the folders. Members of archives are copied to `scratch`."""
    files, parts = _files(paths), []
    top = os.path.commonpath([file.parent for file in files])
    for number, (file, is_named) in enumerate(files.items()):
        is_spare = not is_named and file.suffix != ".a"
        try:
            found = _parts_of(file, str(file.relative_to(top)), scratch / str(number))
        except InputError:
            if not is_spare:
                raise
            continue
        for part in found:
            part.is_spare, part.is_named = is_spare, is_named and part.path == file
        parts += found
    objects = [part for part in parts if part.kind is Kind.OBJECT]
    for start in range(0, len(objects), _FILES_FOR_ONE_NM):
        _list_symbols(objects[start : start + _FILES_FOR_ONE_NM])
    return parts
