"""Isogenies of prime-power degree over F_p(i), many at a time, on either backend."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from isokat.backends import choose
from isokat.backends.sidh_loops import Curves, Fractions, ReferenceSidhLoops, SidhLoops
from isokat.curves.sidh import Planner
from isokat.curves.strategy import Strategy, optimal_strategy
from isokat.fields.encoding import Pair
from isokat.native import core

T = TypeVar("T")


class Combination(NamedTuple):
    """The point P + [n]Q, for n >= 0 and a basis x(P), x(Q), x(P - Q)."""

    basis: Sequence[Pair]
    n: int


class Walk(NamedTuple):
    """A curve, its kernel's generator as an x or a `Combination`, and points to push."""

    A: Pair
    kernel: Pair | Combination
    points: Sequence[Pair | None] = ()


class Image(NamedTuple):
    """The end of a walk. Each value is a pair or None, or on request (numerator, denominator)."""

    A: Any
    j: Any
    points: list[Any]


def step_prices(degree: int) -> tuple[int, int]:
    """Return the F_p products of a multiplication by the degree and of an evaluation.

    They follow the formulas' documented costs, with M = 3 and S = 2.
    """
    ladder = 32 * degree.bit_length() - 16
    multiply = {2: 16, 3: 31, 4: 32, 5: 48}.get(degree, ladder)
    return multiply, {2: 12, 4: 22}.get(degree, 12 * (degree // 2) + 4)


def best_strategy(
    loops: SidhLoops, degree: int, steps: int, pushed: int, jobs: int = 1
) -> Strategy:
    """Return the quickest strategy for these loops. Packed ones push four points at once."""
    multiply, evaluate = step_prices(degree)
    if not loops.packed:
        return optimal_strategy(steps, multiply, evaluate, jobs, pushed)
    return optimal_strategy(steps, multiply / 2 if degree <= 4 else multiply, evaluate, 4, pushed)


class Isogenies:
    """Quotients over one field. `jobs` native threads share the work of each.

    `planner` replaces `best_strategy`. Without `packed`, a single value takes a single lane.
    """

    def __init__(
        self,
        p: int,
        backend: str,
        *,
        jobs: int = 1,
        planner: Planner | None = None,
        packed: bool = True,
    ) -> None:
        native = partial(core.SidhLoops, packed=packed)
        self.p, self.backend, self.jobs, self._planner = p, backend, jobs, planner
        self.single = choose(backend, native=native, reference=ReferenceSidhLoops)(p)

    @cached_property
    def _widths(self) -> list[SidhLoops]:
        if self.backend != "native":
            return [self.single]
        return [core.SidhLoops(self.p, batch=True, four=four) for four in (True, False)]

    def planner(self, loops: SidhLoops) -> Planner:
        """Return what chooses the strategies of these loops."""
        return self._planner or partial(best_strategy, loops, jobs=self.jobs)

    def loops_for(self, count: int) -> SidhLoops:
        """Return the loops that are quickest for that many values."""
        if count == 1:
            return self.single
        return next((loops for loops in self._widths if count <= loops.lanes), self._widths[-1])

    def batches(self, items: Sequence[T]) -> Iterator[tuple[SidhLoops, Sequence[T]]]:
        """Split items, in order, into batches that fit the lanes of the loops beside them."""
        start = 0
        while start < len(items):
            loops = self.loops_for(len(items) - start)
            yield loops, items[start : start + loops.lanes]
            start += loops.lanes

    def quotient(
        self,
        loops: SidhLoops,
        curve: Curves,
        K: Fractions,
        ell: int,
        e: int,
        points: Sequence[Fractions] = (),
    ) -> tuple[Curves, list[Fractions], int]:
        """Divide by K, of order l^e; return the curve, the images and a mask of refused lanes.

        Powers of 2 go by 4-isogenies. For an odd e one 2-isogeny comes first, or second if K lies
        over (0, 0). A lane is refused if its curve is singular, if K has another order, or if K is
        (0, 0) itself.
        """
        if ell != 2 or e % 2 == 0:
            degree, steps = (4, e // 2) if ell == 2 else (ell, e)
            splits = self.planner(loops)(degree, steps, len(points)).splits
            return loops.chain(curve, K, degree, splits, points, self.jobs)
        if e == 1:
            return loops.chain(curve, K, 2, (), points)
        image, images, irregular = _first_step(loops, curve, [K, *points], 2, e)
        image, images, refused = self.quotient(loops, image, images[0], 2, e - 1, images[1:])
        if not irregular:
            return image, images, refused
        curve, others, failed = _first_step(loops, curve, [K, *points], 4, e)
        curve, others, more = _first_step(loops, curve, others, 2, e - 2)
        failed, others, K = failed | more, others[1:], others[0]
        if e > 3:
            curve, others, more = self.quotient(loops, curve, K, 2, e - 3, others)
        return (
            loops.choose(image, curve, irregular),
            [loops.choose(P, R, irregular) for P, R in zip(images, others, strict=True)],
            refused & ~irregular | (failed | more) & irregular,
        )

    def walks(
        self, walks: Sequence[Walk], ell: int, e: int, *, projective: bool = False
    ) -> list[Image | None]:
        """Return the end of each walk of degree l^e, or None where `quotient` refuses it.

        All have the same kind of kernel and the same number of points.

        >>> Isogenies(419, "native").walks([Walk((0, 0), (178, 0), [(1, 0)])], 3, 1)
        [Image(A=(158, 0), j=(356, 0), points=[(1, 0)])]
        """
        images: list[Image | None] = []
        for loops, batch in self.batches(walks):
            curve = loops.curves([walk.A for walk in batch])
            K = _generators(loops, curve, [walk.kernel for walk in batch])
            points = load_columns(loops, [walk.points for walk in batch])
            curve, points, refused = self.quotient(loops, curve, K, ell, e, points)
            fractions = [loops.coefficient(curve), loops.j_invariant(curve), *points]
            columns = map(loops.projective, fractions) if projective else loops.affine(fractions)
            for lane, (_, A, j, *xs) in enumerate(zip(batch, *columns, strict=False)):
                images.append(None if refused >> lane & 1 else Image(A, j, xs))
        return images


def load_columns(loops: SidhLoops, rows: Sequence[Sequence[Pair | None]]) -> list[Fractions]:
    """Load the first x of every row, one row a lane, then the second, and so on."""
    return [loops.points(column) for column in zip(*rows, strict=True)]


def _first_step(
    loops: SidhLoops, curve: Curves, points: Sequence[Fractions], degree: int, e: int
) -> tuple[Curves, list[Fractions], int]:
    """Take a step of degree 2 or 4 along the first point, of order 2^e, and push all the points."""
    T = loops.multiply(curve, points[0], 2, e - degree // 2)
    return loops.chain(curve, T, degree, (), points)


def _generators(loops: SidhLoops, curve: Curves, kernels: Sequence[Any]) -> Fractions:
    if not isinstance(kernels[0], Combination):
        return loops.points(kernels)
    basis = loops.basis(curve, *load_columns(loops, [kernel.basis for kernel in kernels]))
    return loops.combine([(basis, [kernel.n for kernel in kernels], 1, 0)])[0]
