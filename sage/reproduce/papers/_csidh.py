"""The isogeny on which the two CSIDH papers' formulas are counted."""

from typing import NamedTuple

from isokat.curves.costello_hisil import kernel_points
from isokat.curves.xline import DoublingConstants, XPoint, montgomery_curve, multiply, x_point
from isokat.fields.finite import prime_field
from isokat.fields.ring import Element
from isokat.parameters.families.csidh import CsidhParameters


class FormulaInputs(NamedTuple):
    """Arguments for the formulas: a curve, a point, and a kernel."""

    curve: DoublingConstants[Element]
    P: XPoint[Element]
    kernel: list[XPoint[Element]]


def isogeny_from_start(parameters: CsidhParameters, ell: int) -> FormulaInputs:
    """Return an isogeny of degree l from the set's start curve."""
    F, p = prime_field(parameters.p), parameters.p
    curve = montgomery_curve(F, parameters.start)
    multiples = (multiply((p + 1) // ell, x_point(F, x), curve) for x in range(2, p))
    K = next(K for K in multiples if not K.is_infinity())
    return FormulaInputs(curve, x_point(F, 2), kernel_points(K, ell, curve))
