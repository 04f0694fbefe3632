"""Smith's family on a user's prime, and GLV on a user's curve."""

import pytest

from isokat import _sage
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.checks import search
from isokat.curves.glv import glv_curve
from isokat.curves.hasegawa import smith_curve
from isokat.fields import prime_field, to_value
from isokat.parameters import lookup


@pytest.mark.parametrize("p", [101, 103, 107, 113])
@pytest.mark.parametrize("twist", [False, True])
def test_psi_is_its_eigenvalue_in_every_class_modulo_8(p, twist):
    tested = 0
    for s in range(1, 12):
        try:
            smith = smith_curve(p, s)
            lattice = smith.decomposition(twist=twist)
        except RefusedError:
            continue
        E, B = smith.curve(twist=twist), smith.B if twist else 1
        assert smith.order(twist=twist) == _sage.pari.ellinit(list(E.a_invariants())).ellcard()
        assert max(E.order().prime_factors()) == lattice.N
        if P := E.order() // lattice.N * E.random_point():
            x, y = smith.psi((P[0] / B, P[1] / B**2), twist=twist)
            a, b = lattice.decompose(1234)
            assert a * P + b * E(B * x, B**2 * y) == 1234 * P
        tested += 1
    assert tested >= 2


def test_the_papers_curve_with_its_order_given():
    chs = lookup("chs-127")
    smith = smith_curve(chs.p, chs.s)
    assert to_value(smith.A) == chs.A
    smith.curve().set_order(4 * chs.N)
    assert smith.eigenvalue() == chs.decomposition.eigenvalue
    assert smith.eigenvalue(twist=True) == chs.twist_decomposition.eigenvalue


def test_secp256k1_has_the_published_constants():
    """They are those of libsecp256k1."""
    E = _sage.EllipticCurve(prime_field(2**256 - 2**32 - 977), [0, 7])
    phi, lattice = glv_curve(E)
    assert lattice.N == 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
    assert lattice.eigenvalue == 0x5363AD4CC05C30E0A5261C028812645A122E22EA20816678DF02967C1B23BD72
    P = E.lift_x(E.base_ring()(1))
    assert phi(P)[0] == 0x7AE96A2B657C07106E64479EAC3434E99CF0497512F58995C1396C28719501EE
    a, b = lattice.decompose(3**160)
    assert a * P + b * phi(P) == 3**160 * P and max(abs(a), abs(b)) < 2**128


def test_j_1728_in_a_long_form_and_the_refusals():
    E = _sage.EllipticCurve(_sage.GF(1009), [11, 0]).change_weierstrass_model(3, 1, 4, 1)
    phi, lattice = glv_curve(E)
    assert all(
        phi(P) == lattice.eigenvalue * P for P in (E.order() // lattice.N * R for R in E.gens())
    )
    for cause, p, invariants in ("j = 0 or 1728", 1013, [1, 1]), ("not defined", 1019, [1, 0]):
        with pytest.raises(RefusedError, match=cause):
            glv_curve(_sage.EllipticCurve(_sage.GF(p), invariants))
    with pytest.raises(RefusedError, match="odd prime"):
        glv_curve(E, 4)


@pytest.mark.parametrize("bits, p, s", [(5, 31, 2), (7, 103, 42), (8, 223, 8), (16, 65479, 146)])
def test_the_search_finds_what_counting_every_curve_finds(bits, p, s):
    found = search("xline", bits)
    assert (found.p, found.s) == (p, s) and search("xline", bits, prime=p).s == s
    smith = smith_curve(p, s)
    assert (smith.order(), smith.order(twist=True)) == (4 * found.N, 8 * found.N_twist)


def test_the_search_refuses_by_name():
    with pytest.raises(LimitError):
        search("xline", 127)
    with pytest.raises(InputError, match="7 modulo 24"):
        search("xline", 7, prime=101)
    with pytest.raises(RefusedError, match="no twist-secure"):
        search("xline", 6)
