"""Tables 2 to 4: whole actions on csidh-512, by the cost model, by counting and by the clock."""

from collections.abc import Iterator
from functools import partial

from isokat.base.timing import interleave, ratio
from isokat.fields.counting import Cost
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import schedule_for
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.cost_model import expected_cost, in_products
from isokat.protocols.csidh.counting import count_action
from isokat.protocols.csidh.search import search_schedule
from isokat.reproduce.results import (
    Figure,
    Verdict,
    bounded,
    exact,
    information,
    percent,
    timing_method,
)

_SET = "csidh-512"
_TITLES = {"mcr": "Table 2: Meyer, Campos and Reith", "onuki": "Table 3: Onuki et al."}

# Each column's M, S and a, and its last row.
_TABLES = {
    "mcr": {
        "outer": (Cost(220_178, 110_089, 220_050), 319_252),
        "inner": (Cost(227_810, 113_905, 226_238), 330_247),
        "isogenies": (Cost(560_961, 127_467, 562_459), 691_058),
        "total": (Cost(1_008_950, 351_462, 1_008_749), 1_340_558),
    },
    "onuki": {
        "outer": (Cost(176_891, 88_445, 176_784), 256_487),
        "inner": (Cost(187_422, 93_711, 185_770), 271_680),
        "isogenies": (Cost(368_651, 61_681, 318_246), 433_908),
        "total": (Cost(732_966, 243_838, 680_801), 962_077),
    },
}
_MEGACYCLES = {"mcr": 237.3, "onuki": 172.4}
_SAVING = 0.2823

_TOTAL_TOLERANCE = 0.02
_SAVING_TOLERANCE = 0.01
_ADDITIONS = (
    "Table 1 does not list the 2d sums X - Z and X + Z of the kernel points. The printed column "
    "seems to include them: with them, the model is within the tolerance."
)
_INNER = (
    "The model takes the primes in the order of the authors' programs. Taking the largest first "
    "closes part of the gap; the rest is unexplained."
)


def _beside(paper: float, ours: float) -> tuple[str, str]:
    return f"{paper:,.0f}", f"{ours:,.0f} ({ours / paper - 1:+.1%})"


def _is_close(paper: float, ours: float) -> bool:
    return abs(ours / paper - 1) <= _TOTAL_TOLERANCE


def _modelled(algorithm: str) -> Iterator[Figure]:
    section, model = f"{_TITLES[algorithm]}, by the cost model", expected_cost(_SET, algorithm)
    parameters = lookup(_SET, CsidhParameters)
    authors = schedule_for(parameters, algorithm)
    kernel_sums = sum(
        m * (ell - 1) for ell, m in zip(parameters.primes, authors.bounds, strict=True)
    )
    for column, (printed, last_row) in _TABLES[algorithm].items():
        cost = getattr(model, column)
        for unit in "MSa":
            paper, ours = getattr(printed, unit), getattr(cost, unit)
            row = section, f"{column}, {unit}", *_beside(paper, ours)
            if column == "total" and unit != "a":
                note = f"The tolerance is {_TOTAL_TOLERANCE:.0%}."
                yield bounded(*row, _is_close(paper, ours), note)
            elif column in ("isogenies", "total") and unit == "a":
                explained = _is_close(paper, ours + kernel_sums)
                verdict = Verdict.KNOWN_DIFFERENCE if explained else Verdict.DIFFERS
                yield Figure(*row, verdict, _ADDITIONS if explained else "")
            else:
                yield information(*row, _INNER if column == "inner" else "")
        name = f"{column}, M + 0.8S + 0.05a"
        yield information(section, name, *_beside(last_row, in_products(cost)))
    descending = expected_cost(_SET, algorithm, batching=authors.batching[:2]).inner.M
    figures = _beside(_TABLES[algorithm]["inner"][0].M, descending)
    yield information(section, "inner, M, largest prime first", *figures, _INNER)


def tables_2_and_3() -> Iterator[Figure]:
    """Evaluate the cost model for the authors' bounds and batching."""
    for algorithm in _TABLES:
        yield from _modelled(algorithm)


def table_4(rounds: int = 40) -> Iterator[Figure]:
    """Compare the saving in the model, in the printed figures, and in our native code."""
    section = "Table 4: the saving of onuki over mcr"
    mcr, onuki = (in_products(expected_cost(_SET, algorithm).total) for algorithm in _TABLES)
    saving = 1 - onuki / mcr
    close = abs(saving - _SAVING) <= _SAVING_TOLERANCE
    shown = percent(_SAVING, 2), percent(saving, 2)
    yield bounded(section, "by the cost model", *shown, close, "The tolerance is one point.")
    mcr, onuki = (columns["total"][1] for columns in _TABLES.values())
    yield exact(section, "from the printed costs", percent(_SAVING, 2), percent(1 - onuki / mcr, 2))
    mcr, onuki = _MEGACYCLES.values()
    yield exact(section, "from the printed cycles", "27.35%", percent(1 - onuki / mcr, 2))

    def act(csidh: CSIDH, k: int) -> None:
        csidh.action(0, csidh.random_secret(seed=k), seed=k)

    contenders = {name: partial(act, CSIDH(_SET, algorithm=name)) for name in _TABLES}
    seconds = interleave(contenders, rounds)
    median, high, low = (percent(1 - r) for r in ratio(seconds["onuki"], seconds["mcr"]))
    timed = f"{median} ({low} to {high})"
    yield information(section, "by our native code", "27.35%", timed, timing_method(rounds))


def counted_runs() -> Iterator[Figure]:
    """Count two keys with the same failed kernel points, for each algorithm."""
    section = "Sections 4.3 and 5.1: actions on the counting field"
    one_run = "One seeded run, where the paper gives an average; the number of rounds varies."
    sampling = "The rest is Elligator, whose Legendre symbol we count as a power."
    for algorithm, columns in _TABLES.items():
        csidh = CSIDH(_SET, algorithm=algorithm)
        run = count_action(csidh, csidh.random_secret(seed="counted"))
        zero = count_action(csidh, [0] * len(csidh.key_space), failures=run.failures)
        schedules = len({(run.trace, run.cost), (zero.trace, zero.cost)})
        yield exact(section, f"{algorithm}: traces of a random key and the zero key", 1, schedules)
        parts = in_products(run.cost.total - run.cost.rest)
        figures = _beside(columns["total"][1], parts)
        yield information(section, f"{algorithm}: the three parts, in M", *figures, one_run)
        share = percent(parts / in_products(run.cost.total))
        yield information(section, f"{algorithm}: their share", "over 99.9%", share, sampling)


def search() -> Iterator[Figure]:
    """Search for bounds and batching, and compare them with the authors' under one model."""
    section = "Section 5.2: a search for onuki's parameters, with at least 2^256 keys"
    found = search_schedule(_SET, "onuki", key_bits=256)
    authors = schedule_for(lookup(_SET, CsidhParameters), "onuki")
    theirs, ours = (
        in_products(expected_cost(_SET, "onuki", bounds=s.bounds, batching=s.batching).total)
        for s in (authors, found)
    )
    note = (
        "Both are priced by our model, and ours must not cost more. Ours takes the largest prime "
        f"first, with the bounds {' '.join(map(str, found.bounds))}."
    )
    holds = ours <= theirs and found.key_bits >= 256
    yield bounded(section, "cost, in M", *_beside(theirs, ours), holds, note)
    yield information(section, "batching", authors.batching, found.batching)
    yield information(section, "isogenies", sum(authors.bounds), sum(found.bounds))
    yield information(section, "keys", *(f"2^{s.key_bits:.3f}" for s in (authors, found)))
