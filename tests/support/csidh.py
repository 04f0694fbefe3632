"""Full-point data from Sage, for testing the x-only formulas."""

from functools import cache

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.fields import prime_field


def sage_curve(p, A, a4=1):
    with _sage.without_primality_proofs():
        return _sage.EllipticCurve(prime_field(p), [0, A, 0, a4, 0])


def point_of_order(E, order):
    """Return a point of that odd order on a supersingular curve over F_p."""
    F, stream = E.base_field(), Stream("point of order", order)
    p = int(F.order())
    with _sage.without_primality_proofs():
        while True:
            x = F(stream.below(p))
            if E.is_x_coord(x):
                K = (p + 1) // order * E.lift_x(x)
                if all(order // q * K for q in _sage.ZZ(order).prime_divisors()):
                    return K


def x_of(P):
    return P[0] if P else None


@cache
def supersingular_coefficients(p):
    """Classify every A by PARI's point count."""
    candidates = (A for A in range(p) if A not in (2, p - 2))
    return [A for A in candidates if _sage.pari.ellinit([0, A, 0, 1, 0], p).ellcard() == p + 1]


def is_square(a, p):
    return _sage.pari.kronecker(a, p) == 1


def valid_coefficients(parameters):
    p = parameters.p
    return [
        A
        for A in supersingular_coefficients(p)
        if is_square(A * A - 4, p) == parameters.on_surface
        and not (parameters.on_surface and is_square(A + 2, p))
    ]
