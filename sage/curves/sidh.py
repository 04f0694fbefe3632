"""SIDH and extended SIDH for one key, in the symbols of the eSIDH slides.

De Feo, Jao and Plut, "Towards quantum-resistant cryptosystems from supersingular elliptic curve
isogenies" (IACR ePrint 2011/506). Cervantes-Vazquez, Ochoa-Jimenez and Rodriguez-Henriquez, "eSIDH:
the revenge of the SIDH" (IACR ePrint 2020/021). Both schemes are broken.

A basis (P, Q) is x(P), x(Q) and x(P - Q), from which its curve follows. Each function refuses a
kernel of the wrong order. Curves must have (p + 1)^2 points over F_p(i), which `require_basis`
tests; on others the result may be a twist.
"""

from collections.abc import Callable, Sequence
from math import prod

from isokat.base.errors import InvalidCurveError, InvalidKeyError, RefusedError
from isokat.base.notes import Note, unnoted
from isokat.curves.basis import j_invariant, three_point_ladder
from isokat.curves.image_curve import coefficient_from_differential
from isokat.curves.point_order import require_order
from isokat.curves.strategy import Strategy, optimal_strategy
from isokat.curves.supersingular import is_supersingular
from isokat.curves.x_isogenies import multiply_repeatedly, walk
from isokat.curves.xline import Curve, Points, XPoint, multiply, to_doubling_constants, y_squared
from isokat.fields.encoding import coordinates
from isokat.fields.ring import Element

__all__ = [
    "crt_agreement",
    "curve_of",
    "extended_public_key",
    "kernel",
    "plain_agreement",
    "public_key",
    "quotient",
    "require_basis",
    "shared_secret",
]


Planner = Callable[[int, int, int], Strategy]
"""Returns the strategy for (the degree of a step, the steps, the points that are pushed)."""


def balanced(degree: int, steps: int, pushed: int) -> Strategy:
    """Return the best strategy if a multiplication and an evaluation cost the same."""
    return optimal_strategy(steps, 1, 1)


def curve_of(basis: Points) -> Curve:
    """Return the curve on which the third point is the difference of the first two."""
    P, Q, P_minus_Q = basis
    if not all(T.X and T.Z for T in basis):
        raise InvalidKeyError("degenerate point: x = 0 has order 2 and determines no curve")
    return to_doubling_constants(coefficient_from_differential(P, Q, P_minus_Q))


def kernel(basis: Points, n: int) -> XPoint[Element]:
    """Return P + [n]Q."""
    P, Q, P_minus_Q = basis
    return three_point_ladder(n, P, Q, P_minus_Q, curve_of(basis))


