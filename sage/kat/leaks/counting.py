"""Calling a function's counted copy, and checking each answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from isokat.kat.library.calling import Function
from isokat.kat.library.host import Host
from isokat.kat.library.interface import Specimen
from isokat.kat.process import IncidentError


class Branch(NamedTuple):
    """A jump, by its offset in a file."""

    path: str
    offset: int


class BranchEdge(NamedTuple):
    """A way out of a branch. If it `is_work`, it is what is then done, perhaps `inside` memcmp."""

    branch: Branch
    what: str
    is_work: bool = False
    inside: str | None = None


BranchCounts = Mapping[BranchEdge, int]
"""What one call counted. Zeros are left out."""


class CountingError(Exception):
    """The function cannot be counted any further. The text says why."""


class SecretRefusedError(Exception):
    """The library refused a secret, as it may."""


class _CountingHost(Host):
    def _command(self) -> list[str]:
        return [*super()._command()[:-1], f"{__package__}.child"]

    def begin(self) -> None:
        if obstacle := self._exchange({"do": "begin"}):
            raise CountingError(f"it cannot be counted: {obstacle}")

    def counts(self, edges: dict[BranchEdge, BranchEdge]) -> tuple[BranchCounts, list[str]]:
        """All calls share the objects in `edges`, to save memory."""
        reply = self._exchange({"do": "counts"})
        counts = {}
        for path, counters in reply["files"]:
            for offset, *rest, count in counters:
                edge = BranchEdge(Branch(path, offset), *rest)
                counts[edges.setdefault(edge, edge)] = count
        return counts, reply["others"]


class CountedFunction:
    """A function in a process of its own.

    So far it has had so many `calls`, and has called into the `uncounted` files.
    `fault` is its first wrong answer. Counting goes on, since a wrong library may leak too.
    """

    def __init__(self, original: Function, timeout: float, seed: str) -> None:
        self._original, self._seed = original, seed
        self._host = _CountingHost(original.host.image, timeout)
        self._host.initializer = original.host.initializer
        self._copy = replace(original, host=self._host)
        self.calls = 0
        self.fault: str | None = None
        self._edges: dict[BranchEdge, BranchEdge] = {}
        self.uncounted: list[str] = []

    @property
    def branches(self) -> set[Branch]:
        """Those that it has run."""
        return {edge.branch for edge in self._edges}

    def count(self, specimen: Specimen, name: str, may_refuse: bool) -> BranchCounts:
        """Make a call, in which our `randombytes` gives new bytes. `name` is for the errors."""
        call = specimen.call._replace(seed=f"{self._seed} {self.calls}")
        try:
            if not self.calls:
                self._host.begin()
            self.calls += 1
            returned = self._copy.send(call)
            counts, self.uncounted = self._host.counts(self._edges)
        except IncidentError as incident:
            whose = "its counted copy" if self._original.attempt(call) else "it"
            raise CountingError(f"with {name}, {whose} {incident.text}") from None
        if not self._edges:
            raise CountingError("it ran no branch that could be counted")
        if specimen.is_met_by(returned):
            return counts
        own = self._original.attempt(call)
        if own and specimen.is_met_by(own):
            raise CountingError(f"with {name}, its counted copy and the original disagree")
        if not returned.succeeded and may_refuse:
            raise SecretRefusedError(f"it refused {name}")
        fault = "gave a wrong answer for" if returned.succeeded else "refused"
        damage = returned.damage and f"with {name}, {returned.damage}"
        self.fault = self.fault or damage or f"it {fault} {name}"
        return counts

    def close(self) -> None:
        """End the process."""
        self._host.close()
