"""Chains of (2,2)-isogenies over F_p(i) on either backend."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from isokat.backends import choose
from isokat.backends.elements import element_field
from isokat.backends.sidh import load_columns
from isokat.base.errors import RefusedError, outcome
from isokat.curves.strategy import optimal_strategy
from isokat.curves.theta import chain, step
from isokat.curves.theta.chain import SplitChain
from isokat.curves.theta.errors import GluingError, KernelError, StepError
from isokat.curves.theta.structure import reciprocal
from isokat.curves.xline import montgomery_curve, x_point
from isokat.fields.encoding import Pair
from isokat.native import core

T = TypeVar("T")
ThetaValues = Sequence[Pair]


class Product(NamedTuple):
    """Two curves, the x of T1 and of T2 on each, and points of the first to push."""

    A1: Pair
    A2: Pair
    T1: Sequence[Pair]
    T2: Sequence[Pair]
    points: Sequence[Pair] = ()


class ReferenceChains:
    """The chains of `isokat.curves.theta`. `field` has the elements of the results."""

    def __init__(self, p: int) -> None:
        self.field = element_field(p, 2, "reference")

    def _chain(self, product: Product, e: int) -> SplitChain:
        F, element = self.field.field, self.field.element
        curves = [montgomery_curve(F, element(A)) for A in product[:2]]
        T1, T2, points = ([x_point(F, element(x)) for x in xs] for xs in product[2:])
        return chain.split_chain(curves, T1, T2, e, points)

    def chains(self, products: Sequence[Product], e: int) -> list[SplitChain | RefusedError]:
        """Run `split_chain` on each. All have the same number of points."""
        return [outcome(self._chain, product, e) for product in products]

    def step(
        self, K1: ThetaValues, K2: ThetaValues, points: Sequence[ThetaValues]
    ) -> list[ThetaValues]:
        """Return Delta and the images, in any scale, for a step that is not the last."""
        first, second, *rest = ([*map(self.field.element, v)] for v in (K1, K2, *points))
        Delta = chain.next_dual_null(first, second, is_last=False)
        vectors = Delta, *(step.image(P, reciprocal(Delta)) for P in rest)
        return [[*map(self.field.value, v)] for v in vectors]


class NativeChains:
    """The same in the native lanes. The splitting is the readable one, on plain elements."""

    def __init__(self, p: int) -> None:
        self.p, self.single, self.field = p, core.ThetaLoops(p), element_field(p, 2, "native")

    @cached_property
    def _wide(self) -> core.ThetaLoops:
        return core.ThetaLoops(self.p, batch=True)

    def batches(self, items: Sequence[T]) -> Iterator[tuple[core.ThetaLoops, Sequence[T]]]:
        """Split items, in order, into batches that fit the lanes of the loops beside them."""
        loops = self._wide if len(items) > 1 else self.single
        return ((loops, items[k : k + loops.lanes]) for k in range(0, len(items), loops.lanes))

    def in_lanes(
        self,
        loops: core.ThetaLoops,
        curves: Sequence[Sequence[Pair]],
        kernel: Sequence[Any],
        e: int,
        points: Sequence[Any] = (),
    ) -> list[SplitChain | RefusedError]:
        """Return the chain of each lane, given the two curves' coefficients and loaded points."""
        splits = optimal_strategy(e - 1, multiply=2, evaluate=1).splits
        rows, masks = loops.theta_chain(curves[0], curves[1], kernel, splits, points)
        errors = KernelError, GluingError, StepError
        results: list[SplitChain | RefusedError] = []
        for lane, row in enumerate(rows[: len(curves[0])]):
            failed = [error for error, mask in zip(errors, masks, strict=True) if mask >> lane & 1]
            Delta, *images = _fours([*map(self.field.element, row)])
            results.append(failed[0]() if failed else outcome(chain.split, Delta, images))
        return results

    def chains(self, products: Sequence[Product], e: int) -> list[SplitChain | RefusedError]:
        results = []
        for loops, batch in self.batches(products):
            loaded = load_columns(loops, [(*x.T1, *x.T2, *x.points) for x in batch])
            curves = [x.A1 for x in batch], [x.A2 for x in batch]
            results += self.in_lanes(loops, curves, loaded[:4], e, loaded[4:])
        return results

    def step(
        self, K1: ThetaValues, K2: ThetaValues, points: Sequence[ThetaValues]
    ) -> list[ThetaValues]:
        if (flat := self.single.step([x for v in (K1, K2, *points) for x in v])) is None:
            raise StepError
        return _fours(flat)


def _fours(flat: Sequence[T]) -> list[Sequence[T]]:
    return [flat[k : k + 4] for k in range(0, len(flat), 4)]


def chains_for(p: int, backend: str) -> ReferenceChains | NativeChains:
    """Return the chains over F_p(i)."""
    return choose(backend, native=NativeChains, reference=ReferenceChains)(p)
