"""Running the recipe on a library's routines, each in the form that it stores."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from random import Random
from typing import NamedTuple

from isokat.kat.field.recipe import SHARES, OperandRecipe, Storage, is_mersenne, plain_operands
from isokat.kat.library.field.routines import Routine, StoredOperands
from isokat.kat.library.host import Sweep
from isokat.kat.process import IncidentError

DEFAULT_CASES = 200_000

_BATCH, _BATCH_OF_POWERS = 2000, 50
_COSTLY_BITS = 1024


class Slip(NamedTuple):
    """A case on which a routine gave a wrong `result`, or none."""

    operands: StoredOperands
    result: bytes = b""
    incident: IncidentError | None = None


@dataclass
class Scorecard:
    """How a routine did. Its right results were below `reach` times p.

    It `is_unsteady` if it went wrong, and did not on the same cases in a new process.
    """

    routine: Routine
    cases: int = 0
    wrong: int = 0
    reach: int = 1
    first: Slip | None = None
    is_unsteady: bool = False


class Portion(NamedTuple):
    """Routines of one operation and form, which get the same `cases` operands."""

    routines: Sequence[Routine]
    cases: int


def _share(routine: Routine) -> float:
    """An inverse or a root takes a thousand times as long as a product, and more for a large p."""
    if shares := SHARES.get((routine.name.op, routine.limbs.degree)):
        return sum(shares.values())
    return 0.1 * min(1, 512 / routine.p.bit_length()) ** 2


def portions(routines: Sequence[Routine], total: int) -> list[Portion]:
    """Share out `total` operands. Each routine gets at least one."""
    alike = defaultdict(list)
    for routine in routines:
        alike[routine.name.op, routine.limbs, routine.shift].append(routine)
    sums = [0, *accumulate(_share(members[0]) for members in alike.values())]
    ends = pairwise(round(total * x / (sums[-1] or 1)) for x in sums)
    return [Portion(x, max(1, b - a)) for x, (a, b) in zip(alike.values(), ends, strict=True)]


def operands_for(routine: Routine, seed: str) -> Iterator[StoredOperands]:
    """Yield operands without end. They depend on the seed, the operation and the form alone.

    Words of 64 bits may be pairs of 32, and plain bytes or words may be converted inside.
    A large prime's pairs take long to draw, so each serves in both orders.
    """
    p, op, limbs, shift = routine.p, routine.name.op, routine.limbs, routine.shift
    random = Random(f"{seed} {op} {limbs.degree}".encode(errors="surrogatepass"))
    widths = [limbs.width]
    if limbs.is_saturated:
        widths = [32] if limbs.size == 4 else [64] * 15 + [32]
    recipes = [OperandRecipe(p, Storage(w, -(-p.bit_length() // w), shift), random) for w in widths]
    may_convert = shift == 0 and limbs.is_saturated and not is_mersenne(p)
    while True:
        for recipe in recipes:
            yield (operands := recipe.draw(op, limbs.degree)[1])
            if len(operands) == 2 and p.bit_length() > _COSTLY_BITS:
                yield operands[::-1]
            if may_convert:
                yield plain_operands(p, op, limbs.degree, random)[1]


class _Batch:
    """Cases for routines of one form. Results that several routines give are judged once."""

    def __init__(self, model: Routine, cases: Sequence[StoredOperands], timeout: float) -> None:
        self._cases, self._records, self._timeout = cases, model.pack(cases), timeout
        self._judged: list[tuple[int | None, Sequence[bytes], list[Slip], int]] = []

    def _judge(self, routine: Routine, results: Sequence[bytes]) -> tuple[list[Slip], int]:
        """Return the wrong results, and the largest integer of the right ones."""
        for half, earlier, slips, largest in self._judged:
            if half == routine.half and earlier == results:
                return slips, largest
        slips, largest = [], 0
        for operands, result in zip(self._cases, results, strict=False):
            if c := routine.right_value(operands, result):
                largest = max(largest, *c)
            else:
                slips.append(Slip(operands, result))
        self._judged.append((routine.half, results, slips, largest))
        return slips, largest

    def _run(self, routine: Routine) -> tuple[Sweep, list[Slip], int]:
        sweep = routine.sweep(self._records, self._timeout)
        slips, largest = self._judge(routine, sweep.results)
        if sweep.incident:
            last = self._cases[min(len(sweep.results), len(self._cases) - 1)]
            slips = [*slips, Slip(last, b"", sweep.incident)]
        return sweep, slips, largest

    def score(self, card: Scorecard) -> bool:
        """Add the cases to a card, and tell whether its routine can take more."""
        routine = card.routine
        sweep, slips, largest = self._run(routine)
        if slips and not card.first:
            routine.host.close()
            sweep, slips, largest = self._run(routine)
            card.first, card.is_unsteady = next(iter(slips), None), not slips
        card.cases += len(sweep.results) + bool(sweep.incident)
        card.wrong += len(slips)
        card.reach = max(card.reach, largest // routine.p + 1)
        return not (sweep.incident or card.is_unsteady)


def check(portion: Portion, seed: str, timeout: float) -> list[Scorecard]:
    """Run a portion. A routine's first slip counts if it happens again in a new process."""
    cards, model = [Scorecard(routine) for routine in portion.routines], portion.routines[0]
    source, running = operands_for(model, seed), cards
    size = _BATCH_OF_POWERS if model.name.op in ("invert", "sqrt") else _BATCH
    for start in range(0, portion.cases, size):
        batch = _Batch(model, [*islice(source, min(size, portion.cases - start))], timeout)
        if not (running := [card for card in running if batch.score(card)]):
            break
    return cards
