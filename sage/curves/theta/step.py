"""A (2,2)-isogeny between Jacobians, whose kernel is that of [4]K1 and [4]K2.

u and v are the HS of K1 and K2, which have order 8.
"""

from isokat.curves.theta.structure import HS, H, Theta, times
from isokat.fields.ring import R


def dual_null(u: Theta[R], v: Theta[R]) -> Theta[R]:
    """Return the image's Delta = (u0 v0 v1, u1 v0 v1, u0 v1 v2, u1 v0 v3). Cost: 6M."""
    u0_v1, u1_v0 = u[0] * v[1], u[1] * v[0]
    return u0_v1 * v[0], u1_v0 * v[1], u0_v1 * v[2], u1_v0 * v[3]


def is_isotropic(u: Theta[R], Delta: Theta[R]) -> bool:
    """Tell whether u2 Delta_3 = u3 Delta_2. Cost: 2M."""
    return bool(u[2] * Delta[3] == u[3] * Delta[2])


def image(P: Theta[R], over_Delta: Theta[R]) -> Theta[R]:
    """Return H(HS(P) / Delta). Cost: 4M + 4S + 16a."""
    return H(times(HS(P), over_Delta))
