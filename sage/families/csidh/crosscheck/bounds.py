"""The diagnosis of a program that is right on some keys and wrong on all that lie beyond them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isokat.families.csidh.cases.samples import TOY_LIMIT
from isokat.families.csidh.crosscheck.mistakes import ExponentVector
from isokat.families.csidh.encodings import stored_orders
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.trials import Observation, Outcome, rejects
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import NAMED, KeySet, primes_of, read_key_space

_NAME = "beyond-bounds"
# Bounds that are read off the answers fit a few wrong ones by chance.
_LEAST_WRONG_KEYS = 3


class _AnsweredKeys(NamedTuple):
    """The keys that got the right curve, and those that got another one or were refused."""

    right: set[ExponentVector]
    wrong: set[ExponentVector]

    def are_parted_by(self, space: KeySet) -> bool:
        return all(key in space for key in self.right) and not any(k in space for k in self.wrong)


def _key(observation: Observation) -> ExponentVector:
    return tuple((observation.trial.plain or {})["exponents"])


def beyond_bounds(
    parameters: CsidhParameters,
    declared: KeySet | None,
    evidence: Sequence[Observation],
    known: Sequence[Diagnosis],
) -> Iterator[Diagnosis]:
    """Yield a key space that holds every right answer and no wrong one, if there is one.

    Where a `known` cause explains the wrong answers, only misplaced declared bounds are added.
    """
    actions = [o for o in evidence if o.trial.op == "action" and o.trial.valid and o.trial.plain]
    failures = [o for o in actions if o.failed]
    right = {_key(o) for o in actions if o.outcome is Outcome.PASSED and not rejects(o.reply)}
    keys = _AnsweredKeys(right, set(map(_key, failures)))
    # A program that fails on every long key shows nothing about bounds.
    if not failures or not any(2 * sum(map(bool, key)) > len(key) for key in right):
        return
    texts = list(_in_another_order(parameters, declared, keys)) if declared else []
    explained = {id(o) for diagnosis in known for o in diagnosis.explained}
    if any(id(o) not in explained for o in failures):
        texts += _named(parameters, keys)
        if declared or parameters.p >= TOY_LIMIT:  # a toy's long stored keys are right by chance
            texts += _observed(parameters, keys)
    for text in texts[:1]:
        yield Diagnosis(Cause(_NAME, f"It is wrong only beyond these bounds: {text}"), failures)


def _in_another_order(
    parameters: CsidhParameters, declared: KeySet, keys: _AnsweredKeys
) -> Iterator[str]:
    n = len(parameters.primes)
    orders = {"descending order": tuple(reversed(range(n)))}
    orders |= {f"{name}'s stored order": order for name, order in stored_orders(parameters).items()}
    spaces = {
        name: KeySet([declared.ranges[order.index(i)] for i in range(n)], ())
        for name, order in orders.items()
        if not declared.batches
    }
    fitting = {name: space for name, space in spaces.items() if keys.are_parted_by(space)}
    # Several orders can fit the answers. One that gives a published key space is then the one.
    readings = [
        f"in {order}, declare {name}"
        for order, space in fitting.items()
        for name, named in _named_spaces(n)
        if (space.ranges, []) == (named.ranges, named.batches)
    ] or [f"in {order}, declare {_declaration(space.ranges)}" for order, space in fitting.items()]
    if readings:
        yield (
            "the declared ones, read in another order of the primes. A key_space always runs from "
            f"the smallest prime up. If your list is {'; if it is '.join(readings)}."
        )


def _named_spaces(primes: int) -> list[tuple[str, KeySet]]:
    return [(name, read_key_space(name, primes)) for name in NAMED if primes_of(name) == primes]


def _named(parameters: CsidhParameters, keys: _AnsweredKeys) -> Iterator[str]:
    for name, space in _named_spaces(len(parameters.primes)):
        if keys.are_parted_by(space):
            yield f"the key space {name}. Declare it by that name, and refuse other keys."


def _observed(parameters: CsidhParameters, keys: _AnsweredKeys) -> Iterator[str]:
    """A prime at which no step was right has a fault of its own, which is no bound."""
    ranges = [range(min(column), max(column) + 1) for column in zip(*keys.right, strict=True)]
    is_plausible = len(keys.wrong) >= _LEAST_WRONG_KEYS and all(1 in r for r in ranges)
    signs = {r[0] < 0 for r in ranges}
    if is_plausible and len(signs) == 1 and keys.are_parted_by(KeySet(ranges, ())):
        yield (
            f"{_declaration(ranges)}, from the prime {parameters.primes[0]} up, which are the "
            "farthest exponents that it got right. Declare its key_space, and refuse other keys."
        )


def _declaration(ranges: Sequence[range]) -> str:
    def listed(values: list[int]) -> str:
        return str(values[0] if len(set(values)) == 1 else values).replace(" ", "")

    lows, highs = [r[0] for r in ranges], [r[-1] for r in ranges]
    members = [f'"max": {listed(highs)}']
    if lows != [-high for high in highs]:
        members.append(f'"min": {listed(lows)}')
    if ranges[0].step == 2:
        members.append('"parity": true')
    return "{" + ", ".join(members) + "}"
