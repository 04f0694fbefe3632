"""Independent items, such as a signature's rounds, in lanes and threads, inverted together."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import accumulate, islice
from typing import TypeVar

import gmpy2

from isokat.backends import choose
from isokat.backends.sidh_loops import Fractions, SidhLoops
from isokat.base.garbage import collected_on_this_thread
from isokat.base.integers import as_between
from isokat.base.progress import Progress, silent
from isokat.fields.encoding import Pair
from isokat.fields.finite import prime_field
from isokat.fields.inversion import invert_all
from isokat.native import core

MAX_JOBS = 1024

Fraction = tuple[Pair, Pair]
"""A numerator and a denominator in F_p^2, such as a point (X : Z)."""

T = TypeVar("T")
Result = TypeVar("Result")


class ReferenceDivider:
    """Gorrie's batched partial inversion. `lanes` items fill one call of any loop over F_p^2."""

    lanes = 1

    def __init__(self, p: int) -> None:
        self.field = prime_field(p)

    def quotients(self, fractions: Sequence[Fraction]) -> list[Pair | None]:
        """Divide with one inversion in F_p a lane. A zero denominator gives None."""
        F = self.field
        inverses = invert_all([(F(z0), F(z1)) for _, (z0, z1) in fractions]).values
        return [
            (int(x0 * w[0] - x1 * w[1]), int(x0 * w[1] + x1 * w[0])) if w else None
            for ((x0, x1), _), w in zip(fractions, inverses, strict=True)
        ]


class NativeDivider:
    """The same in the native lanes. For a few fractions, Euclid's algorithm inverts quicker."""

    _FEW = 16

    def __init__(self, p: int) -> None:
        self._p, self._lanes = gmpy2.mpz(p), core.Divider(p)
        self.lanes = self._lanes.lanes

    def quotients(self, fractions: Sequence[Fraction]) -> list[Pair | None]:
        if len(fractions) > self._FEW:
            return self._lanes.quotients(fractions)
        p, parts = self._p, [[*map(gmpy2.mpz, (*X, *Z))] for X, Z in fractions]
        norms = [(c * c + d * d) % p for _, _, c, d in parts]
        products = list(accumulate(norms, lambda x, n: x * (n or 1) % p, initial=gmpy2.mpz(1)))
        inverse = gmpy2.invert(products.pop(), p)
        results: list[Pair | None] = [None] * len(parts)
        for k in reversed(range(len(parts))):
            if norms[k]:
                (a, b, c, d), scale = parts[k], inverse * products[k] % p
                results[k] = int((a * c + b * d) * scale % p), int((b * c - a * d) * scale % p)
                inverse = inverse * norms[k] % p
        return results


def fraction_rows(
    loops: SidhLoops, fractions: Sequence[Fractions], lanes: int
) -> list[Sequence[Fraction]]:
    """Return the fractions of each of the first lanes, undivided."""
    return list(islice(zip(*map(loops.projective, fractions), strict=True), lanes))


class Batch:
    """How one call's work is run. No result depends on `jobs` or `batched`.

    `jobs` threads share the native loops; the reference stays on the calling thread, as Sage must.
    Without `batched`, every element has an inversion of its own. Progress counts items, out of
    `total` or as many more as the work turns out to have.
    """

    def __init__(
        self,
        p: int,
        backend: str,
        *,
        jobs: int = 1,
        batched: bool = True,
        progress: Progress = silent,
        total: int = 0,
    ) -> None:
        jobs = as_between(jobs, "jobs", 1, MAX_JOBS)
        self._threads = choose(backend, native=jobs, reference=1)
        native = NativeDivider if batched else core.Divider
        self._divider = choose(backend, native=native, reference=ReferenceDivider)(p)
        self._batched, self._progress = batched, progress
        self._done, self._total = 0, total

    @property
    def lanes(self) -> int:
        """How many items `map` gives to a loop at once."""
        return self._divider.lanes

    @contextmanager
    def _in_lanes(
        self, loop: Callable[[Sequence[T]], list[Result]], items: Sequence[T]
    ) -> Iterator[Iterator[list[Result]]]:
        lanes = self.lanes
        groups = [items[start : start + lanes] for start in range(0, len(items), lanes)]
        if self._threads == 1 or len(groups) < 2:
            yield map(loop, groups)
            return
        with collected_on_this_thread():
            pool = ThreadPoolExecutor(self._threads)
            try:
                yield pool.map(loop, groups)
            finally:
                pool.shutdown(cancel_futures=True)

    def map(self, loop: Callable[[Sequence[T]], list[Result]], items: Sequence[T]) -> list[Result]:
        """Return a result for each item, from a loop that takes one item a lane."""
        self._total = max(self._total, self._done + len(items))
        results: list[Result] = []
        with self._in_lanes(loop, items) as groups:
            for group in groups:
                results += group
                self._done += len(group)
                self._progress(self._done, self._total)
        return results

    def quotients(self, rows: Sequence[Sequence[Fraction]]) -> list[list[Pair | None]]:
        """Divide the fractions of all rows together. A zero denominator gives None in its place."""
        fractions = [fraction for row in rows for fraction in row]
        if self._batched:
            values = iter(self._divider.quotients(fractions))
        else:
            with self._in_lanes(self._divider.quotients, fractions) as groups:
                values = iter([value for group in groups for value in group])
        return [[next(values) for _ in row] for row in rows]
