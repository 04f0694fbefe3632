"""The first steps of a run of (2,2)-isogenies over a user's Sage field, on either backend."""

from functools import lru_cache

from isokat.backends.groups import Groups, NativeGroups
from isokat.curves.strategy import optimal_strategy
from isokat.curves.theta.gluing import PointPair
from isokat.curves.theta.run import FirstSteps, RunKernel, first_steps
from isokat.curves.theta.structure import H, Theta
from isokat.fields.ring import Element
from isokat.native import core


class NativeSteps:
    """`FirstSteps` for e >= 4, over a field of p^2 elements with p = 3 mod 4."""

    def __init__(self, groups: NativeGroups, kernel: RunKernel, e: int) -> None:
        coefficients, P, Q, P_quarter, Q_quarter = ([*map(groups.value, pair)] for pair in kernel)
        splits = optimal_strategy(e - 3, multiply=2, evaluate=1).splits
        self._groups = groups
        self._run = core.ThetaRun(
            _loops(groups.p), coefficients, P + Q, P_quarter + Q_quarter, splits
        )
        if self._run.faults:
            raise RuntimeError("a native step failed on an isotropic kernel; please report this")
        self.length, self.null = self._run.steps, H([*map(groups.element, self._run.dual_null)])

    def image(self, pair: PointPair[Element]) -> Theta[Element]:
        values = [self._groups.value(c) for P in pair for c in P]
        return [*map(self._groups.element, self._run.image(values))]


@lru_cache(maxsize=16)
def _loops(p: int) -> core.ThetaLoops:
    return core.ThetaLoops(p)


def steps_on(groups: Groups, kernel: RunKernel, e: int) -> FirstSteps | NativeSteps:
    """Take the first steps. The native loop serves F_p^2, and begins with the second step."""
    if isinstance(groups, NativeGroups) and groups.field.degree() == 2 and e >= 4:
        return NativeSteps(groups, kernel, e)
    return first_steps(kernel, e)
