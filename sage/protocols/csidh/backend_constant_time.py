"""The constant-time CSIDH actions on either backend."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from isokat.backends import choose
from isokat.base.randomness import Stream
from isokat.curves.ctidh import coin_chance
from isokat.curves.dummy_free import FIRST_BATCH
from isokat.curves.elligator import elligator
from isokat.curves.xline import Curve, montgomery_curve
from isokat.fields.finite import prime_field
from isokat.native import core
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import AnySchedule, BatchSchedule, Schedule

Keys = Sequence[Sequence[int]]

Action = Callable[[Sequence[int], Keys, Stream], list[int]]
"""Applies each key of the schedule's space to its valid curve. The stream gives the points."""

# Eight keys in the lanes cost about five that each have them all, so fewer than this go one by one.
_KEYS_FOR_LANES = 6


def toss(stream: Stream, ell: int, lo: int) -> bool:
    """Toss CTIDH's coin."""
    chance = coin_chance(ell, lo)
    return ell == lo or stream.below(chance.denominator) < chance.numerator


def _reference(
    parameters: CsidhParameters,
    schedule: AnySchedule,
    walk: Callable[..., Curve],
    curves: Sequence[int],
    keys: Keys,
    stream: Stream,
) -> list[int]:
    p, primes, F = parameters.p, parameters.primes, prime_field(parameters.p)

    def two_points(curve: Curve) -> Any:
        return elligator(curve, F(stream.between(2, p - 2)))

    arguments = schedule.arguments(primes) | {"p": p, "sample": two_points}
    if isinstance(schedule, BatchSchedule):
        arguments["sample"] = lambda curve, sign: two_points(curve)[sign < 0]
        arguments["coin"] = partial(toss, stream)
    images = (
        walk(montgomery_curve(F, A), dict(zip(primes, key, strict=True)), **arguments)
        for A, key in zip(curves, keys, strict=True)
    )
    return [int(image.affine()) for image in images]


def _native(
    parameters: CsidhParameters,
    schedule: Schedule,
    curves: Sequence[int],
    keys: Keys,
    stream: Stream,
) -> list[int]:
    p, primes, dummy_free = parameters.p, parameters.primes, schedule.algorithm == "dummy-free"
    loops = partial(core.ConstantTimeAction, p, schedule.points, dummy_free=dummy_free)
    rounds = schedule.batching.rounds
    if dummy_free:
        rounds = partial(rounds, first=FIRST_BATCH)
    bounds, sample = schedule.arguments(primes)["bounds"], partial(stream.between, 2, p - 2)
    by_prime = [dict(zip(primes, key, strict=True)) for key in keys]
    images: list[int] = []
    while waiting := len(keys) - len(images):
        loop = loops(batch=waiting >= _KEYS_FOR_LANES)
        group = slice(len(images), len(images) + loop.lanes)
        images += loop.act(curves[group], by_prime[group], bounds, rounds, sample)
    return images


def _native_ctidh(
    parameters: CsidhParameters,
    schedule: BatchSchedule,
    curves: Sequence[int],
    keys: Keys,
    stream: Stream,
) -> list[int]:
    p, batches = parameters.p, schedule.batches(parameters.primes)
    act = core.CtidhAction(p, [batch.primes for batch in batches]).act
    sample, coin = partial(stream.between, 2, p - 2), partial(toss, stream)
    return [act(A, key, schedule.bounds, sample, coin) for A, key in zip(curves, keys, strict=True)]


def constant_time_action_for(
    parameters: CsidhParameters, schedule: AnySchedule, walk: Callable[..., Curve], backend: str
) -> Action:
    """Return the readable `walk` or its native loop. On one key and stream, they take one path."""
    native: Action
    if isinstance(schedule, BatchSchedule):
        native = partial(_native_ctidh, parameters, schedule)
    else:
        native = partial(_native, parameters, schedule)
    return choose(backend, native=native, reference=partial(_reference, parameters, schedule, walk))
