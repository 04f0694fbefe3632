"""Every form of kernel and every argument of `E.isogeny`, against Sage on small fields."""

import pickle
from itertools import islice, product

import pytest

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.isogenies import Isogeny

slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def seeded():
    with _sage.seed(28):
        yield


def curves(q):
    """One curve of each isomorphism class, in a long Weierstrass form."""
    F = _sage.GF(q, "z")
    for j in F:
        for E in _sage.EllipticCurve(j=j).twists():
            yield E.change_weierstrass_model(-1, *(F.random_element() for _ in range(3)))


def subgroups(E):
    """Two generators of each group of rational points, and Sage's isogeny with that kernel."""
    cyclic = {frozenset(k * P for k in range(E.order())): P for P in E}
    spans = {
        frozenset(R + S for R in G for S in H): [cyclic[G], cyclic[H]]
        for G, H in product(cyclic, repeat=2)
    }
    return [(gens, E.isogeny(gens, algorithm="traditional")) for gens in spans.values()]


def require_same(phi, theirs):
    assert (phi.codomain(), phi.degree()) == (theirs.codomain(), theirs.degree())
    E = phi.domain()
    R = E.change_ring(E.base_ring().extension(3, "v")).random_point()
    assert all(phi(P) == theirs(P) for P in E) and phi._eval(R) == theirs._eval(R)
    assert phi.scaling_factor() == theirs.scaling_factor()


def require_methods(phi, theirs):
    E, image, n = phi.domain(), phi.codomain(), phi.degree()
    R = E.change_ring(E.base_ring().extension(5, "v")).random_point()
    assert phi.dual()._eval(phi._eval(R)) == n * R and phi.dual().degree() == n
    assert phi == theirs and phi != -theirs and hash(phi) == hash(theirs)
    assert phi.kernel_polynomial() == theirs.kernel_polynomial()
    assert pickle.loads(pickle.dumps(phi.dual())) == phi.dual()
    assert (phi.dual() * phi).trace() == 2 * n
    for f in phi, phi.dual():
        for Q in f.codomain():
            above = {P for P in f.domain() if f(P) == Q}
            assert set(f.inverse_image(Q, all=True)) == above
            assert f._on_points.preimage(Q) in (above or [None])
    kernel = phi._on_points.kernel
    assert kernel.n * kernel.m == sum(not phi(P) for P in E)
    x = E.base_ring()["x"].gen()
    for P in E.gens():
        assert phi.push_subgroup(x - P[0]) == (x - phi(P)[0] if phi(P) else 1)
        assert phi.x(P[0]) == (phi(P)[0] if phi(P) else None) and phi(P).curve() == image


def check_curve(E, methods):
    for gens, theirs in subgroups(E):
        target = theirs.codomain().change_weierstrass_model(-1, 1, 0, 1)
        onto = E.isogeny(gens, codomain=target)
        require_same(phi := Isogeny(E, gens, codomain=target), onto)
        require_same(Isogeny(E, theirs.kernel_polynomial(), model="sage"), theirs)
        assert Isogeny(E, gens).kernel_polynomial() == theirs.kernel_polynomial()
        if methods:
            require_methods(phi, theirs.codomain().isomorphism_to(target) * theirs)


@pytest.mark.parametrize("q", [2, 3, 7])
def test_every_rational_subgroup_of_some_curves(q):
    for number, E in enumerate(islice(curves(q), 0, None, q)):
        check_curve(E, methods=number == 0)


@slow
@pytest.mark.parametrize("q", [2, 3, 4, 5, 7, 8, 9, 11])
def test_every_rational_subgroup_of_every_curve(q):
    for E in curves(q):
        check_curve(E, methods=True)


@pytest.mark.parametrize("q", [3, *(pytest.param(q, marks=slow) for q in (2, 4, 5, 7))])
def test_every_small_polynomial_is_taken_exactly_if_it_is_a_kernel(q):
    """The points above the roots lie in the extension of degree 4, where closure is tested."""
    for E in islice(curves(q), 3 if q == 3 else None):
        F = E.base_ring()
        ring, big = F["x"], E.change_ring(F.extension(4, "v"))
        for h in (h for d in (1, 2) for h in ring.polynomials(of_degree=d) if h.is_monic()):
            xs = h.change_ring(big.base_ring()).roots(multiplicities=False)
            points = {big(0), *(P for x in xs for P in big.lift_x(x, all=True))}
            if len(xs) == h.degree() and all(P + Q in points for P, Q in product(points, repeat=2)):
                theirs, R = big.isogeny(list(points), algorithm="traditional"), big.random_point()
                for kernel in h, list(points):
                    phi = Isogeny(E, kernel, model="sage")
                    assert phi.domain() is E and phi._eval(R) == theirs(R)
            else:
                with pytest.raises(RefusedError, match="not the x-coordinates of a subgroup"):
                    Isogeny(E, h)


