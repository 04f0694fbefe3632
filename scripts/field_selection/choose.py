"""Select the field cases of the named sets' primes, or of all, into sage/kat/field/selected.json.

Candidates run through the models of models.c. An event counts if hardly any random operands cause
it. The case of the greatest total weight is taken, and the weights of its events are quartered.

A released case never changes, so run this for a new prime only, and then `make vectors`.
"""

import ctypes
import heapq
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from isokat.kat.field import selected
from isokat.kat.field.recipe import Components, Storage, candidate, is_mersenne
from isokat.parameters import ParameterSet, built_in_sets, lookup

HERE = Path(__file__).resolve().parent
RECORD = HERE.parents[1] / "sage" / "kat" / "field" / selected.FILE

SUM, DIFFERENCE, BY_ROWS, BY_COLUMNS, SQUARE = range(5)
RANDOM_OPERANDS, RARE = 1000, 1
FULL_WEIGHT = 4**15

Job = tuple[int, int, Sequence[int]]
"""A model, its word's width, and one or two pairs of plain operands."""


def compiled_models(folder: Path) -> ctypes.CDLL:
    library = folder / "models.so"
    subprocess.run(["cc", "-O3", "-shared", "-fPIC", "-o", library, HERE / "models.c"], check=True)
    return ctypes.CDLL(str(library))


def jobs(op: str, operands: Sequence[Components]) -> Iterator[Job]:
    """Yield what the usual formulas compute for an operation."""
    a, b = operands[0], operands[-1]
    if op in ("add", "sub"):
        kind = SUM if op == "add" else DIFFERENCE
        yield from ((kind, width, pair) for width in (64, 32) for pair in zip(a, b, strict=True))
        return
    if len(a) == 1:
        products = rows = [(*a, *b)]
    elif op == "square":
        products = rows = [(a[0] + a[1], a[0] - a[1]), (2 * a[0], a[1])]
    else:
        products = [(a[0], b[0]), (a[1], b[1])]
        rows = [(a[0], b[0], a[1], -b[1]), (a[0], b[1], a[1], b[0])]
    yield from ((kind, 64, a) for kind in (SUM, DIFFERENCE) if len(a) == 2)
    yield from ((BY_ROWS, 64, terms) for terms in rows)
    kind = SQUARE if op == "square" and len(a) == 1 else BY_COLUMNS
    yield from ((kind, width, pair) for width in (64, 32) for pair in products)


class Events:
    """The rare events of one operation, numbered from 0, and their first `weights`."""

    def __init__(self, models: ctypes.CDLL, p: int, op: str, degree: int) -> None:
        self._models, self._p, self._op = models, p, op
        self._forms = {width: self._form(Storage.usual(p, width)) for width in (64, 32)}
        room = 1000 * (p.bit_length() // 64 + 3) ** 2
        self._found, every = np.zeros(room, np.int32), np.ones(room, np.uint8)
        self._found_at = ctypes.c_void_p(self._found.ctypes.data)
        random, widths = Random(0), [job[1] for job in jobs(op, [(0,) * degree])]
        counts = np.zeros((len(widths), room), np.int16)
        for _ in range(RANDOM_OPERANDS):
            a, b = ([random.getrandbits(p.bit_length() + 32) % p for _ in "xy"] for _ in "ab")
            operands = [a[:degree]] if op == "square" else [a[:degree], b[:degree]]
            for row, job in zip(counts, jobs(op, operands), strict=True):
                row[self._run(job, every.ctypes.data)] += 1
        self._is_rare = (counts <= RARE).astype(np.uint8)
        self._rows = [(room * k, row.ctypes.data) for k, row in enumerate(self._is_rare)]
        self.weights = np.repeat([FULL_WEIGHT // (1 if w == 64 else 4) for w in widths], room)

    def _form(self, storage: Storage) -> tuple[Storage, int, bytes]:
        p, W, size = self._p, 2**storage.width, storage.width * storage.words // 8
        constants = p, p if (p + 1) % W else p + 1, pow(-p, -1, W)
        return storage, size, b"".join(x.to_bytes(size, "little") for x in constants)

    def _run(self, job: Job, is_listed: int) -> np.ndarray:
        kind, width, values = job
        storage, size, numbers = self._forms[width]
        for x in values:
            numbers += ((x << storage.shift) % self._p).to_bytes(size, "little")
        shape = kind, width, storage.words, len(values) // 2
        count = self._models.events(*shape, numbers, ctypes.c_void_p(is_listed), self._found_at)
        return self._found[:count]

    def of(self, operands: Sequence[Components]) -> np.ndarray:
        pairs = zip(jobs(self._op, operands), self._rows, strict=True)
        return np.concatenate([self._run(job, is_rare) + first for job, (first, is_rare) in pairs])


def choose(models: ctypes.CDLL, p: int, op: str, degree: int, count: int) -> list[int]:
    """Return the indices of `count` candidates. A large prime has fewer to choose from."""
    if is_mersenne(p):  # whose programs the models do not describe
        return list(range(count))
    events, bits = Events(models, p, op, degree), p.bit_length()
    candidates = range(count * (40 if bits <= 520 else 20 if bits <= 770 else 10))
    caused = [events.of(candidate(p, op, degree, index)[1]) for index in candidates]
    weights, chosen = events.weights, []
    queue = sorted((-int(weights[own].sum()), index) for index, own in enumerate(caused))
    while len(chosen) < count:
        _, index = heapq.heappop(queue)
        entry = -int(weights[caused[index]].sum()), index
        if entry > queue[0]:  # its weight has fallen since it was last added up
            heapq.heappush(queue, entry)
        else:
            chosen.append(index)
            weights[caused[index]] //= 4
    return sorted(chosen)


def entry_for(models: ctypes.CDLL, parameters: ParameterSet) -> dict[str, object]:
    p, degree = parameters.p, selected.degree_of(parameters)
    entry: dict[str, object] = {"degree": degree}
    for name, count in selected.quotas(p, degree).items():
        layer, _, op = name.partition("_")
        indices = choose(models, p, op, 1 if layer == "base" else degree, count)
        entry[name] = " ".join(map(str, indices))
    return entry


def main(*names: str) -> None:
    homes = {}
    for parameters in built_in_sets():
        degree = selected.degree_of(parameters)
        if degree == 2 or (degree and selected.quotas(parameters.p, degree)):
            homes.setdefault((parameters.p, degree), parameters)
    record, primes = json.loads(RECORD.read_text()), {lookup(name).p for name in names}
    with tempfile.TemporaryDirectory() as folder:
        models = compiled_models(Path(folder))
        for home in homes.values():
            if home.p in primes or not names:
                record[home.name] = entry_for(models, home)
                RECORD.write_text(json.dumps(record, indent=1, sort_keys=True) + "\n")
                print(home.name, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
