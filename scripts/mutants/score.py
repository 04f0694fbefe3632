"""Count the lost carries that isokat's field cases catch. Each argument is SET=LIBRARY.so.

docs/field-arithmetic.md gives the method.
"""

import ctypes
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

from patching import Patcher

from isokat.base.tables import Table
from isokat.kat.field.recipe import ARITY
from isokat.kat.field.selected import degree_of
from isokat.kat.format import Vector, open_stored, stored_vectors
from isokat.kat.library.field.checking import DEFAULT_CASES, operands_for, portions
from isokat.kat.library.field.limbs import usual_limbs
from isokat.kat.library.field.probing import FieldProber
from isokat.kat.library.field.routines import Routine, StoredOperands
from isokat.kat.library.interface import NoInterface
from isokat.kat.library.loading import Library, load
from isokat.kat.table import scheme_for, table_of
from isokat.parameters import ParameterSet, lookup

RANDOM_CASES, FURTHER_CASES = 2000, 1_000_000
TIMEOUT = 60.0
SCORED = {"plain": "plain edges", "stored": "stored cases", "library": "--library"}


class Cases:
    """Operands for one routine, with the results of its sound code, which are checked first."""

    def __init__(
        self, loop: ctypes.CDLL, patcher: Patcher, routine: Routine, records: bytes
    ) -> None:
        self._loop, self._routine, self._records = loop, routine, records
        self._size, self._result_size = routine.limbs.extent, routine.result_limbs.extent
        self._step = self._size * ARITY[routine.name.op]
        self.count = len(records) // self._step
        sound = routine.sweep(records, TIMEOUT).results
        self._results = b"".join(result[: self._result_size] for result in sound)
        self._part_size = size = routine.limbs.base.extent
        multiples = (k * routine.p for k in range(-4, 5))
        self._multiples = b"".join(x.to_bytes(size + 1, "little", signed=True) for x in multiples)
        self._function = patcher.library[routine.name.symbol]
        self._c = ctypes.create_string_buffer(4 * self._size)
        if len(sound) < self.count or not all(map(self._is_right, range(RANDOM_CASES), sound)):
            raise SystemExit(f"{routine.label} is wrong before it is mutated")

    def _is_right(self, k: int, result: bytes) -> bool:
        starts = range(k * self._step, (k + 1) * self._step, self._size)
        operands = [self._routine.limbs.unpack(self._records[x : x + self._size]) for x in starts]
        return self._routine.right_value(operands, result) is not None

    def failures(self) -> Iterator[int]:
        """Yield the cases on which the code, as it now is, crashes or is wrong modulo p."""
        place, k, long = self._routine.order.split().index("c"), -1, ctypes.c_long
        fixed = self._function, place, self._c, self._records, long(self._size), long(self._step)
        fixed += self._results, long(self._result_size), long(self._part_size), self._multiples
        while (
            k := self._loop.first_difference(*fixed, long(k + 1), long(self.count))
        ) < self.count:
            if k < 0:
                yield from range(self.count)
                return
            if not self._is_right(k, self._c.raw):
                yield k

    def catch(self) -> bool:
        return next(self.failures(), None) is not None


def from_vectors(
    routine: Routine, s: ParameterSet, vectors: Iterable[Vector]
) -> list[StoredOperands]:
    """Return the operands of the routine's operation, as it stores them."""
    layer = "field" if routine.limbs.degree == degree_of(s) else "base"
    operation, cases = table_of(s).operation(f"{layer}_{routine.name.op}"), []
    for group, test in vectors:
        if group["op"] == operation.name:
            values = operation.read_input(test["input"]).values()
            elements = (x if isinstance(x, tuple) else (x,) for x in values)
            cases.append([tuple((x << routine.shift) % s.p for x in a) for a in elements])
    return cases


def at_random(routine: Routine) -> list[StoredOperands]:
    random, parts = Random(0), range(routine.limbs.degree)
    return [
        [tuple(random.randrange(routine.p) for _ in parts) for _ in range(ARITY[routine.name.op])]
        for _ in range(RANDOM_CASES)
    ]


