"""From a user's files to functions that can be called."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from isokat.base.errors import InputError
from isokat.base.files import PathLike
from isokat.kat.library.grouping import LinkGroup, groups
from isokat.kat.library.host import Host
from isokat.kat.library.interface import Bound, Interface
from isokat.kat.library.linking import link
from isokat.kat.library.names import Nominee, candidates, is_foreign, listed, tied_names
from isokat.kat.library.parts import Kind, Part, read_parts
from isokat.kat.library.probing import bind, initializers
from isokat.kat.process import IncidentError

MAX_IMAGES = 32
"""The most builds and variants that one run links."""


@dataclass(frozen=True)
class Library:
    """Compiled code for `crosscheck`. Only functions with `symbols` in their names are used.

    `path` is a shared library, a static archive, an object file, a program or a build folder, or a
    list of those. `link` holds flags for the linker, such as `-lgmp`.
    """

    path: PathLike | Sequence[PathLike]
    symbols: str | None = None
    link: str | Sequence[str] = ()

    @property
    def paths(self) -> list[PathLike]:
        """The paths, as a list.

        :meta private:
        """
        return [self.path] if isinstance(self.path, str | os.PathLike) else [*self.path]

    @property
    def flags(self) -> list[str]:
        """The flags, as a list.

        :meta private:
        """
        return [self.link] if isinstance(self.link, str) else [*map(str, self.link)]

    def __str__(self) -> str:
        return ", ".join(Path(os.path.abspath(path)).name for path in self.paths)  # noqa: PTH100


def _choose(
    library: Library, interface: Interface, parts: Sequence[Part]
) -> tuple[list[Nominee], list[str]]:
    """Take the functions of named files and archives, or else of a folder's other files."""
    spare = [part for part in parts if part.is_spare]
    kinds = (
        [part for part in parts if not part.is_spare],
        [part for part in spare if part.kind is Kind.OBJECT],
        [part for part in spare if part.kind is not Kind.OBJECT],
    )
    names = [tied_names(interface, offered, library.symbols) for offered in kinds]
    for offered, own in sorted(zip(kinds, names, strict=True), key=lambda pair: not pair[1]):
        found, notes = candidates(interface, offered, library.symbols)
        if passed := [name for others in names for name in others if name not in own]:
            notes.append(f"Not checked, as they lie loose in a folder: {listed(passed)}.")
        if found:
            return found, notes
    having = f" with {library.symbols!r} in its name" if library.symbols else ""
    raise InputError(f"{library} exports no function{having} like {interface.usual_names}")


def _label(group: LinkGroup, chosen: Sequence[LinkGroup]) -> str:
    """Name a group by its first file, and by a part that tells it from others of that file."""
    root = group.roots[0]
    twins = [x for x in chosen if x is not group and x.roots[0].file == root.file]
    own = [part for part in group.parts if twins and not any(part in x.parts for x in twins)]
    label = " with ".join([root.place.partition("(")[0], *(part.place for part in own[:1])])
    is_unique = own and not any(own[0].place == part.place for x in twins for part in x.parts)
    return f"{label}, link {chosen.index(group) + 1}" if twins and not is_unique else label


@contextmanager
def load(library: Library, interface: Interface, timeout: float) -> Iterator[Bound]:
    """Link the library, and give its functions for the interface's set. Each call has `timeout`."""
    if not library.paths:
        raise InputError("the list of libraries is empty")
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="isokat-")))
        parts = read_parts(library.paths, scratch)
        found, notes = _choose(library, interface, parts)
        roots = [*dict.fromkeys(candidate.part for candidate in found)]
        chosen = groups(parts, roots, partial(is_foreign, interface))
        if len(chosen) > MAX_IMAGES:
            raise InputError(f"{library} has over {MAX_IMAGES} builds or variants; name fewer")
        bound, placed = Bound(interface, notes=notes), []
        for number, group in enumerate(chosen):
            own = {x.symbol: x for x in found if x.part in group.roots}
            every = [symbol for part in group.parts for symbol in part.functions]
            wanted = [*own, *initializers(interface.own_words, every)]
            target = scratch / f"{number}.so"
            try:
                image = link(group, wanted, library.flags, target, _label(group, chosen))
                host = stack.enter_context(closing(Host(image, timeout)))
                with suppress(IncidentError):  # a crash on loading is a finding
                    host.start()
            except InputError as error:
                bound.unchecked.append((None, str(error)))
                continue
            bound.hosts.append(host)
            placed += [(host, candidate) for candidate in own.values()]
        if not placed:
            raise InputError(bound.unchecked[0][1])
        copies = Counter(candidate.symbol for _, candidate in placed)
        origins = (f" of {host.image.label}" * (copies[x.symbol] > 1) for host, x in placed)
        bind(bound, [(*pair, origin) for pair, origin in zip(placed, origins, strict=True)])
        yield bound
