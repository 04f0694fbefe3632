"""Radical isogenies: a chain of N-isogenies from one point of order N, with one root a step.

A state stands for a curve with a point of order N. Each formula takes rho, an N-th root, and
returns the next state, as a fraction (numerator, denominator) where it has to divide.

See Castryck, Decru and Vercauteren, "Radical Isogenies" (IACR ePrint 2020/1108). Onuki and Moriya,
"Radical Isogenies on Montgomery Curves" (IACR ePrint 2021/699).
"""

from isokat.base.errors import RefusedError
from isokat.curves.minus_model import from_orbit_two, square_root, to_orbit_two
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.ring import Element

StateFraction = tuple[Element, Element]

DEGREES = (2, 3, 4, 5, 7)
ODD_DEGREES = (3, 5, 7)


def degree_two(C: Element, rho: Element) -> StateFraction:
    """Return the next Montgomery coefficient, with rho^2 = C + 2. Cost: 1a + 1c."""
    return C + 6, 2 * rho


def degree_three(x: Element, rho: Element) -> Element:
    """Return the next x of order 3 on a Montgomery curve, with rho^3 = x^3 - x.

    Onuki and Moriya's form. Cost: 3M + 1S + 4a + 2c.
    """
    triple_square = 3 * x**2
    return (3 * x * rho + triple_square - 1) * rho + (triple_square - 2) * x


def degree_three_weierstrass(a1: Element, a3: Element, rho: Element) -> tuple[Element, Element]:
    """Return the next curve y^2 + a1 xy + a3 y = x^3, with rho^3 = -a3. Cost: 2M + 3a + 3c."""
    return a1 - 6 * rho, a1 * rho * (3 * rho - a1) + 9 * a3


def degree_four(rho: Element) -> StateFraction:
    """Return the next z = 4(C + 2), with rho^4 = z. Cost: 1M + 3S + 2a."""
    return ((rho + 2) ** 2) ** 2, rho * (rho**2 + 4)


def degree_five(rho: Element) -> StateFraction:
    """Return the next b of Tate's form with c = b, with rho^5 = b. Cost: 7M + 8a."""
    above = (((rho + 3) * rho + 4) * rho + 2) * rho + 1
    below = (((rho - 2) * rho + 4) * rho - 3) * rho + 1
    return rho * above, below


def degree_seven(t: Element, rho: Element) -> StateFraction:
    """Return the next t = b / c of Tate's form, with rho^7 = t^4 (t - 1).

    Cost: 9M + 1S + 19a + 12c.
    """
    t2 = t**2
    t3 = t2 * t
    k0 = t3 * (3 * t2 - 16 * t + 12)
    k1 = t2 * (3 * t2 - 9 * t + 5)
    k2 = t + t2 - 5 * t3
    k3 = t3 - 10 * t2 + 4 * t
    k4 = 4 * t2 - 12 * t + 2
    top = k4 - 7 * (rho + 1) * rho
    return (((top * rho + k3) * rho + k2) * rho + k1) * rho + k0, t2 * (t3 - 8 * t2 + 5 * t + 1)


def root(x: Element, N: int) -> Element:
    """Return the N-th root that the formulas need, for p = 7 mod 8 and an odd N prime to p - 1.

    An odd root is unique. The square root is the one that is a square, and the fourth root is a
    square just when p = 15 mod 16.
    """
    p = int(x.parent().characteristic())
    if N == 2:
        return square_root(x)
    rho = x ** ((p + 1) // 8 if N == 4 else pow(N, -1, p - 1))
    if rho**N != x:
        raise RefusedError("the element is not a square")
    return -rho if N == 4 and p % 16 == 7 else rho


def step(N: int, state: Element) -> Element:
    """Return the state after one isogeny of a degree in `DEGREES`."""
    if N == 2:
        above, below = degree_two(state, root(state + 2, 2))
    elif N == 3:
        return degree_three(state, root(state**3 - state, 3))
    elif N == 4:
        above, below = degree_four(root(state, 4))
    elif N == 5:
        above, below = degree_five(root(state, 5))
    else:
        above, below = degree_seven(state, root(state**4 * (state - 1), 7))
    return above / below


def to_tate(A: Element, x: Element, y: Element) -> tuple[Element, Element]:
    """Return b and c of the form y^2 + (1 - c) xy - by = x^3 - bx^2 that moves (x, y) to (0, 0).

    The point lies on the Montgomery curve A, and its order is above 3.
    """
    s = (3 * x**2 + 2 * A * x + 1) / (2 * y)
    w = (A + 3 * x - s**2) / (2 * y)
    return -2 * y * w**3, 1 - 2 * s * w


def completed_square(a1: Element, a2: Element, a3: Element) -> WeierstrassCurve:
    """Return y^2 + a1 xy + a3 y = x^3 + a2 x^2 in the form without xy and y."""
    return WeierstrassCurve(a1**2 / 4 + a2, a1 * a3 / 2, a3**2 / 4)


def curve_of(N: int, state: Element) -> WeierstrassCurve:
    """Return the curve of a state of odd degree."""
    if N == 3:
        A = (1 - 6 * state**2 - 3 * state**4) / (4 * state**3)
        return WeierstrassCurve(A, A**0, 0 * A)
    c = state if N == 5 else state**2 - state
    b = state if N == 5 else state * c
    return completed_square(1 - c, -b, -b)


def state_of(N: int, A: Element, x: Element) -> Element:
    """Return the state for a rational point of odd order N on the Montgomery curve A."""
    if N == 3:
        return x
    b, c = to_tate(A, x, square_root(x**3 + A * x**2 + x))
    return b if N == 5 else b / c


def floor_coefficient(E: WeierstrassCurve) -> Element:
    """Return the A of a curve on the floor, for p = 2 mod 3.

    Its cubic has one root in F_p, so the radicand of Cardano's formula is a square.
    """
    centre = -E.a2 / 3
    P, Q = E.derivative(centre), E.y_squared(centre)
    d = square_root(Q**2 / 4 + P**3 / 27)
    r = centre + root(d - Q / 2, 3) + root(-d - Q / 2, 3)
    return (3 * r + E.a2) / square_root(E.derivative(r))


def walk_odd(N: int, A: Element, x: Element, steps: int) -> Element:
    """Take steps >= 0 isogenies from a floor curve, the first with the rational kernel point x."""
    state = state_of(N, A, x)
    for _ in range(steps):
        state = step(N, state)
    return floor_coefficient(curve_of(N, state))


def walk_two(a: Element, steps: int) -> Element:
    """Apply the ideal above 2 to a valid curve of the minus model, two steps to a root."""
    if steps <= 0:
        return -walk_two(-a, -steps) if steps else a
    z = 4 * (to_orbit_two(a) + 2)
    for _ in range(steps // 2):
        z = step(4, z)
    C = z / 4 - 2
    return from_orbit_two(step(2, C) if steps % 2 else C)
