"""The CSIDH action and supersingularity test on either backend."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MappingProxyType

from isokat.backends import choose
from isokat.base.integers import Factors, is_smooth
from isokat.curves import class_action
from isokat.curves.supersingular import has_p_plus_one_points, is_supersingular
from isokat.curves.xline import XPoint, montgomery_curve, x_point
from isokat.fields.encoding import Pair
from isokat.fields.finite import prime_field
from isokat.native import core
from isokat.parameters.families.csidh import CsidhParameters

DrawResidue = Callable[[], int]
"""Returns a random residue. Given the same ones, both backends take the same steps."""

STEPS = MappingProxyType(
    {
        "castryck": class_action.castryck_step,
        "meyer-reith": class_action.meyer_reith_step,
        "two-torsion": class_action.two_torsion_step,
    }
)


class ReferenceClassAction:
    """The loops on Sage's field elements. An action on a curve that is not valid may never end."""

    def __init__(self, p: int, primes: Sequence[int], factors: Factors) -> None:
        self.p, self.primes, self.factors = p, primes, factors
        self.field = prime_field(p)

    def act(
        self,
        A: int,
        two_torsion: Pair | None,
        exponents: Sequence[int],
        step_name: str,
        sample: DrawResidue,
    ) -> tuple[int, Pair | None]:
        """Run Heo's Algorithm 1 with one of `STEPS`; return the curve and any two-torsion point."""
        F = self.field
        start = class_action.Position(
            montgomery_curve(F, A), XPoint(*map(F, two_torsion)) if two_torsion else None
        )
        curve, T = class_action.act(
            start,
            exponents,
            p=self.p,
            primes=self.primes,
            step=STEPS[step_name],
            sample=lambda curve: x_point(F, sample()),
        )
        return int(curve.affine()), (int(T.X), int(T.Z)) if T else None

    def act_fastest(
        self, curves: Sequence[int], keys: Sequence[Sequence[int]], sample: DrawResidue
    ) -> list[int]:
        """Apply each key to its curve, by whatever route is quickest."""
        return _one_by_one(self, curves, keys, sample)

    def is_supersingular(self, A: int) -> bool:
        """Decide it for a reduced, non-singular A, with proof."""
        return has_p_plus_one_points(self.field, A, self.factors)


ClassAction = ReferenceClassAction | core.ClassAction


class _WithoutFactors:
    """The loops where p + 1 is not factored, on which the fastest routes rest."""

    def __init__(self, p: int, loops: ClassAction) -> None:
        self.p, self.act, self.act_fastest = p, loops.act, partial(_one_by_one, loops)

    def is_supersingular(self, A: int) -> bool:
        return is_supersingular(self.p, (A, 0))


def _one_by_one(
    loops: ClassAction, curves: Sequence[int], keys: Sequence[Sequence[int]], sample: DrawResidue
) -> list[int]:
    pairs = zip(curves, keys, strict=True)
    return [loops.act(A, None, exponents, "meyer-reith", sample)[0] for A, exponents in pairs]


def class_action_for(parameters: CsidhParameters, backend: str) -> ClassAction | _WithoutFactors:
    """Return the loops for a set."""
    make = choose(backend, native=core.ClassAction, reference=ReferenceClassAction)
    loops = make(parameters.p, parameters.primes, parameters.order_factors)
    return loops if is_smooth(parameters.cofactor) else _WithoutFactors(parameters.p, loops)
