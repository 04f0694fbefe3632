"""Which parts are linked together. A build may hold several that define one name.

Each function gets the parts nearest to its own, so that two variants never share a routine of
which each has a copy. Where there is a choice, every variant is linked in some group.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, partial
from os.path import commonpath
from pathlib import Path

from isokat.kat.library.parts import Kind, Part


@dataclass(eq=False)
class LinkGroup:
    """`roots` hold the wanted functions, and come first in `parts`.

    It `is_guess` if another file could have supplied one of its parts.
    """

    roots: list[Part]
    parts: list[Part]
    is_guess: bool = False

    def clashes(self, parts: Sequence[Part]) -> bool:
        """Tell whether these parts and ours define one name in different ways."""
        ours = {name: part for part in self.parts for name in part.strong}
        pairs = ((part, ours[name]) for part in parts for name in part.strong & ours.keys())
        return any(part.digest != other.digest for part, other in pairs)

    def add(self, parts: Sequence[Part]) -> None:
        """Take in those parts of which it has no copy."""
        digests = {part.digest for part in self.parts}
        self.parts += {p.digest: p for p in parts if p.digest not in digests}.values()


def _nearness(part: Part, other: Part) -> tuple[int, float]:
    """Measure by the folders that two paths share, and then by their other words."""
    shared = len(Path(commonpath([part.file, other.file])).parts)
    words, others = (re.findall(r"[a-zA-Z]+|\d+", x.place) for x in (part, other))
    return shared, SequenceMatcher(None, words, others).ratio()


class _Resolver:
    def __init__(self, parts: Sequence[Part], is_foreign: Callable[[Part], bool]) -> None:
        self._is_foreign = cache(is_foreign)
        self._definers: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            for name in () if part.kind is Kind.PROGRAM else part.defines:
                self._definers[name].append(part)

    def _choices(self, name: str, user: Part, root: Part) -> list[Part]:
        """Return the parts that may give a name to `user`: if there are any, of the best kind."""
        found = self._definers[name]
        if "randombytes" in name:  # isokat's own is better than that of some test program
            found = [part for part in found if not part.is_spare or user.is_spare]
        for is_better in (
            lambda part: part.file == user.file,
            lambda part: not part.is_spare,
            lambda part: part.kind is Kind.OBJECT,
            lambda part: self._is_foreign(root) or not self._is_foreign(part),
            lambda part: "main" not in part.defines,
            lambda part: name in part.strong,
        ):
            found = [*filter(is_better, found)] or found
        return found

    def closure(self, root: Part, preferred: Part | None) -> tuple[list[Part], list[Part]]:
        """Return all that a part needs, and the rivals that were passed over for them."""
        parts, defined, rivals = list[Part](), set[str](), list[Part]()
        needs: deque[tuple[str, Part, list[Part]]] = deque()

        def take(part: Part) -> None:
            """A name with one source comes first: that part may also settle a choice."""
            parts.append(part)
            defined.update(part.defines)
            for name in sorted(part.needs):
                if choices := self._choices(name, part, root):
                    (needs.append if choices[1:] else needs.appendleft)((name, part, choices))

        def rank(user: Part, part: Part) -> tuple[object, ...]:
            is_in_use = any(part.file == other.file for other in parts)
            fits = not part.strong & defined
            return part is preferred, fits, is_in_use, _nearness(part, preferred or user)

        take(root)
        while needs:
            name, user, choices = needs.popleft()
            if name not in defined:
                take(best := max(choices, key=partial(rank, user)) if choices[1:] else choices[0])
                if "randombytes" not in name:
                    rivals += [part for part in choices if part.digest != best.digest]
        # For another set's root, nothing tells a variant from the files of a third set.
        return parts, [] if self._is_foreign(root) else rivals


def _closures(roots: Sequence[Part], resolver: _Resolver) -> Iterator[LinkGroup]:
    """Yield a group for each root, and then one for each rival that its functions lack."""
    used: dict[frozenset[str], set[bytes]] = defaultdict(set)
    pending: list[tuple[Part, Part | None]] = [(root, None) for root in roots]
    for root, rival in pending:
        digests = used[frozenset(root.functions)]
        if rival is None or rival.digest not in digests:
            parts, rivals = resolver.closure(root, rival)
            digests |= {part.digest for part in [*parts, rival or root]}
            pending += [(root, other) for other in rivals]
            yield LinkGroup([root], parts, bool(rivals))


def groups(
    parts: Sequence[Part], roots: Sequence[Part], is_foreign: Callable[[Part], bool]
) -> list[LinkGroup]:
    """Return few groups that hold every root. A part `is_foreign` if it is another set's."""
    merged: list[LinkGroup] = []
    resolver = _Resolver(parts, is_foreign)
    for group in _closures(roots, resolver):
        [root] = group.roots
        homes = (x for x in merged if x.roots[0].kind is root.kind is Kind.OBJECT)
        if home := next((x for x in homes if not x.clashes(group.parts)), None):
            home.roots.append(root)
            home.is_guess |= group.is_guess
            home.add(group.parts)
        else:
            merged.append(group)
    # As a linker does, take each object that was named: it may hold a constructor.
    named = (x for x in parts if x.is_named and x.kind is Kind.OBJECT and "main" not in x.defines)
    for whole, _ in (resolver.closure(part, None) for part in named if not is_foreign(part)):
        for group in merged:
            if group.roots[0].kind is Kind.OBJECT and not group.clashes(whole):
                group.add(whole)
    return merged
