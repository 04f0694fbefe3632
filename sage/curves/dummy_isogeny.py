"""An isogeny, or a dummy that does the same operations: Onuki et al. (2019), section 3.1.

A dummy must still remove the l-torsion from the point P. It runs the kernel's additions on P in
place of the kernel point, and two more then give [l]P.

See Onuki et al., "A Faster Constant-time Algorithm of CSIDH keeping Two Points" (IACR ePrint
2019/353).
"""

from collections.abc import Sequence

from isokat.curves.costello_hisil import kernel_points
from isokat.curves.formula import BUILT_IN, Formula, isogeny
from isokat.curves.xline import DoublingConstants, XPoint, x_add, x_double
from isokat.fields.ring import R

__all__ = ["isogeny_or_dummy"]


def multiple_by_degree(multiples: Sequence[XPoint[R]], curve: DoublingConstants[R]) -> XPoint[R]:
    """Return [2d + 1]P = [d + 1]P + [d]P from P, ..., [d]P, if P has odd order above d.

    For d = 1 the first addition is a doubling, with 2a less. Otherwise, Cost: 8M + 4S + 12a.
    """
    P, last = multiples[0], multiples[-1]
    following = x_add(last, P, multiples[-2]) if len(multiples) > 1 else x_double(P, curve)
    return x_add(following, last, P)


def isogeny_or_dummy(
    curve: DoublingConstants[R],
    Q: XPoint[R],
    ell: int,
    points: Sequence[XPoint[R]],
    *,
    real: bool,
    formula: Formula = BUILT_IN,
) -> tuple[DoublingConstants[R], list[XPoint[R]]]:
    """Return the next curve and points. Q has order l, and is a multiple of the first point.

    A real step maps the curve and the n points. A dummy multiplies the first point by l and keeps
    the rest. Each computes both and drops one. With l = 2d + 1 of t bits, w of them set,
    Cost: (6d + 4d * n + 2w + 2)M + (2d + 2n + 2t + 6)S + (8d + 2d * n + 2n + 6)a.
    """
    P, *others = points
    multiples = kernel_points(Q if real else P, ell, curve)
    ell_P = multiple_by_degree(multiples, curve)
    image_curve, images = isogeny(formula, curve, multiples, points)
    return (image_curve, images) if real else (curve, [ell_P, *others])
