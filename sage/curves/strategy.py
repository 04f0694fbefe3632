"""Strategies for a chain of n isogenies of one degree s, and what they cost on k cores.

De Feo, Jao and Plut's trees, with the parallel evaluations of the eSIDH slides. A point of order
s^n is kept, and multiplied b times by s. The multiple spans the first n - b steps, through which
the kept point is pushed; that then spans the last b. A strategy lists each b as it is needed.

See De Feo, Jao and Plut, "Towards quantum-resistant cryptosystems from supersingular elliptic curve
isogenies" (IACR ePrint 2011/506). Cervantes-Vazquez, Ochoa-Jimenez and Rodriguez-Henriquez,
"Parallel strategies for SIDH: Towards computing SIDH twice as fast" (IACR ePrint 2020/383).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from operator import add
from typing import Any, NamedTuple

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.integers import as_between, as_integer

__all__ = ["Strategy", "evaluation_strategy", "multiplication_strategy", "optimal_strategy"]

MAX_STEPS = 4096
MAX_SEARCH = 2**28
"""The limit on steps^2 * cores in `optimal_strategy`."""


class Step(NamedTuple):
    """The multiplications that lead to one isogeny, and the kept points that it must push."""

    splits: tuple[int, ...]
    kept: int


@dataclass(frozen=True)
class Strategy:
    """A way through `len(splits) + 1` steps. All give the same curve, at different costs.

    >>> strategy = Strategy((2, 1, 1))
    >>> strategy.steps, strategy.multiplications, strategy.evaluations
    (4, 4, 4)
    >>> strategy.cost(multiply=3, evaluate=2), strategy.cost(multiply=3, evaluate=2, cores=2)
    (20, 18)
    """

    splits: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "splits", tuple(as_integer(b, "a split") for b in self.splits))
        _count(self.steps, "steps", 1)
        for _ in self:
            pass

    def __iter__(self) -> Iterator[Step]:
        splits, heights = iter(self.splits), [self.steps]
        while heights:
            taken = []
            while heights[-1] > 1:
                b = next(splits)
                if not 0 < b < heights[-1]:
                    raise InputError(f"not a strategy: it splits {heights[-1]} steps at {brief(b)}")
                heights[-1:] = b, heights[-1] - b
                taken.append(b)
            heights.pop()
            yield Step(tuple(taken), len(heights))

    @property
    def steps(self) -> int:
        """The number of isogenies."""
        return len(self.splits) + 1

    @property
    def multiplications(self) -> int:
        """The number of multiplications by s."""
        return sum(self.splits)

    @property
    def evaluations(self) -> int:
        """The number of evaluations at kept points."""
        return sum(step.kept for step in self)

    def cost(self, multiply: float, evaluate: float, cores: int = 1, pushed: int = 0) -> float:
        """Return the time, given that of one multiplication by s and of one evaluation.

        m evaluations of an isogeny take ceil(m / cores) rounds. `pushed` further points go through
        every step. The image curves cost the same in every strategy, and are left out.
        """
        cores, pushed = _count(cores, "cores", 1), _count(pushed, "pushed", 0)
        rounds = sum(_rounds(step.kept + pushed, cores) for step in self)
        return self.multiplications * multiply + rounds * evaluate


def _rounds(evaluations: int, cores: int) -> int:
    return -(-evaluations // cores)


def _count(value: Any, name: str, least: int) -> int:
    return as_between(value, name, least, MAX_STEPS, LimitError)


def multiplication_strategy(steps: int) -> Strategy:
    """Keep the generator alone: n (n - 1) / 2 multiplications and n - 1 evaluations."""
    return Strategy(tuple(range(_count(steps, "steps", 1) - 1, 0, -1)))


def evaluation_strategy(steps: int) -> Strategy:
    """Keep every multiple: n - 1 multiplications and n (n - 1) / 2 evaluations.

    >>> strategy = evaluation_strategy(5)
    >>> strategy.multiplications, strategy.evaluations
    (4, 10)
    """
    return Strategy((1,) * (_count(steps, "steps", 1) - 1))


def optimal_strategy(
    steps: int, multiply: float, evaluate: float, cores: int = 1, pushed: int = 0
) -> Strategy:
    """Return a strategy whose `cost`, for the same arguments, is least.

    >>> optimal_strategy(4, multiply=1, evaluate=1)
    Strategy(splits=(2, 1, 1))
    """
    steps, pushed = _count(steps, "steps", 1), _count(pushed, "pushed", 0)
    cores = min(_count(cores, "cores", 1), steps + pushed)
    if steps**2 * cores > MAX_SEARCH:
        raise LimitError(f"steps^2 * cores is above the limit of {MAX_SEARCH}")
    if not all(isfinite(price) and price >= 0 for price in (multiply, evaluate)):
        raise InputError("the costs of a multiplication and an evaluation must be finite and >= 0")
    return _optimise(steps, float(multiply), float(evaluate), cores, pushed % cores)


@lru_cache(maxsize=128)
def _optimise(steps: int, multiply: float, evaluate: float, cores: int, pushed: int) -> Strategy:
    """Minimise C(n, r) = C(n - b, r + 1) + b multiply + C(b, r) over b, for r points kept outside.

    Only r modulo the cores matters, since C(n, r + cores) = C(n, r) + n evaluate.
    """
    first = [[_rounds(r, cores) * evaluate] for r in range(cores + 1)]  # C(n, r), at index n - 1
    second = [[costs[0] + multiply] for costs in first[:cores]]  # C(b, r) + b multiply
    best: dict[tuple[int, int], int] = {}
    for n in range(2, steps + 1):
        totals = [list(map(add, reversed(first[r + 1]), second[r])) for r in range(cores)]
        for r, candidates in enumerate(totals):
            least = min(candidates)
            best[n, r] = candidates.index(least) + 1
            first[r].append(least)
            second[r].append(least + n * multiply)
        first[cores].append(first[0][-1] + n * evaluate)
    splits, pending = [], [(steps, pushed)]
    while pending:
        n, r = pending.pop()
        if n > 1:
            splits.append(b := best[n, r])
            pending += (b, r), (n - b, (r + 1) % cores)
    return Strategy(tuple(splits))
