"""`Isogeny` against Sage's own isogenies and group law, on random curves over small fields."""

import pickle
import random
from math import prod

import pytest

from isokat import _sage
from isokat.base.errors import RefusedError
from isokat.isogenies import Isogeny

FIELDS = [(3, 1), (5, 1), (7, 1), (11, 1), (13, 1), (101, 1), (419, 1), (1009, 1)]
FIELDS += [(3, 2), (5, 2), (7, 2), (11, 2), (13, 2), (19, 2), (3, 3), (5, 3)]


def random_field(p, k, rng):
    if k == 1:
        return _sage.GF(p)
    ring = _sage.GF(p)["t"]
    while not (modulus := ring([*(rng.randrange(p) for _ in range(k)), 1])).is_irreducible():
        pass
    return _sage.GF((p, k), "z", modulus=modulus)


def random_curve(F):
    """A Montgomery curve or its twist, half of the time in a long Weierstrass form."""
    while (A := F.random_element()) ** 2 == 4 or not (B := F.random_element()):
        pass
    B = B if _sage.randint(0, 2) else 1
    E = _sage.EllipticCurve(F, [0, A * B, 0, B * B, 0])
    if _sage.randint(0, 1):
        return E
    return E.change_weierstrass_model(B, *(F.random_element() for _ in range(3)))


def cases(p, k, count, seed=0):
    rng = random.Random(f"{p} {k} {seed}")
    with _sage.seed(rng.getrandbits(32)):
        F = random_field(p, k, rng)
        for _ in range(count):
            E = random_curve(F)
            K = E.random_point()
            yield E, rng.choice(K.order().divisors()[:-1] or [1]) * K


def require_right(phi, E, K):
    theirs = E.isogeny(K, algorithm="factored")
    image, n = phi.codomain(), K.order()
    assert phi.domain() is E and phi.degree() == n == prod(step.degree for step in phi.steps())
    u = phi.scaling_factor() / theirs.scaling_factor()
    ontos = [w for w in theirs.codomain().isomorphisms(image) if w.u == u]
    points = [E.random_point() for _ in range(3)] + [K, E(0), *E(0).division_points(2)]
    assert any(all(phi(R) == w(theirs(R)) for R in points) for w in ontos)  # one, unless p = 3
    for R in points:
        assert phi(R).curve() is image
        assert not R or phi.x(R[0]) == (phi(R)[0] if phi(R) else None)
    dual = phi.dual()
    assert all(dual(phi(R)) == n * R for R in points)
    S = image.random_point()
    assert phi(dual(S)) == n * S


@pytest.mark.parametrize("p, k", FIELDS)
def test_random_curves_and_kernels(p, k):
    for E, K in cases(p, k, 3):
        require_right(Isogeny(E, K), E, K)


@pytest.mark.slow
@pytest.mark.parametrize("p, k", FIELDS)
def test_many_more_on_both_backends(p, k):
    for E, K in cases(p, k, 40, seed=1):
        require_right(phi := Isogeny(E, K), E, K)
        reference = Isogeny(E, K, backend="reference")
        assert phi.steps() == reference.steps()
        assert reference(R := E.random_point()) == phi(R)


@pytest.mark.parametrize("backend", ["native", "reference"])
@pytest.mark.parametrize("p", [11, pytest.param(13, marks=pytest.mark.slow)])
def test_every_kernel_of_even_order_on_every_montgomery_curve(p, backend):
    """This covers (0, 0), x = 1 and x = -1, and images without a Montgomery model."""
    F = _sage.GF(p)
    for A in set(F) - {F(2), F(-2)}:
        E = _sage.EllipticCurve(F, [0, A, 0, 1, 0])
        for K in {P[0]: P for P in E if P.order() in (2, 4, 6, 8)}.values():
            require_right(Isogeny(E, K, backend=backend), E, K)


@pytest.mark.parametrize("p, k", [(11, 1), (13, 1), (103, 1), (7, 2), (5, 2)])
def test_an_x_of_the_twist_as_kernel_and_as_argument(p, k):
    for E, _ in cases(p, k, 4, seed=2):
        F = E.base_field()
        x = next((x for x in F if not E.is_x_coord(x)), None)
        phi = Isogeny(E, x)
        assert phi.x(x) is None and phi.codomain().order() == E.order()
        h, f = phi.kernel_polynomial(), phi.x_rational_map()
        assert h.degree() == phi.degree() // 2 and h.divides(E.division_polynomial(phi.degree()))
        assert all(phi.x(t) == (f(t) if h(t) else None) for t in F)
        R, S = E.random_point(), E.random_point()
        assert phi(R + S) == phi(R) + phi(S) and phi.dual()(phi(R)) == phi.degree() * R


@pytest.mark.parametrize("p, k", [(11, 1), (101, 1), (7, 2), (5, 2)])
def test_it_behaves_as_one_of_sages(p, k):
    for E, K in cases(p, k, 2, seed=3):
        phi, R = Isogeny(E, K), E.random_point()
        image, theirs = phi.codomain(), E.isogeny(K)
        [same] = [
            w * theirs for w in theirs.codomain().isomorphisms(image) if w.u == phi.scaling_factor()
        ]
        assert phi == same and phi != -same and -phi == -same
        assert phi.kernel_polynomial() == theirs.kernel_polynomial()
        assert phi.rational_maps() == same.rational_maps() and phi.is_separable()
        assert (phi + phi)(R) == 2 * phi(R) and (-phi)(R) == -phi(R)
        assert (image.scalar_multiplication(3) * phi)(R) == 3 * phi(R)
        assert prod(reversed(phi.factors()[:-1]), start=phi.factors()[-1]) == phi
        assert pickle.loads(pickle.dumps(phi))(R) == phi(R) and hash(phi) == hash(Isogeny(E, -K))
        if phi.degree() % p:
            back = pickle.loads(pickle.dumps(phi.dual() * phi))
            assert isinstance(back, Isogeny) and back == E.scalar_multiplication(phi.degree())
            assert back.dual()(R) == phi.degree() * R
            assert all(f(f.domain().random_point()) in f.codomain() for f in back.factors())
        w = image.isomorphism_to(image.change_weierstrass_model(2, 1, 1, 1))
        assert isinstance(w * phi, Isogeny) and (w * phi)(R) == w(phi(R))


@pytest.mark.parametrize("p", [5, 7])
def test_sages_steps_run_only_if_the_curve_has_no_montgomery_model(p):
    F = _sage.GF(p)
    montgomery = [
        _sage.EllipticCurve(F, [0, A * B, 0, B * B, 0])
        for A in F
        for B in (1, F.multiplicative_generator())
        if A * A != 4
    ]
    for a, b in ((a, b) for a in F for b in F if 4 * a**3 + 27 * b**2):
        E = _sage.EllipticCurve(F, [a, b])
        if any(E.is_isomorphic(M) for M in montgomery):
            assert Isogeny(E, E(0)).codomain() is E
        else:
            assert Isogeny(E, K := E.gens()[0]).backend == "sage"
            with pytest.raises(RefusedError, match="no Montgomery model"):
                Isogeny(E, K, backend="native")
