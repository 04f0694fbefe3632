"""Costello, Hisil and Smith (2014): sizes, the chains of slide 33 and the timings of slide 36."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean
from typing import Any

from isokat.base.progress import Progress
from isokat.base.randomness import Stream
from isokat.base.timing import interleave, processor_name, ratio
from isokat.curves import differential_chains as chains
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.counting import Cost, Tally
from isokat.protocols.xline import XLineDH
from isokat.reproduce.results import Figure, Reproduction, Verdict, exact, information

_SCALARS = 500
_TIMED_SCALARS = 200
_ROUNDS = 15
_LENGTH = 128

# Slide 33: steps per bit, and additions and doublings per step. A decimal is rounded to 0.1.
_SLIDE_33: dict[str, tuple[float, float, float]] = {
    "djb": (1, 2, 1),
    "ak": (1.4, 1, 1),
    "prac": (0.9, 1.6, 0.6),
}
_CYCLES = {"ladder": 159, "djb": 148, "ak": 133, "prac": 109}


class _Counting:
    """A `Kummer` with one point, which counts what a chain asks of it."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def identity(self) -> None:
        return None

    def double(self, P: None) -> None:
        self.counts["DBL"] += 1

    def add(self, P: None, Q: None, difference: None) -> None:
        self.counts["ADD"] += 1


def count_chain(name: str, a: int, b: int) -> Counter[str]:
    """Count a chain's steps and their ADD and DBL; "other ADD" and "other DBL" lie outside."""
    line, inside = _Counting(), Counter[str]()
    if name == "djb":
        chains.djb(line, a, b, None, None, None)
        inside.update(line.counts - Counter(ADD=1), steps=max(a, b).bit_length())
    else:

        def step(_: chains.Kummer, state: chains.State) -> chains.State:
            before = line.counts.copy()
            state = (chains.ak_step if name == "ak" else chains.prac_step)(line, state)
            spent = line.counts - before
            inside.update(spent, steps=1, undoubled=int(not spent["DBL"]))
            return state

        chains.euclidean_chain(step, line, chains.State(a, b, None, None, None))
    return inside + Counter({f"other {unit}": n for unit, n in (line.counts - inside).items()})


def _rounds_to(value: float, *factors: float) -> bool:
    """Tell whether value is the product of numbers that the slide would print as these."""
    low = high = 1.0
    for factor in factors:
        slack = 0 if isinstance(factor, int) else 0.05
        low, high = low * (factor - slack), high * (factor + slack)
    return low <= value <= high


def _cost(formula: Callable[..., Any], *arguments: Any) -> Cost:
    tally = Tally()
    formula(*tally.wrap(arguments))
    return tally.total


def _chain_figures(name: str, pairs: list[tuple[int, int]]) -> Iterator[Figure]:
    runs = [count_chain(name, a, b) for a, b in pairs]
    section = f"Slide 33: the chains, as means over {len(pairs)} scalars with l = {_LENGTH}"
    per_bit, additions, doublings = _SLIDE_33[name]

    def average(*units: str) -> float:
        return float(mean(sum(run[unit] for unit in units) for run in runs))

    def figure(unit: str, label: str, *printed: float) -> Figure:
        value, paper = average(unit), " x ".join(map(str, printed))
        fits = _rounds_to(value / _LENGTH, *printed)
        is_exact = all(isinstance(factor, int) for factor in printed)
        verdict = Verdict.MATCHES if is_exact else Verdict.WITHIN_TOLERANCE
        note = "" if is_exact else "The tolerance is the slide's rounding to one decimal."
        if not fits and unit == "steps" and _rounds_to(average("undoubled") / _LENGTH, *printed):
            verdict = Verdict.KNOWN_DIFFERENCE
            note = f"The steps without a doubling number {average('undoubled') / _LENGTH:.2f} l."
        elif not fits:
            verdict = Verdict.DIFFERS
        ours = f"{value / _LENGTH:.2f} l = {value:.1f}"
        return Figure(section, f"{name.upper()} {label}", f"{paper} l", ours, verdict, note)

    yield figure("steps", "steps", per_bit)
    yield figure("ADD", "additions in them", per_bit, additions)
    yield figure("DBL", "doublings in them", per_bit, doublings)
    P = XPoint(2, 3)
    add, double = _cost(x_add, P, P, P), _cost(x_double, P, DoublingConstants(5, 4))
    ADD, DBL = average("ADD", "other ADD"), average("DBL", "other DBL")
    M, S = ADD * add.M + DBL * double.M, ADD * add.S + DBL * double.S
    ours = f"{ADD:.1f} ADD + {DBL:.1f} DBL = {M:.0f}M + {S:.0f}S"
    note = "With the first addition and any last ladder, in the readable projective formulas."
    yield information(section, f"{name.upper()} in all", "", ours, note)


def _sizes(dh: XLineDH, pairs: list[tuple[int, int]]) -> Iterator[Figure]:
    parameters, section = dh.parameters, "Slides 2, 22, 23 and 32: sizes in bits"
    extremes = [dh.decompose(m) for m in parameters.decomposition.extreme_scalars()]
    lengths = sorted({part.bit_length() for pair in pairs + extremes for part in pair})
    yield exact(section, "a public key", 256, 8 * len(dh.public_key(1)))
    yield exact(section, "N", 252, parameters.N.bit_length())
    yield exact(section, "N'", 251, parameters.N_twist.bit_length())
    yield exact(section, "D_K", 130, (16 * parameters.u**2 - 8 * parameters.p).bit_length())
    yield exact(section, "a and b, at random and extreme m", "128", ", ".join(map(str, lengths)))


def _timings(dh: XLineDH, scalars: list[int], progress: Progress) -> Iterator[Figure]:
    x = dh.ladder(scalars[-1], dh.parameters.base)

    def run(name: str, _: int) -> object:
        multiply = dh.ladder if name == "ladder" else partial(dh.endo, algorithm=name)
        return [multiply(m, x) for m in scalars]

    seconds = interleave({name: partial(run, name) for name in _CYCLES}, _ROUNDS, progress=progress)
    note = (
        f"Native calls through Python, {_ROUNDS} interleaved rounds of {len(scalars)}, on "
        f"{processor_name()}. The slides' ladder and DJB are constant time; ours are not."
    )
    for name, cycles in _CYCLES.items():
        paper = f"{cycles / _CYCLES['ladder']:.2f} ({cycles},000 cycles)"
        ours = "1" if name == "ladder" else str(ratio(seconds[name], seconds["ladder"]))
        section = "Slide 36: time over the ladder's"
        yield information(section, name.upper(), paper, ours, note)


def reproduce(progress: Progress) -> Reproduction:
    """Count each chain's operations, and time the native ones."""
    dh, stream = XLineDH("chs-127"), Stream("reproduce chs")
    scalars = [stream.below(dh.parameters.N) for _ in range(_SCALARS)]
    pairs = [dh.decompose(m) for m in scalars]
    figures = [
        *_sizes(dh, pairs),
        *(figure for name in _SLIDE_33 for figure in _chain_figures(name, pairs)),
        *_timings(dh, scalars[:_TIMED_SCALARS], progress),
    ]
    title = "Costello, Hisil and Smith (2014), Faster Compact Diffie-Hellman"
    return Reproduction(title, figures)
