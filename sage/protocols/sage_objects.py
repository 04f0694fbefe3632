"""The schemes' points and isogenies as Sage objects. The arguments are already validated."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from isokat import _sage
from isokat.curves import chains, morphisms
from isokat.curves.image_curve import coefficient_from_differential
from isokat.curves.smith import SmithCurve
from isokat.curves.xline import montgomery_curve, multiply, x_point, y_squared
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families.sidh import Basis, Side


def csidh_isogeny(E: Any, primes: Sequence[int], exponents: Sequence[int]) -> Any:
    """Return the isogeny from E along which the key acts, smallest prime first."""
    steps, image = [], E
    for ell, e in zip(primes, exponents, strict=True):
        for _ in range(abs(e)):
            steps.append(morphisms.isogeny(image, _kernel_x(image, ell, rational=e > 0), ell))
            image = steps[-1].codomain()
    return morphisms.composite(E, steps)


def _kernel_x(E: Any, ell: int, *, rational: bool) -> Any:
    F, a = E.base_field(), E.a2()
    xs = (F(x) for x in count(2) if y_squared(F(x), a).is_square() == rational)
    cofactor, curve = (int(F.order()) + 1) // ell, montgomery_curve(F, a)
    multiples = (multiply(cofactor, x_point(F, x), curve) for x in xs)
    return next(K for K in multiples if not K.is_infinity()).affine()


def sidh_points(p: int, basis: Basis) -> tuple[Any, Any]:
    """Return P and Q, with the relative sign that x(P - Q) gives, on the curve through them."""
    F = quadratic_field(p)
    xs = [from_value(F, x) for x in basis]
    E = morphisms.elliptic_curve(
        coefficient_from_differential(*(x_point(F, x) for x in xs)).affine()
    )
    P, Q = morphisms.point(E, xs[0]), morphisms.point(E, xs[1])
    return P, Q if (P - Q)[0] == xs[2] else -Q


def sidh_isogeny(p: int, basis: Basis, side: Side, n: int) -> Any:
    """Return the quotient by P + [n]Q, in the steps and on the models of the key exchange."""
    P, Q = sidh_points(p, basis)
    E, F = P.curve(), P.curve().base_field()
    steps, image, K, order = [], E, x_point(F, (P + n * Q)[0]), side.order
    curve = montgomery_curve(F, E.a2())
    for degree in _degrees(side, is_over_origin=not multiply(order // 2, K, curve).X):
        order //= degree
        generator = multiply(order, K, curve)
        steps.append(morphisms.isogeny(image, generator.affine(), degree))
        curve, evaluate = chains.isogeny(curve, generator, degree)
        image, K = steps[-1].codomain(), evaluate(K)
    return morphisms.composite(E, steps)


def _degrees(side: Side, *, is_over_origin: bool) -> list[int]:
    ell, e = side.powers[0]
    if ell != 2:
        return [ell for ell, e in side.powers for _ in range(e)]
    degrees = [4] * (e // 2)
    if e % 2:
        degrees.insert(int(is_over_origin), 2)
    return degrees


def smith_endomorphism(curve: SmithCurve, P: Any) -> Any:
    """Return psi as the quotient by (0, 0) and then Frobenius. P, of odd order, fixes its sign."""
    E, conjugate = P.curve(), morphisms.elliptic_curve(curve.A.conjugate())
    with _sage.without_primality_proofs():
        quotient, frobenius = E.isogeny(E(0, 0), codomain=conjugate), conjugate.frobenius_isogeny(1)
        is_right = frobenius(quotient(P)).xy() == curve.psi(P.xy())
        return morphisms.composite(E, [quotient if is_right else -quotient, frobenius])
