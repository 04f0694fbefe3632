"""A seeded program gives the same numbers with or without a call of ours."""

import pytest

from isokat import _sage
from isokat.checks import check, search, supersingularity_checks
from isokat.curves.glv import glv_curve
from isokat.curves.hasegawa import smith_curve
from isokat.fields import quadratic_field, square_root
from isokat.isogenies import Isogeny, torsion_basis


def curve():
    return _sage.EllipticCurve(quadratic_field(431), [1, 0])


def compare_and_invert():
    phi, psi = (Isogeny(curve(), torsion_basis(curve(), 432)[::k], model="sage") for k in (1, -1))
    return phi == psi, phi.inverse_image(phi.codomain()(0), all=True), phi.kernel_gens()


@pytest.mark.parametrize(
    "call",
    [
        lambda: glv_curve(_sage.EllipticCurve(_sage.GF(43), [0, 7])),
        lambda: smith_curve(31, 2).decomposition(),
        lambda: supersingularity_checks(curve()),
        lambda: square_root(_sage.GF((10009, 3), "z").gen() ** 2),
        compare_and_invert,
        lambda: check(search("csidh", 24)),
    ],
)
def test_the_state_is_left_as_it_was(call):
    def draws(work):
        with _sage.seed(1):
            before = _sage.pari.getrand()
            work()
            return _sage.ZZ.random_element(2**64), _sage.pari.getrand() == before

    assert draws(call) == draws(list)


def test_our_own_draws_do_not_depend_on_the_users_state():
    def draw(seed):
        _sage.pari.setrand(seed)
        with _sage.own_random_state():
            return _sage.pari.random(2**64), _sage.ZZ.random_element(2**64)

    assert draw(55) == draw(56)
