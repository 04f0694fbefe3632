"""Banegas, Bernstein, Campos, Chou, Lange, Meyer, Smith and Sotakova, "CTIDH ..."."""

from collections.abc import Iterator
from math import log2

from isokat.base.progress import Progress
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.counting import count_action
from isokat.reproduce.papers.ctidh.costs import CostRule
from isokat.reproduce.results import Figure, Reproduction, bounded, exact, gather, information

TITLE = "Banegas et al. (2021), CTIDH: faster constant-time CSIDH"

PRINTED_MEAN = 438006
_TOLERANCE = 0.001

# What the authors aim at, in bits, and the M and S that their program counts when no step fails.
_SETS = {
    "ctidh-511": (220, (221946, 77718)),
    "ctidh-512": (256, (313377, 111834)),
    "ctidh-1024": (256, (281109, 83586)),
    "ctidh-2048": (220, (277079, 77275)),
}


def reproduce(progress: Progress) -> Reproduction:
    """Recompute the key spaces and the costs."""
    parts = key_spaces, without_failures, mean_costs, our_code
    return Reproduction(TITLE, gather(parts, progress))


def key_spaces() -> Iterator[Figure]:
    """Count the keys of the batches in the authors' program."""
    for name, (bits, _) in _SETS.items():
        keys = CostRule(name).schedule.keys.size()
        yield information("The key spaces", f"{name}: keys", "", f"2^{log2(keys):.2f}")
        yield exact("The key spaces", f"{name}: at least 2^{bits} keys", True, keys >= 2**bits)


def without_failures() -> Iterator[Figure]:
    """Price the schedule in which no step fails."""
    section = "One action without a failure, beside the authors' program"
    for name, (_, counted) in _SETS.items():
        yield exact(section, f"{name}: M, S", counted, CostRule(name).cost(()))


def mean_costs() -> Iterator[Figure]:
    """Price the schedule, averaged over its failures."""
    note = (
        "Ours is the expectation, and the paper's a measured mean; the tolerance is 0.1%. "
        "Elligator, the inversion and square-root Velu are priced as its program counts them."
    )
    for name in _SETS:
        mean = CostRule(name).mean()
        section, quantity, ours = "The mean cost", f"{name}: M + S", f"{mean:.0f}"
        if name == "ctidh-512":
            is_near = abs(mean / PRINTED_MEAN - 1) <= _TOLERANCE
            yield bounded(section, quantity, str(PRINTED_MEAN), ours, is_near, note)
        else:
            yield information(section, quantity, "", ours)


def our_code() -> Iterator[Figure]:
    """Count the reference code, and compare its steps with the priced ones."""
    section = "Our reference code on ctidh-512, beside the authors' program"
    rule = CostRule("ctidh-512")
    ctidh = CSIDH("ctidh-512", algorithm="ctidh")
    run = count_action(ctidh, ctidh.random_secret(seed="reproduce"), failures=[])
    steps = list(rule.steps(lambda number, batch: False))
    chains = [step.size for step in run.trace if step.kind in ("outer", "inner")]
    priced = sum(step.chain_steps for step in steps)
    yield exact(section, "additions and doublings in chains", priced, sum(n + 2 for n in chains))
    total = run.cost.total
    note = "Our readable Matryoshka uses Velu's formulas at every degree, and no square-root Velu."
    yield information(
        section, "M + S without a failure", sum(rule.cost(())), total.M + total.S, note
    )