class Scorer:
    """It keeps drawn operands, which libraries of one prime and form share."""

    def __init__(self, folder: Path) -> None:
        source, built = Path(__file__).with_name("loop.c"), folder / "loop.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", built, source], check=True)
        self._loop, self._drawn = ctypes.CDLL(str(built)), dict[object, bytes]()
        self._loop.first_difference.restype = ctypes.c_long
        self._loop.catch_crashes()

    def _draw(self, routine: Routine, seed: str, count: int) -> bytes:
        key = routine.p, routine.name.op, routine.limbs, routine.shift, seed, count
        if key not in self._drawn:
            self._drawn[key] = routine.pack(islice(operands_for(routine, seed), count))
        return self._drawn[key]

    def suites(self, s: ParameterSet, path: Path, patcher: Patcher) -> list[dict[str, Cases]]:
        """Return the cases of each kind, for each exported sum and product that is not in place."""
        with open_stored(s) as file:
            plain, stored = [*file], [*stored_vectors(s)]
        with load(Library(path), NoInterface(scheme_for(s, "native")), TIMEOUT, True) as bound:
            [(host, names)] = bound.field_names
            prober, suites = FieldProber(host, s.p, TIMEOUT), []
            for name in names:
                prober.probe(name, "")
            shares = (portions(prober.routines, n) for n in (DEFAULT_CASES, FURTHER_CASES))
            for usual, further in zip(*shares, strict=True):
                for x in usual.routines:
                    is_exported = x.name.symbol in host.symbols.exported
                    if not is_exported or "=" in x.order or x.name.op in ("invert", "sqrt"):
                        continue
                    if x.limbs.base != usual_limbs(s.p) or x.limbs.stride > x.limbs.base.extent:
                        raise SystemExit(f"{x.label} does not take whole 64-bit words")
                    records = {
                        "random": x.pack(at_random(x)),
                        "plain": x.pack(from_vectors(x, s, plain)),
                        "stored": x.pack(from_vectors(x, s, stored)),
                        "library": self._draw(x, "", usual.cases),
                        "further": self._draw(x, "further", further.cases),
                    }
                    suites.append({k: Cases(self._loop, patcher, x, r) for k, r in records.items()})
        return suites

    def score(self, s: ParameterSet, path: Path) -> Counter[str]:
        patcher, counts = Patcher(path), Counter[str]()
        suites = self.suites(s, path, patcher)
        for site in patcher.sites:
            with patcher.trapped(site):
                reaching = [suite for suite in suites if suite["random"].catch()]
            if not reaching:
                continue
            with patcher.mutated(site, None):
                if any(suite["stored"].catch() for suite in reaching):
                    raise SystemExit(f"the patch itself is wrong at {patcher.instructions[site]}")
            for change in patcher.changes(site):
                with patcher.mutated(site, change):
                    counts.update(["mutants", *verdicts(reaching)])
        return counts


def verdicts(suites: Sequence[dict[str, Cases]]) -> list[str]:
    """Return the counts to which the present mutant adds."""
    often = RANDOM_CASES // 100
    if any(len([*islice(suite["random"].failures(), often)]) == often for suite in suites):
        return []
    caught = [kind for kind in SCORED if any(suite[kind].catch() for suite in suites)]
    others = (suite[kind] for kind in ("random", "further") for suite in suites)
    return ["subtle", *caught, *["shown"] * (bool(caught) or any(x.catch() for x in others))]


def row(name: str, counts: Counter[str]) -> tuple[object, ...]:
    scores = (
        f"{counts[kind]} ({100 * counts[kind] // (counts['shown'] or 1)}%)" for kind in SCORED
    )
    return name, counts["mutants"], counts["subtle"], counts["shown"], *scores


def main(*arguments: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scorer, pairs = Scorer(Path(folder)), (x.split("=", 1) for x in arguments)
        scores = {Path(path).stem: scorer.score(lookup(name), Path(path)) for name, path in pairs}
    rows = [row(*item) for item in [*scores.items(), ("all", sum(scores.values(), Counter()))]]
    columns = "code", "mutants", "subtle", "shown by some input", *SCORED.values()
    print(Table("Lost carries that are caught", columns, rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
