"""A division polynomial's value, at an element of any ring."""

from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.ring import Element


def division_polynomial(n: int, A: Element, x: Element) -> Element:
    """Return psi_n(x) for odd n > 0, and psi_n(x) / 2y for even n, in O(log n) operations.

    The curve is a `WeierstrassCurve` or a Montgomery coefficient.
    """
    curve = A if isinstance(A, WeierstrassCurve) else WeierstrassCurve(A, A**0, 0 * A)
    y2, slope = curve.y_squared(x), curve.derivative(x)
    y4 = (4 * y2) ** 2  # (2y)^4
    psi_3 = 4 * y2 * (3 * x + curve.a2) - slope**2
    f = {
        0: 0 * x,
        1: x**0,
        2: x**0,
        3: psi_3,
        4: 2 * slope * psi_3 - y4,
    }
    for shift in reversed(range(n.bit_length())):
        for k in range(max(5, (n >> shift) - 3), (n >> shift) + 5):
            m = k // 2
            if k % 2 == 0:
                f[k] = f[m] * (f[m + 2] * f[m - 1] ** 2 - f[m - 2] * f[m + 1] ** 2)
            else:
                left, right = f[m + 2] * f[m] ** 3, f[m - 1] * f[m + 1] ** 3
                f[k] = left - y4 * right if m % 2 else y4 * left - right
    return f[n]
