"""The constant-time CSIDH actions on either backend."""

from collections.abc import Callable, Sequence
from functools import partial

from isokat.backends import choose
from isokat.base.randomness import Stream
from isokat.curves.constant_time import Curve
from isokat.curves.elligator import elligator
from isokat.curves.xline import montgomery_curve
from isokat.fields.finite import prime_field
from isokat.native import core
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import Schedule

Keys = Sequence[Sequence[int]]

Action = Callable[[Sequence[int], Keys, Stream], list[int]]
"""Applies each key of the schedule's space to its valid curve. The stream gives the points."""


def _reference(
    parameters: CsidhParameters,
    schedule: Schedule,
    walk: Callable[..., Curve],
    curves: Sequence[int],
    keys: Keys,
    stream: Stream,
) -> list[int]:
    p, primes, F = parameters.p, parameters.primes, prime_field(parameters.p)
    images = (
        walk(
            montgomery_curve(F, A),
            dict(zip(primes, key, strict=True)),
            p=p,
            sample=lambda curve: elligator(curve, F(stream.between(2, p - 2))),
            **schedule.arguments(primes),
        )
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
    p, primes = parameters.p, parameters.primes
    act, sample = core.ConstantTimeAction(p, schedule.points).act, partial(stream.between, 2, p - 2)
    return [
        act(A, dict(zip(primes, key, strict=True)), sample=sample, **schedule.arguments(primes))
        for A, key in zip(curves, keys, strict=True)
    ]


def constant_time_action_for(
    parameters: CsidhParameters, schedule: Schedule, walk: Callable[..., Curve], backend: str
) -> Action:
    """Return the readable `walk` or its native loop. On one key and stream, they take one path."""
    reference = partial(_reference, parameters, schedule, walk)
    return choose(backend, native=partial(_native, parameters, schedule), reference=reference)