@pytest.mark.parametrize(
    ("q", "n"),
    [
        (5, 2),
        (4, 3),
        *(pytest.param(*x, marks=slow) for x in [(7, 3), (5, 4), (9, 2), (3, 4), (5, 6)]),
    ],
)
def test_the_whole_torsion_over_an_extension(q, n):
    for E in islice(curves(q), 1, 3):
        k = next(k for k in range(1, 49) if has_torsion(E, k, n))
        big = E.change_ring(E.base_ring().extension(k, "v"))
        gens = [G.order() // n * G for G in (g.element() for g in big.abelian_group().gens())]
        theirs, R = big.isogeny(gens, algorithm="traditional"), big.random_point()
        for kernel in gens, E.division_polynomial(n).radical():
            phi = Isogeny(E, kernel, model="sage")
            assert phi.degree() == n * n and phi._eval(R) == theirs(R)
        assert phi.kernel_subgroup(extend=True).invariants() == (n, n)


def has_torsion(E, k, n):
    if E.order(extension_degree=k) % n**2:
        return False
    invariants = E.change_ring(E.base_ring().extension(k, "v")).abelian_group().invariants()
    return len(invariants) == 2 and invariants[0] % n == 0


def test_a_kernel_in_an_extension_must_be_fixed_by_frobenius():
    E = _sage.EllipticCurve(_sage.GF(419), [1, 0])
    big = E.change_ring(_sage.GF(419**2, "i", modulus=[1, 0, 1]))
    K, twisted = big(178, 52), big.lift_x(big.base_ring()(-178))
    assert Isogeny(E, K) == Isogeny(E, 178) and Isogeny(E, twisted) == Isogeny(E, -178)
    assert Isogeny(E, twisted).backend == "native" and Isogeny(E, [K + twisted, K]).degree() == 9
    for kernel in K + twisted, (K + twisted)[0]:
        with pytest.raises(RefusedError, match="Frobenius moves it"):
            Isogeny(E, kernel)


def test_a_point_over_a_quotient_ring_and_an_x_of_a_twist_with_no_model():
    F = _sage.GF(25, "z")
    E = next(E for E in curves(25) if E.order() % 2 and E.j_invariant())
    x = next(x for x in F if not E.is_x_coord(x))
    phi = Isogeny(E, x)
    assert (
        phi.x(x) is None and phi.backend == "sage" and phi == Isogeny(E, E.lift_x(x, extend=True))
    )


def test_two_elements_are_coordinates_and_three_are_coefficients():
    E = _sage.EllipticCurve(_sage.GF(419), [1, 0])
    K = next(K for K in (84 * P for P in E) if K)
    h, phi = E.isogeny(K).kernel_polynomial(), Isogeny(E, K)
    for kernel in (
        [*K.xy()],
        K.xy(),
        [K.xy()],
        tuple(K),
        list(K),
        h,
        h.list(),
        3 * h,
        h.change_ring(_sage.ZZ),
    ):
        assert Isogeny(E, kernel) == phi and Isogeny(E, kernel=kernel).backend == "native"
    assert Isogeny(E, []).degree() == Isogeny(E, [1]).degree() == 1
    with pytest.raises(InputError, match="not a point"):
        Isogeny(E, [-178, 1])


@pytest.mark.parametrize("model", ["montgomery", "short_weierstrass", "sage", None])
@pytest.mark.parametrize("A", [0, pytest.param(6, marks=slow)])
def test_sages_choice_of_sign_under_each_algorithm(model, A):
    p = 4 * 3 * 11 * 13 * 5 * 7 * 19 * 2 - 1
    p = next(n for n in range(p, 10**10, p + 1) if _sage.is_prime(n))
    E = _sage.EllipticCurve(_sage.GF(p), [0, A, 0, 1, 0]).change_weierstrass_model(2, 1, 3, 5)
    R = E.random_point()
    G = next(G for G in iter(E.random_point, None) if G.order() % 429 == 0)
    for n, options in [
        (429, {"algorithm": "factored", "velu_sqrt_bound": 10}),
        (143, {"algorithm": "velusqrt"}),
        (13, {"velu_sqrt_bound": 10}),
        (13, {"algorithm": "factored", "velu_sqrt_bound": 10}),
        (33, {"algorithm": "traditional", "check": False}),
    ]:
        K = G.order() // n * G
        K.set_order(n)
        if model is None:
            options["codomain"] = Isogeny(E, K).codomain()
        theirs = E.isogeny(K, model=None if model == "sage" else model, **options)
        for backend in None, "sage":
            assert Isogeny(E, K, model=model, backend=backend, **options)(R) == theirs(R)


def test_a_kernel_is_found_from_the_codomain_and_the_degree():
    E = _sage.EllipticCurve(_sage.GF(419), [1, 2, 3, 4, 5])
    for theirs in E.isogenies_prime_degree([2, 3, 5, 7]):
        image = (
            E.isogeny(theirs.kernel_polynomial()).codomain().change_weierstrass_model(1, 2, 3, 4)
        )
        n = theirs.degree()
        assert Isogeny(E, None, n, codomain=image) == E.isogeny(None, image, n)


def test_wrong_arguments_are_named():
    E = _sage.EllipticCurve(_sage.GF(419), [1, 0])
    image = Isogeny(E, 178).codomain()
    for error, cause, options in [
        (InputError, "not both", {"codomain": image, "model": "montgomery"}),
        (InputError, "unknown model", {"model": "minimal"}),
        (InputError, "unknown algorithm", {"algorithm": "velu"}),
        (InputError, "unknown backend", {"backend": "pari"}),
        (InputError, "must be a Sage curve", {"codomain": 158}),
        (RefusedError, "another j-invariant", {"codomain": E}),
        (RefusedError, "a twist", {"codomain": image.quadratic_twist()}),
    ]:
        with pytest.raises(error, match=cause):
            Isogeny(E, 178, **options)
    with pytest.raises(InputError, match="both the codomain and the degree"):
        Isogeny(E, None, 3)
