"""From a user's files to functions that can be called."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from isokat.base.errors import InputError
from isokat.base.files import PathLike
from isokat.kat.library.field.names import FIELD_WORDS, shortlist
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

    def as_arguments(self) -> list[str]:
        """Return the options of the command line that name it.

        :meta private:
        """
        options = [f"--library={path}" for path in self.paths]
        options += [f"--link={flag}" for flag in self.flags]
        return [*options, f"--symbols={self.symbols}"] if self.symbols else options

    def __str__(self) -> str:
        return ", ".join(Path(os.path.abspath(path)).name for path in self.paths)  # noqa: PTH100


def _kinds(parts: Sequence[Part]) -> list[list[Part]]:
    """Return the named files and archives, a folder's loose objects, and its other files."""
    spare = [part for part in parts if part.is_spare]
    return [
        [part for part in parts if not part.is_spare],
        [part for part in spare if part.kind is Kind.OBJECT],
        [part for part in spare if part.kind is not Kind.OBJECT],
    ]


def _choose(
    library: Library, interface: Interface, parts: Sequence[Part]
) -> tuple[list[Nominee], list[str]]:
    """Take the functions of named files and archives, or else of a folder's other files."""
    kinds = _kinds(parts)
    names = [tied_names(interface, offered, library.symbols) for offered in kinds]
    for offered, own in sorted(zip(kinds, names, strict=True), key=lambda pair: not pair[1]):
        found, notes = candidates(interface, offered, library.symbols)
        if passed := [name for others in names for name in others if name not in own]:
            notes.append(f"Not checked, as they lie loose in a folder: {listed(passed)}.")
        if found:
            return found, notes
    return [], []


def _label(group: LinkGroup, chosen: Sequence[LinkGroup]) -> str:
    """Name a group by its first file, and by a part that tells it from others of that file."""
    root = group.roots[0]
    twins = [x for x in chosen if x is not group and x.roots[0].file == root.file]
    own = [part for part in group.parts if twins and not any(part in x.parts for x in twins)]
    label = " with ".join([root.place.partition("(")[0], *(part.place for part in own[:1])])
    is_unique = own and not any(own[0].place == part.place for x in twins for part in x.parts)
    return f"{label}, link {chosen.index(group) + 1}" if twins and not is_unique else label


class _Loader:
    """Links parts, and starts a host for each image. `stack` closes them."""

    def __init__(self, library: Library, bound: Bound, timeout: float, stack: ExitStack) -> None:
        self._library, self._bound, self._timeout, self._stack = library, bound, timeout, stack
        self._scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="isokat-")))
        self.parts = read_parts(library.paths, self._scratch)
        self._is_foreign = partial(is_foreign, bound.interface)
        self._numbers, self._hosted = count(), set[Part]()

    def _host(self, group: LinkGroup, chosen: Sequence[LinkGroup], own: Iterable[str]) -> Host:
        every = [symbol for part in group.parts for symbol in part.functions]
        wanted = [*own, *initializers(f"{FIELD_WORDS}|{self._bound.interface.own_words}", every)]
        target = self._scratch / f"{next(self._numbers)}.so"
        image = link(group, wanted, self._library.flags, target, _label(group, chosen))
        host = self._stack.enter_context(closing(Host(image, self._timeout)))
        with suppress(IncidentError):  # a crash on loading is a finding
            host.start()
        return host

    def bind_protocol(self, found: Sequence[Nominee]) -> None:
        bound, placed = self._bound, []
        roots = [*dict.fromkeys(candidate.part for candidate in found)]
        chosen = groups(self.parts, roots, self._is_foreign)
        if len(chosen) > MAX_IMAGES:
            raise InputError(
                f"{self._library} has over {MAX_IMAGES} builds or variants; name fewer"
            )
        for group in chosen:
            own = {x.symbol: x for x in found if x.part in group.roots}
            try:
                host = self._host(group, chosen, own)
            except InputError as error:
                bound.unchecked.append((None, str(error)))
                continue
            bound.hosts.append(host)
            self._hosted |= {root for root in group.roots if root.kind is not Kind.OBJECT}
            placed += [(host, candidate) for candidate in own.values()]
        if not placed:
            raise InputError(bound.unchecked[0][1])
        copies = Counter(candidate.symbol for _, candidate in placed)
        origins = (f" of {host.image.label}" * (copies[x.symbol] > 1) for host, x in placed)
        bind(bound, [(*pair, origin) for pair, origin in zip(placed, origins, strict=True)])

    def _field_roots(self) -> dict[Part, list[str]]:
        """Return the parts that offer field functions, with those, if they have no host yet."""
        for offered in _kinds(self.parts):
            symbols = [symbol for part in offered for symbol in part.functions]
            if names := {name.symbol for name in shortlist(symbols, (), self._library.symbols)}:
                own = {part: sorted(names.intersection(part.functions)) for part in offered}
                return {part: x for part, x in own.items() if x and part not in self._hosted}
        # A library with nothing else to offer may hide them.
        linked = (x for x in self.parts if x.kind is not Kind.OBJECT and not x.is_spare)
        return {} if self._bound.hosts else {part: [] for part in linked}

    def list_field(self) -> None:
        """Link the field functions apart from the protocol, whose link may inline or drop them."""
        bound, roots, text = self._bound, self._field_roots(), self._library.symbols
        chosen = groups(self.parts, [*roots], self._is_foreign) if roots else []
        chosen.sort(key=lambda group: all(map(self._is_foreign, group.roots)))
        if chosen[MAX_IMAGES:]:
            bound.field_problems.append(f"only {MAX_IMAGES} builds or variants are linked")
        seen = set[str]()
        for group in chosen[:MAX_IMAGES]:
            own = [symbol for root in group.roots for symbol in roots[root]]
            try:
                host = self._host(group, chosen, own)
            except InputError as error:
                bound.field_problems.append(str(error))
                continue
            host.close()
            seen |= host.functions.keys()
            offered = [symbol for symbol in own if symbol in host.functions]
            bound.field_names.append((host, shortlist(offered, host.functions, text)))
        for host in bound.hosts:
            offered = [symbol for symbol in host.symbols.exported if symbol not in seen]
            bound.field_names.append((host, shortlist(offered, host.functions.keys() - seen, text)))
        bound.field_names = [(host, names) for host, names in bound.field_names if names]


@contextmanager
def load(
    library: Library, interface: Interface, timeout: float, with_field: bool = False
) -> Iterator[Bound]:
    """Link the library, and give its functions for the interface's set. Each call has `timeout`.

    `with_field` also lists those that may be the field's, which may then be all that it has.
    """
    if not library.paths:
        raise InputError("the list of libraries is empty")
    with ExitStack() as stack:
        bound = Bound(interface)
        loader = _Loader(library, bound, timeout, stack)
        found, bound.notes = _choose(library, interface, loader.parts)
        if found:
            loader.bind_protocol(found)
        if with_field:
            loader.list_field()
        if not found and not bound.field_names:
            having = f" with {library.symbols!r} in its name" if library.symbols else ""
            lack = f"{library} exports no function{having} like {interface.usual_names}"
            raise InputError("; ".join([lack, *bound.field_problems[:1]]))
        yield bound