def quotient(
    E: Curve,
    K: XPoint[Element],
    ell: int,
    e: int,
    points: Points = (),
    *,
    plan: Planner = balanced,
    note: Note = unnoted,
) -> tuple[Curve, Points]:
    """Return E/<K> and the images of the points, for K of order l^e.

    A power of 2 goes by 4-isogenies. If e is odd, one 2-isogeny comes first, or second if K lies
    over (0, 0). `note` is told each isogeny's degree, kernel point and image curve.
    """
    require_order(K, ell**e, E)
    chains = [(ell, e)]  # each a degree, and its number of steps
    if ell == 2:
        chains = [(2, e % 2), (4, e // 2)]
        if e % 2 and not multiply_repeatedly(2, e - 1, K, E).X:
            if e == 1:
                raise RefusedError("the kernel (0, 0) has no 2-isogeny of this form")
            chains = [(4, 1), (2, 1), (4, e // 2 - 1)]
    *first_steps, (degree, steps) = (chain for chain in chains if chain[1])
    order = ell**e
    for first_degree, _ in first_steps:
        order //= first_degree
        E, (K, *points) = walk(
            E, multiply(order, K, E), first_degree, Strategy(()), [K, *points], note=note
        )
    return walk(E, K, degree, plan(degree, steps, len(points)), points, note=note)


def public_key(
    own: Points, n: int, ell: int, e: int, other: Points, *, plan: Planner = balanced
) -> Points:
    """Return phi(other), where phi has the kernel K = P + [n]Q of order l^e in one's own basis.

    >>> from isokat.curves.xline import x_point
    >>> from isokat.fields import quadratic_field
    >>> from isokat.parameters import lookup
    >>> toy, F = lookup("sidh-toy"), quadratic_field(431)
    >>> B2, B3 = ([x_point(F, F(list(x))) for x in xs] for xs in (toy.basis_a, toy.basis_b))
    >>> alice, bob = public_key(B2, 11, 2, 4, B3), public_key(B3, 2, 3, 3, B2)
    >>> shared_secret(bob, 11, 2, 4) == shared_secret(alice, 2, 3, 3)
    True
    """
    E_0, K = curve_of(own), kernel(own, n)
    _, images = quotient(E_0, K, ell, e, other, plan=plan)
    return images


def shared_secret(
    received: Points, n: int, ell: int, e: int, *, plan: Planner = balanced
) -> Element:
    """Return the j-invariant of E_B/<phi_B(P) + [n]phi_B(Q)>."""
    E_B, K = curve_of(received), kernel(received, n)
    E_AB, _ = quotient(E_B, K, ell, e, plan=plan)
    return j_invariant(E_AB).affine()


def extended_public_key(
    B3: Points,
    B5: Points,
    n3: int,
    n5: int,
    e3: int,
    e5: int,
    B2: Points,
    *,
    plan: Planner = balanced,
) -> Points:
    """Return eSIDH's key of side b: the image of the basis B2, given those of order 3^e3, 5^e5."""
    E_0 = curve_of(B3)
    K3, K5 = kernel(B3, n3), kernel(B5, n5)
    E_3, (phi3_K5, *images) = quotient(E_0, K3, 3, e3, [K5, *B2], plan=plan)
    return quotient(E_3, phi3_K5, 5, e5, images, plan=plan)[1]


def plain_agreement(
    ST: Points, n3: int, n5: int, e3: int, e5: int, *, plan: Planner = balanced
) -> Element:
    """Return side b's shared j from the images of S = P3 + P5 and T = Q3 + Q5: slide "eSIDH"."""
    E_A = curve_of(ST)
    K3 = multiply_repeatedly(5, e5, kernel(ST, n3), E_A)  # [5^e5](S + [n3]T)
    K5 = multiply_repeatedly(3, e3, kernel(ST, n5), E_A)  # [3^e3](S + [n5]T)
    E_3, [phi3_K5] = quotient(E_A, K3, 3, e3, [K5], plan=plan)
    E_AB, _ = quotient(E_3, phi3_K5, 5, e5, plan=plan)
    return j_invariant(E_AB).affine()


def crt_agreement(ST: Points, n35: int, e3: int, e5: int, *, plan: Planner = balanced) -> Element:
    """Return the same j by one ladder: slide "CRT + eSIDH". n35 is n3 mod 3^e3 and n5 mod 5^e5."""
    E_A = curve_of(ST)
    K = kernel(ST, n35)  # S + [n35]T
    K3 = multiply_repeatedly(5, e5, K, E_A)
    E_3, [phi3_K] = quotient(E_A, K3, 3, e3, [K], plan=plan)  # phi3(K) has order 5^e5
    E_AB, _ = quotient(E_3, phi3_K, 5, e5, plan=plan)
    return j_invariant(E_AB).affine()


def require_basis(basis: Points, powers: Sequence[tuple[int, int]]) -> None:
    """Refuse all but a basis of order prod(l^e) on a supersingular curve over F_p(i).

    The verdict is proved, given that p is prime.
    """
    E, (P, Q, _) = curve_of(basis), basis
    A, N = E.affine(), prod(ell**e for ell, e in powers)
    if A**2 == 4:
        raise InvalidCurveError("singular curve: A^2 = 4")
    real, imaginary = coordinates(A)
    if not is_supersingular(int(A.parent().characteristic()), (real, imaginary)):
        raise InvalidCurveError("ordinary curve: it is not supersingular")
    if not y_squared(P.affine(), A).is_square():
        raise InvalidKeyError("wrong twist: the points are not on the curve")
    for ell, _ in powers:
        U, V = multiply(N // ell, P, E), multiply(N // ell, Q, E)  # a basis of the l-torsion?
        if any(T.is_infinity() or not multiply(ell, T, E).is_infinity() for T in (U, V)):
            order = " * ".join(f"{q}^{e}" for q, e in powers)
            raise InvalidKeyError(f"wrong order: P and Q must both have order {order}")
        if any(multiply(k, U, E).affine() == V.affine() for k in range(1, ell)):
            raise InvalidKeyError(f"dependent points: P and Q do not span the {ell}-torsion")
