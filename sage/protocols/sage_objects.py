"""The schemes' points and isogenies as Sage objects. The arguments are already validated."""

from typing import Any

from isokat import _sage
from isokat.curves import morphisms
from isokat.curves.image_curve import coefficient_from_differential
from isokat.curves.smith import SmithCurve
from isokat.curves.xline import x_point
from isokat.fields.encoding import Pair
from isokat.fields.finite import quadratic_field
from isokat.parameters.families.sidh import Basis, Side


def sage_element(value: Pair, p: int, i: Any) -> Any:
    """Return an element of the field of the user's root i, or without one of `quadratic_field`."""
    return value[0] + value[1] * (quadratic_field(p).gen() if i is None else i)


@_sage.without_primality_proofs()
def sidh_points(p: int, basis: Basis, i: Any) -> tuple[Any, Any]:
    """Return P and Q, with the relative sign that x(P - Q) gives, on the curve through them."""
    xs = [sage_element(x, p, i) for x in basis]
    E = morphisms.elliptic_curve(
        coefficient_from_differential(*(x_point(x.parent(), x) for x in xs)).affine()
    )
    P, Q = morphisms.point(E, xs[0]), morphisms.point(E, xs[1])
    return P, Q if (P - Q)[0] == xs[2] else -Q


def sidh_isogeny(P: Any, Q: Any, side: Side, n: int, backend: str) -> Any:
    """Return the quotient by P + [n]Q, in the steps and on the models of the key exchange."""
    from isokat.isogenies import schemes  # which loads Sage

    with _sage.without_primality_proofs():
        return schemes.sidh_isogeny(P.curve(), (P + n * Q)[0], side.powers, backend)


def smith_endomorphism(curve: SmithCurve, P: Any) -> Any:
    """Return psi as the quotient by (0, 0) and then Frobenius. P, of odd order, fixes its sign."""
    E, conjugate = P.curve(), morphisms.elliptic_curve(curve.A.conjugate())
    with _sage.without_primality_proofs():
        quotient, frobenius = E.isogeny(E(0, 0), codomain=conjugate), conjugate.frobenius_isogeny(1)
        is_right = frobenius(quotient(P)).xy() == curve.psi(P.xy())
        return morphisms.composite(E, [quotient if is_right else -quotient, frobenius])
