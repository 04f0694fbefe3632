"""A whole CSIDH action on the counting field: what it cost, and which steps it took in order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import prod
from typing import Any, NamedTuple, cast

from isokat.backends.line import prime_line
from isokat.base.errors import InputError, brief
from isokat.base.integers import as_integer
from isokat.base.randomness import Seed
from isokat.base.tables import Table, Tabular
from isokat.curves import class_action
from isokat.curves.elligator import elligator
from isokat.curves.formula import BUILT_IN, Formula
from isokat.curves.xline import Curve, XPoint, montgomery_curve, x_point, y_squared
from isokat.fields.counting import Cost, Tally, unwrap
from isokat.fields.finite import prime_field
from isokat.fields.ring import Element
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import AnySchedule, BatchSchedule
from isokat.protocols.csidh.algorithms import ALGORITHMS, ConstantTime
from isokat.protocols.csidh.backend import STEPS
from isokat.protocols.csidh.backend_constant_time import toss
from isokat.protocols.csidh.keys import Exponents
from isokat.protocols.csidh.scheme import CSIDH, walk_stream

Failure = tuple[int, int]
"""(round, l): in that round, counted from 0, the kernel point for l was infinity.

For ctidh it is (round, batch), both counted from 0, and the coin can be the reason.
"""

_PARTS = ("outer", "inner", "isogeny")


@dataclass(frozen=True, repr=False)
class ActionCost(Tabular):
    """The three parts of Onuki et al., section 2.3, and the `rest`, which is sampling points."""

    outer: Cost
    inner: Cost
    isogenies: Cost
    rest: Cost = Cost()

    @property
    def total(self) -> Cost:
        """The sum of all four."""
        return self.outer + self.inner + self.isogenies + self.rest

    def tables(self) -> Sequence[Table]:
        parts = {name: cost for name, cost in vars(self).items() if cost != Cost()}
        rows = [(name, *vars(c).values()) for name, c in (parts | {"total": self.total}).items()]
        return [Table("", ("part", *vars(Cost())), rows)]


class CountedStep(NamedTuple):
    """An "outer" or "inner" multiplication by `size`, or an "isogeny" of that degree.

    For ctidh, the size of a multiplication is its chain's padded length, and that of an isogeny
    the batch's largest prime. A "point" is sampled and multiplied by the cofactor `size`.
    """

    round: int
    kind: str
    size: int
    cost: Cost


@dataclass(frozen=True, repr=False)
class CountedAction(Tabular):
    """The image curve A of one action, its cost, its steps, and its failed kernel points."""

    A: int
    cost: ActionCost
    trace: tuple[CountedStep, ...]
    failures: tuple[Failure, ...]

    def tables(self) -> Sequence[Table]:
        [table] = self.cost.tables()
        title = f"steps: {len(self.trace)}, failed kernel points: {len(self.failures)}"
        return [Table(title, table.headings, table.rows)]


class _Recorder:
    """Lists a walk's steps, and supplies its points. A step costs all since the last note."""

    def __init__(
        self, parameters: CsidhParameters, seed: Seed, imposed: frozenset[Failure] | None
    ) -> None:
        self.p, self.primes, self.imposed = parameters.p, parameters.primes, imposed
        self.field, self.line = prime_field(self.p), prime_line(self.p, "native")
        self.stream, self.tally, self.round = walk_stream(seed), Tally(), -1
        self.noted = Cost()
        self.trace: list[CountedStep] = []
        self.failures: list[Failure] = []

    def note(self, name: str, value: Any) -> None:
        before, self.noted = self.noted, self.tally.total
        if name in ("point", *_PARTS):
            self.trace.append(CountedStep(self.round, name, value, self.noted - before))
        elif name == "failed":
            self.failures.append((self.round, value))
        elif name == "round":  # CTIDH says so; the other walks begin a round by sampling
            self.round += 1

    def cost(self) -> ActionCost:
        outer, inner, isogenies = (
            sum((step.cost for step in self.trace if step.kind == kind), Cost()) for kind in _PARTS
        )
        return ActionCost(outer, inner, isogenies, self.tally.total - outer - inner - isogenies)

    def one_point(self, curve: Curve) -> XPoint[Element]:
        self.round += 1
        if self.imposed is not None:
            return self._imposed_point(curve, 2 * self.stream.below(2) - 1, self._failing())
        return self._point(self.stream.below(self.p))

    def two_points(self, curve: Curve) -> tuple[XPoint[Element], XPoint[Element]]:
        self.round += 1
        points, failing = self._elligator(curve), self._failing()
        self.note("points", points)
        if self.imposed is not None:
            return self._imposed_point(curve, 1, failing), self._imposed_point(curve, -1, failing)
        return points

    def point_of_sign(self, curve: Curve, sign: int) -> XPoint[Element]:
        """Under imposed failures CTIDH's points lack no torsion, and its coin alone decides."""
        points = self._elligator(curve)
        return points[sign < 0] if self.imposed is None else self._imposed_point(curve, sign, ())

    def coin(self, firsts: Sequence[int], ell: int, lo: int) -> bool:
        if self.imposed is None:
            return toss(self.stream, ell, lo)
        return (self.round, firsts.index(lo)) not in self.imposed

    def _elligator(self, curve: Curve) -> tuple[XPoint[Element], XPoint[Element]]:
        return elligator(curve, self.tally.wrap(self.field(self.stream.between(2, self.p - 2))))

    def _failing(self) -> list[int]:
        return [ell for ell in self.primes if (self.round, ell) in (self.imposed or ())]

    def _point(self, x: int | None) -> XPoint[Element]:
        point: XPoint[Element] = self.tally.wrap(x_point(self.field, x))
        return point

    def _imposed_point(self, curve: Curve, sign: int, failing: Sequence[int]) -> XPoint[Element]:
        """Search, uncounted, for a point that lacks just the torsion that is to fail this round."""
        p, A = self.p, int(unwrap(curve).affine())
        while True:
            x = self.stream.below(p)
            if self.line.is_square(-sign * y_squared(x, A) % p):  # -1 is a non-square
                continue
            torsion = self.line.ladder(A, (p + 1) // prod(self.primes), x)
            if self._has_order(A, torsion, self.primes):
                return self._point(self.line.ladder(A, prod(failing), x))

    def _has_order(self, A: int, x: int | None, primes: Sequence[int]) -> bool:
        """Tell whether an order that divides the product of the primes is all of it."""
        if x is None or len(primes) == 1:
            return x is not None
        low, high = primes[: len(primes) // 2], primes[len(primes) // 2 :]
        return all(
            self._has_order(A, self.line.ladder(A, prod(cleared), x), kept)
            for kept, cleared in ((low, high), (high, low))
        )


def count_action(
    csidh: CSIDH,
    exponents: Any,
    *,
    curve: Any = None,
    seed: Seed = "",
    failures: Iterable[Failure] | None = None,
    formula: Formula | None = None,
) -> CountedAction:
    """Run the reference code of the scheme's algorithm on the counting field.

    The walk starts at `curve`, by default the set's start, and takes the points that
    `csidh.action` takes for that `seed`. With `failures`, such as another run's, the points are
    replaced by ones that make just those kernel points fail; for ctidh they are pairs (round,
    batch), and replace the coin. A scheme without an algorithm is counted as meyer-reith.
    Validation, Heo's square root and the final inversion are not counted. A `formula` takes the
    place of the built-in one, and is refused at its first wrong value.

    >>> csidh = CSIDH("csidh-toy", algorithm="onuki")
    >>> first = count_action(csidh, [2, -1, 0])
    >>> second = count_action(csidh, [0, 0, 0], failures=first.failures)
    >>> first.trace == second.trace and first.cost == second.cost
    True
    """
    if not isinstance(csidh, CSIDH):
        raise InputError(f"count_action takes a CSIDH object first, not {brief(csidh)}")
    if not isinstance(formula, Formula | None):
        raise InputError(f"formula must be a Formula, not {brief(formula)}")
    key = csidh.read_secret(exponents)
    A = csidh.require_valid(csidh.parameters.start if curve is None else curve)
    imposed = None if failures is None else _read_failures(failures)
    recorder = _Recorder(csidh.parameters, seed, imposed)
    image = _walk(csidh, A, key, recorder, formula or BUILT_IN)
    if imposed and (unmet := imposed.difference(recorder.failures)):
        number, ell = map(brief, min(unmet))
        tried = f"batch {ell}" if csidh.algorithm == "ctidh" else f"the prime {ell}"
        raise InputError(f"round {number} does not try {tried}, so it cannot fail there")
    return CountedAction(
        int(unwrap(image).affine()),
        recorder.cost(),
        tuple(recorder.trace),
        tuple(recorder.failures),
    )


def _read_failures(failures: Any) -> frozenset[Failure]:
    try:
        pairs = [(number, ell) for number, ell in failures]
    except (TypeError, ValueError):
        raise InputError(f"failures lists pairs (round, prime), not {brief(failures)}") from None
    return frozenset((as_integer(n, "a round"), as_integer(ell, "a prime")) for n, ell in pairs)


def _walk(csidh: CSIDH, A: int, key: Exponents, recorder: _Recorder, formula: Formula) -> Curve:
    p, primes, schedule = csidh.parameters.p, csidh.parameters.primes, csidh.schedule
    curve = recorder.tally.wrap(montgomery_curve(recorder.field, A))
    method = ALGORITHMS[csidh.algorithm or "meyer-reith"]
    if isinstance(method, ConstantTime):
        randomness: dict[str, Any] = {"sample": recorder.two_points}
        if isinstance(schedule, BatchSchedule):
            firsts = [batch.primes[0] for batch in schedule.batches(primes)]
            randomness = {"sample": recorder.point_of_sign, "coin": partial(recorder.coin, firsts)}
        return method.walk(
            curve,
            dict(zip(primes, key, strict=True)),
            p=p,
            **cast(AnySchedule, schedule).arguments(primes),
            **randomness,
            note=recorder.note,
            formula=formula,
        )
    step = method.step
    T = x_point(recorder.field, csidh.two_torsion(A)) if step == "two-torsion" else None
    return class_action.act(
        class_action.Position(curve, T and recorder.tally.wrap(T)),
        key,
        p=p,
        primes=primes,
        step=STEPS[step],
        sample=recorder.one_point,
        note=recorder.note,
        formula=formula,
    ).curve
