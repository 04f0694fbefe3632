"""The constant-time CSIDH actions on either backend."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Protocol

from isokat.backends import choose
from isokat.curves.constant_time import meyer_campos_reith, onuki
from isokat.curves.elligator import elligator
from isokat.curves.simba import Batching
from isokat.curves.xline import montgomery_curve
from isokat.fields.finite import prime_field
from isokat.native import core

WALKS = MappingProxyType({1: meyer_campos_reith, 2: onuki})
"""The algorithm that keeps so many points."""


class ConstantTimeAction(Protocol):
    """Algorithm 2 or 3 of Onuki et al. An action on a curve that is not valid may never end."""

    def act(
        self,
        A: int,
        exponents: Mapping[int, int],
        bounds: Mapping[int, int],
        batching: Batching,
        sample: Callable[[], int],
    ) -> int:
        """Apply exponents within the bounds, each given by its prime.

        `sample` returns Elligator's u, from 2 to p - 2. Given the same ones, both backends take the
        same steps.
        """


class ReferenceConstantTimeAction:
    """`ConstantTimeAction` on Sage's field elements."""

    def __init__(self, p: int, points: int) -> None:
        self.p, self.walk = p, WALKS[points]
        self.field = prime_field(p)

    def act(
        self,
        A: int,
        exponents: Mapping[int, int],
        bounds: Mapping[int, int],
        batching: Batching,
        sample: Callable[[], int],
    ) -> int:
        image = self.walk(
            montgomery_curve(self.field, A),
            exponents,
            p=self.p,
            bounds=bounds,
            batching=batching,
            sample=lambda curve: elligator(curve, self.field(sample())),
        )
        return int(image.affine())


def constant_time_action_for(p: int, points: int, backend: str) -> ConstantTimeAction:
    """Return the action over F_p that keeps one point or two."""
    native: Callable[[int, int], ConstantTimeAction] = core.ConstantTimeAction
    return choose(backend, native=native, reference=ReferenceConstantTimeAction)(p, points)
