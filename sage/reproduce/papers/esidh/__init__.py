"""The eSIDH slides' primes, costs and speed-ups, and their claim that eSIDH primes are many."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

from isokat.backends.sidh import Isogenies
from isokat.base.progress import Progress
from isokat.base.timing import interleave, processor_name, ratio
from isokat.checks.primality import check_prime
from isokat.curves.strategy import evaluation_strategy
from isokat.families.esidh.search.balanced_primes import (
    PART_TOLERANCE,
    SIDE_TOLERANCE,
    Shape,
    balanced_shapes,
)
from isokat.kat.workers import available_cores
from isokat.parameters.families.esidh import EsidhParameters
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.backend import NativeExchange
from isokat.protocols.sidh.esidh import ESIDH
from isokat.reproduce.papers.esidh import printed
from isokat.reproduce.papers.esidh.model import CycleModel, step_costs
from isokat.reproduce.results import (
    Figure,
    Reproduction,
    Verdict,
    bounded,
    exact,
    gather,
    information,
)

COUNTED_BITS = range(400, 801)

_ROUNDS = 15
_MODEL = (
    "Counted products, squarings and one inversion at Table 2's cycles, under optimal strategies; "
    "additions and the cost of sharing out work are left out."
)
_ORDER = f"In the order {', '.join(printed.OPERATIONS)}."


def reproduce(progress: Progress) -> Reproduction:
    """Recompute the figures, in about ten seconds."""
    parts = (_primes, _prime_counts, _costs, _field, _factors, _cycles, _speed_ups, _timings)
    return Reproduction(
        "Rodriguez-Henriquez, slides on extended SIDH (2019)", gather(parts, progress)
    )


def _describe(shape: Shape) -> str:
    return f"{'prime' if check_prime(shape.p) else 'composite'}, {shape.p.bit_length()} bits"


def _primes() -> Iterator[Figure]:
    section = "Table 1: the primes (proved)"
    known = {
        557: ("prime, 558 bits", "The label is one bit short."),
        1013: ("composite, 1012 bits", "11 divides it. We guess that 2^513 was meant."),
    }
    for label, shape in printed.PRIMES.items():
        name = f"P{label}, exponents {shape[: 3 if shape.e5 else 2]}"
        yield exact(section, name, f"prime, {label} bits", _describe(shape), known.get(label))
    repaired = printed.PRIMES[1013]._replace(e2=513)
    yield exact(section, "P1013 with 2^513", "prime, 1013 bits", _describe(repaired))


def _prime_counts() -> Iterator[Figure]:
    section = "There are more eSIDH primes than SIDH primes"
    note = (
        f"Cofactor 1; the sides within {SIDE_TOLERANCE} bits and 3^e3 and 5^e5 within "
        f"{PART_TOLERANCE}, which admits all of Table 1; primality by Baillie-PSW."
    )
    counts = []
    for scheme, extended in ("SIDH", False), ("eSIDH", True):
        shapes = [s for bits in COUNTED_BITS for s in balanced_shapes(bits, extended=extended)]
        counts.append(sum(shape.is_prime() for shape in shapes))
        quantity = f"{scheme} primes of {COUNTED_BITS[0]} to {COUNTED_BITS[-1]} bits"
        found = f"{counts[-1]} of {len(shapes)} candidates"
        yield information(section, quantity, "", found, note)
    yield exact(section, "eSIDH has", "more", "more" if counts[1] > counts[0] else "no more")


def _costs() -> Iterator[Figure]:
    section = "Costs and keys"
    strategy = evaluation_strategy(5)
    yield exact(section, "evaluation strategy, multiplications", 4, strategy.multiplications)
    yield exact(section, "evaluation strategy, evaluations", 10, strategy.evaluations)
    shorter, longer = step_costs(5).evaluate, step_costs(7).evaluate
    each = f"{longer.M - shorter.M}M + {longer.S - shorter.S}S"
    known = "4M + 0S", "A kernel point takes 4M; the 2S come once, at the end."
    yield exact(section, "evaluation, each kernel point", "2M + 2S", each, known)
    small = ESIDH(EsidhParameters("recipe", 2, 4, 3, 6, (), (), 3))
    inputs = product(range(1, 3**4 + 1), range(1, 5**3 + 1))
    reached = {small.crt_key(n3, n5) for n3, n5 in inputs if n3 % 5 and n5 % 3}
    quantity, found = "keys that the CRT recipe reaches, (e3, e5) = (4, 3)", len(reached)
    yield information(section, quantity, "", f"{found} of {3**4 * 5**3}")


def _word_products(shape: Shape) -> int:
    words = -(-shape.p.bit_length() // 64)
    return 3 * words**2 + 2 * words * (words - shape.e2 // 64)


def _field() -> Iterator[Figure]:
    section = "Table 2: a product in F_p^2, eSIDH over SIDH"
    note = "Word products of three multiplications and two reductions that skip p + 1's zero words."
    for old, new, *_ in printed.COMPARISONS:
        paper = printed.FIELD_CYCLES[new][0] / printed.FIELD_CYCLES[old][0]
        ours = _word_products(printed.PRIMES[new]) / _word_products(printed.PRIMES[old])
        yield _information(section, f"P{new} / P{old}", [paper], [ours], note)


def _factors() -> Iterator[Figure]:
    section = "Table 3: each speed-up, from the printed cycles"
    for row in printed.COMPARISONS:
        columns = zip(printed.OPERATIONS, row.sidh, row.parallel, row.factor, strict=True)
        for operation, sidh, parallel, factor in columns:
            known = ("1.25", "The printed cycles give 6.70 / 5.38.") if factor == 1.43 else None
            quantity, ours = f"P{row.esidh_label}, {operation}", f"{sidh / parallel:.2f}"
            figure = exact(section, quantity, f"{factor:.2f}", ours, known)
            if figure.verdict is Verdict.DIFFERS and abs(sidh / parallel - factor) < 0.01:
                figure = bounded(
                    section, quantity, figure.paper, ours, True, "Less than 0.01 apart."
                )
            yield figure


def _modelled(label: int, cores: int) -> list[float]:
    shape = printed.PRIMES[label]._replace(e2=513) if label == 1013 else printed.PRIMES[label]
    return [t / 1e6 for t in CycleModel(*printed.FIELD_CYCLES[label], cores).operations(shape)]


def _over(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    return [a / b for a, b in zip(numerators, denominators, strict=True)]


def _information(
    section: str, quantity: str, paper: Sequence[float], ours: Sequence[float], note: str
) -> Figure:
    paper_text, our_text = (" ".join(f"{x:.2f}" for x in row) for row in (paper, ours))
    return information(section, quantity, paper_text, our_text, note)


def _cycles() -> Iterator[Figure]:
    line = partial(_information, "Table 3: millions of cycles, by the model")
    rows = [(1013, 1, printed.P1013[0]), (1013, 3, printed.P1013[1])]
    for row in reversed(printed.COMPARISONS):
        new = row.esidh_label
        rows[:0] = (row.sidh_label, 1, row.sidh), (new, 1, row.serial), (new, 3, row.parallel)
    for label, cores, paper in rows:
        quantity = f"P{label} on {cores} core{'s' * (cores > 1)}"
        yield line(quantity, paper, _modelled(label, cores), f"{_ORDER} {_MODEL}")


def _speed_ups() -> Iterator[Figure]:
    line = partial(_information, "Table 3: speed-ups, by the model", note=_ORDER)
    for row in printed.COMPARISONS:
        old, new = row.sidh_label, row.esidh_label
        one, two, three = (_modelled(new, cores) for cores in (1, 2, 3))
        yield line(f"P{new} on 3 cores against P{old}", row.factor, _over(_modelled(old, 1), three))
        gain = _over(row.serial, row.parallel)
        yield line(f"P{new} on 3 cores against 1", gain, _over(one, three))
        yield line(f"P{new} on 2 cores against 1", [], _over(one, two))


def _key_generation(name: str, jobs: int = 1) -> Callable[[int], object]:
    """Return Bob's KeyGen for a seed, with one evaluation a core at a time, as on the slides."""
    sidh = SIDH(name)
    isogenies = Isogenies(sidh.parameters.p, "native", jobs=jobs, packed=False)
    exchange = NativeExchange(sidh.parameters, isogenies, by_crt=False)
    return lambda seed: exchange.public_keys("b", [sidh.random_secret("b", seed)])


def _timings() -> Iterator[Figure]:
    section = f"Bob KeyGen: speed-ups measured natively on {processor_name()}"
    note = (
        f"Wall-clock medians of {_ROUNDS} interleaved rounds, with a 95% interval. Threads gain "
        "only on idle cores."
    )
    threads = range(2, min(available_cores(), 3) + 1)
    for row in printed.COMPARISONS:
        name = f"esidh-p{row.esidh_label}"
        contenders = {str(jobs): _key_generation(name, jobs) for jobs in (1, *threads)}
        contenders["sidh"] = _key_generation(f"sidh-p{row.sidh_label}")
        interleave(contenders, 1)  # to plan the strategies
        seconds = interleave(contenders, _ROUNDS, clock=time.perf_counter)
        lines = [(f"against sidh-p{row.sidh_label}", row.sidh[1] / row.serial[1], "sidh", "1")]
        gain = row.serial[1] / row.parallel[1]
        lines += [(f"on {k} threads against 1", gain * (k == 3), "1", str(k)) for k in threads]
        for what, paper, slower, faster in lines:
            ours, shown = ratio(seconds[slower], seconds[faster]), f"{paper:.2f}" if paper else ""
            yield information(section, f"{name} {what}", shown, ours, note)
