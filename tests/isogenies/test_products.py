"""Isogenies between products, against Sage's isogenies of curves and no theta function.

By Kani, a kernel splits exactly when it is killed by a row f1 + f2: E1 x E2 -> E whose degrees add
up to 2^e. On a small field Sage lists every row, and Phi must consist of two of them.
"""

import pickle
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations, product
from math import prod
from random import Random

import pytest

from isokat import _sage
from isokat.base.errors import InputError, RefusedError
from isokat.fields import quadratic_field
from isokat.isogenies import (
    DoesNotSplitError,
    NotIsotropicError,
    ProductIsogeny,
    torsion_basis,
)

slow = pytest.mark.slow


@cache
def prime_steps(E, ell):
    if ell != E.base_ring().characteristic():
        return E.isogenies_prime_degree(ell)
    return [E.frobenius_isogeny(), *([] if E.is_supersingular() else E.isogenies_prime_degree(ell))]


@cache
def walks(E, d):
    """Return every isogeny of degree d, as its steps and codomain."""
    if d == 1:
        return [((), E)]
    ell = _sage.ZZ(d).prime_factors()[-1]
    return [
        ((step, *rest), end)
        for step in prime_steps(E, ell)
        for rest, end in walks(step.codomain(), d // ell)
    ]


class Truth:
    """Every row from E1 x E2, with its values on bases of the 2^e-torsion and on other points."""

    def __init__(self, curves, e):
        self.n, self.curves = 2**e, curves
        self.bases = [torsion_basis(E, self.n, backend="reference") for E in curves]
        self.samples = [[E.random_point() for _ in range(3)] for E in curves]
        self.targets, self.rows = {}, []
        for d in range(self.n + 1):
            first, second = self.maps(0, d), self.maps(1, self.n - d)
            for E in {**first, **second}:
                zero = [((0,) * 4, (E(0),) * 3)]
                lists = (first.get(E, []) if d else zero, second.get(E, []) if d < self.n else zero)
                self.rows += [(E, d, f1, f2) for f1, f2 in product(*lists)]
        zeta = [P.weil_pairing(Q, self.n) for P, Q in self.bases]
        self.twist = next(u for u in range(self.n) if zeta[0] ** u == zeta[1])

    def maps(self, j, d):
        found = {}
        for steps, end in walks(self.curves[j], d) if d else ():
            points = [*self.bases[j], *self.samples[j]]
            for step in steps:
                points = [step(R) for R in points]
            E = next((E for E in self.targets if E.is_isomorphic(end)), end)
            for iota in end.isomorphisms(E):
                P, Q, *others = map(iota, points)
                table = self.table(E)
                found.setdefault(E, set()).add(((*table[P], *table[Q]), tuple(others)))
        return found

    def table(self, E):
        """Return coordinates in (Z/n)^2 of the rational n-torsion, which may not be all."""
        if E not in self.targets:
            parts = [(g.element(), g.order()) for g in E.abelian_group().gens()]
            parts = [*parts, *[(E(0), _sage.ZZ(1))] * 2][:2]
            (P, a), (Q, b) = [(m // m.gcd(self.n) * R, m.gcd(self.n)) for R, m in parts]
            self.targets[E] = {
                s * P + t * Q: (int(s * self.n // a), int(t * self.n // b))
                for s in range(a)
                for t in range(b)
            }
        return self.targets[E]

    def kernels(self):
        """Yield every subgroup (Z/n)^2 once, as two vectors."""
        columns = list(combinations(range(4), 2))
        for place, pivots in enumerate(columns):
            k, m = (c for c in range(4) if c not in pivots)
            for entries in product(range(self.n), repeat=4):
                u, v = [0] * 4, [0] * 4
                u[pivots[0]] = v[pivots[1]] = 1
                u[k], u[m], v[k], v[m] = entries
                if not any((u[a] * v[b] - u[b] * v[a]) % 2 for a, b in columns[:place]):
                    yield u, v

    def is_isotropic(self, u, v):
        return (u[0] * v[1] - u[1] * v[0] + self.twist * (u[2] * v[3] - u[3] * v[2])) % self.n == 0

    def killing(self, u, v):
        rows = self.rows
        for a, b, c, d in u, v:
            for k in 0, 1:
                rows = [
                    row
                    for row in rows
                    for m1, m2 in [(row[2][0], row[3][0])]
                    if (a * m1[k] + b * m1[2 + k] + c * m2[k] + d * m2[2 + k]) % self.n == 0
                ]
        return rows

    def generators(self, u, v, random):
        """Return another basis of the same group."""
        while not ((m := [random.randrange(self.n) for _ in range(4)])[0] * m[3] - m[1] * m[2]) % 2:
            pass
        (P1, Q1), (P2, Q2) = self.bases
        mixed = (
            [(s * x + t * y) % self.n for x, y in zip(u, v, strict=True)] for s, t in (m[:2], m[2:])
        )
        return [(a * P1 + b * Q1, c * P2 + d * Q2) for a, b, c, d in mixed]


def require_rows(truth, Phi, rows):
    """Each factor of Phi is one of the rows, up to an isomorphism."""
    (R1, S1, T1), (R2, S2, T2) = truth.samples
    images = [Phi(pair) for pair in ((R1, 0), (0, R2), (S1, S2), (T1, T2))]
    for k, (end, degree) in enumerate(zip(Phi.codomain(), Phi.degrees(), strict=True)):
        wanted = {
            (f1[0], f2[0], f1[1] + f2[1], f1[2] + f2[2])
            for _, d, (_, f1), (_, f2) in rows
            if d == degree
        }
        isomorphisms = (iota for E in {row[0] for row in rows} for iota in end.isomorphisms(E))
        assert any(tuple(iota(R[k]) for R in images) in wanted for iota in isomorphisms)


def sweep(curves, e, backend=None, share=1, share_of_jacobians=1):
    truth, random, seen = Truth(curves, e), Random(e), Counter()
    for u, v in truth.kernels():
        if not truth.is_isotropic(u, v):
            if random.random() < share / 4**e:
                with pytest.raises(NotIsotropicError):
                    ProductIsogeny(truth.generators(u, v, random), e, backend=backend)
            continue
        if random.random() >= share:
            continue
        rows, kernel = truth.killing(u, v), truth.generators(u, v, random)
        if not rows:
            if random.random() < share_of_jacobians:
                with pytest.raises(DoesNotSplitError):
                    ProductIsogeny(kernel, e, backend=backend)
                seen["Jacobian"] += 1
            continue
        Phi = ProductIsogeny(kernel, e, backend=backend)
        assert not any(R for generator in kernel for R in Phi(generator))
        require_rows(truth, Phi, rows)
        seen["".join(type(link).__name__[0] for link in Phi._links)] += 1
    return seen


def in_random_model(E):
    F = E.base_ring()
    u = next(u for u in iter(F.random_element, None) if u)
    return E.change_weierstrass_model(u, *(F.random_element() for _ in range(3)))


def curves_with_torsion(q, n, supersingular):
    """Return the largest class of isogenous curves that have all of E[n]."""
    F, classes = _sage.GF(q, "z"), {}
    js = [j for j in F if not supersingular or j ** F.characteristic() == j]
    for E in (E for j in js for E in _sage.EllipticCurve(j=j).twists()):
        *_, width, _ = 1, 1, *E.abelian_group().invariants()
        if width % n == 0 and E.is_supersingular() == supersingular:
            classes.setdefault(E.order(), []).append(E)
    return [in_random_model(E) for E in max(classes.values(), key=len)]


@pytest.mark.parametrize(
    ("q", "e", "supersingular", "backend"),
    [
        (9, 2, True, None),
        (13, 1, False, None),
        (37, 2, False, None),
        (121, 1, True, None),
        (121, 2, True, "reference"),
    ],
)
def test_every_kernel_of_a_short_chain(q, e, supersingular, backend):
    with _sage.seed(q):
        curves = curves_with_torsion(q, 2**e, supersingular)
        seen = sweep((curves[0], in_random_model(curves[-1])), e, backend)
    assert seen.total() == 15 * 8 ** (e - 1)


@slow
@pytest.mark.parametrize(
    ("q", "e", "supersingular"),
    [
        (25, 1, True),
        (25, 2, False),
        (49, 3, True),
        (81, 2, False),
        (125, 2, False),
        (729, 2, False),
        (257, 3, False),
        (529, 3, True),
    ],
)
def test_every_kernel(q, e, supersingular):
    with _sage.seed(q):
        curves = curves_with_torsion(q, 2**e, supersingular)
        for other in curves[:3]:
            assert sweep((curves[0], in_random_model(other)), e).total() == 15 * 8 ** (e - 1)


@slow
def test_every_kernel_of_the_shortest_native_chain():
    with _sage.seed(47):
        E = _sage.EllipticCurve(_sage.GF(47**2, "z"), [0, 6, 0, 1, 0])
        seen = sweep((in_random_model(E), in_random_model(E)), 4)
    assert seen.total() == 7680 and {"R", "D", "RD", "DR", "MD", "DRD", "RM"} <= seen.keys()


@pytest.mark.parametrize("e", [5, pytest.param(7, marks=slow)])
def test_products_on_the_way_of_native_chains(e):
    """Few curves lie over F_127^2, so random kernels often pass through products."""
    E, random, n = _sage.EllipticCurve(quadratic_field(127), [1, 0]), Random(e), 2**e
    (P, Q), (R, S), seen = torsion_basis(E, n), torsion_basis(E, 128, seed=1), set()
    for _ in range(150 if e == 5 else 3000):
        a, b, c = (random.randrange(n) for _ in range(3))
        d = (b * c - 1) * pow(a := a | 1, -1, n) % n
        kernel, found = [(P, a * P + c * Q), (Q, b * P + d * Q)], []
        for backend in "native", "reference":
            with suppress(DoesNotSplitError):
                found.append(ProductIsogeny(kernel, e, backend=backend))
        if found:
            Phi, readable = found
            first, second = Phi((R, S)), Phi((S, 3 * R))
            assert first == readable((R, S)) and not any(Phi(kernel[0]) + Phi(kernel[1]))
            pairings = (U.weil_pairing(V, 128) for U, V in zip(first, second, strict=True))
            assert prod(pairings) == R.weil_pairing(S, 128) ** (-2 * n)
            assert Phi((R + S, S + 3 * R)) == tuple(
                U + V for U, V in zip(first, second, strict=True)
            )
            seen.add(len(Phi._links))
    assert seen >= {1, 2}


@pytest.mark.parametrize("q", [3, 7, 17, 27])
def test_kernels_on_curves_with_a_part_of_the_torsion(q):
    """Some have no Montgomery model. Counting all points shows that nothing else is killed."""
    F, random, seen = _sage.GF(q, "z"), Random(q), set()
    curves = [E for j in [*F][:9] for E in _sage.EllipticCurve(j=j).twists() if E.order() % 2 == 0]
    for _ in range(12):
        E1, E2 = pair = random.choices(curves, k=2)
        e = random.randint(1, min(E.abelian_group().exponent().valuation(2) for E in pair))
        P, Q = (random.choice([R for R in E if R.order() == 2**e]) for E in pair)
        kernel = (P, Q), (P, 2 * Q)
        Phi, readable = (ProductIsogeny(kernel, e, backend=name) for name in (None, "reference"))
        first, second = Counter(Phi((R, 0)) for R in E1), [Phi((0, R)) for R in E2]
        assert sum(first[image] for image in second) == 4**e and not any(Phi((P, Q)))
        assert second == [readable((0, R)) for R in E2] and Phi.degrees() == (2**e, 0)
        seen.add(e)
    assert 1 in seen


def test_a_twist_splits_only_over_the_extension():
    E = _sage.EllipticCurve(_sage.GF(13), [-1, 0])
    twist = _sage.EllipticCurve(_sage.GF(13), [-4, 0])
    with pytest.raises(DoesNotSplitError, match="quadratic extension"):
        ProductIsogeny([(E(1, 0), twist(2, 0)), (E(0, 0), twist(0, 0))], 1)


@cache
def start():
    p = next(p for c in range(1, 999, 2) if _sage.is_prime(p := 2**12 * 3**8 * 5**2 * 7 * c - 1))
    return _sage.EllipticCurve(quadratic_field(p), [1, 0])


def diamond(e, extra, a, b):
    """Return phi and psi from one curve, of coprime degrees with a + b = 2^e, and a kernel."""
    E = start()
    phi, psi = (E.isogeny(torsion_basis(E, d, seed=e)[0], algorithm="factored") for d in (a, b))
    return phi, psi, [(phi(R), psi(R)) for R in torsion_basis(E, 2 ** (e + extra))]


DIAMONDS = [(2, 1, 3), (3, 3, 5), (4, 7, 9), (5, 5, 27), (6, 1, 63), (8, 81, 175)]


@pytest.mark.parametrize(("e", "a", "b"), DIAMONDS)
@pytest.mark.parametrize("extra", [0, 1, 2])
def test_a_diamond_on_both_backends(e, a, b, extra):
    """The row to E is the two duals, so it takes (phi(R), psi(S)) to [a]R + [b]S."""
    phi, psi, kernel = diamond(e, extra, a, b)
    E, p = start(), start().base_ring().characteristic()
    Phi, readable = (ProductIsogeny(kernel, e, backend=name) for name in ("native", "reference"))
    assert Phi.codomain() == readable.codomain() and Phi.degree() == 2**e
    assert Phi.domain() == (phi.codomain(), psi.codomain()) and set(Phi.degrees()) == {a, b}
    R, S = torsion_basis(E, p + 1)
    odd = (p + 1) // b * R, (p + 1) // b * S, (p + 1) // a * R  # some die on one factor alone
    pairs = [(R, S), (R, 0 * R), (2**11 * S, R), *((T, 0 * T) for T in odd)]
    k, images = Phi.degrees().index(a), [Phi((phi(R), psi(S))) for R, S in pairs]
    assert images == [readable((phi(R), psi(S))) for R, S in pairs]
    assert any(
        all(iota(image[k]) == a * R + b * S for image, (R, S) in zip(images, pairs, strict=True))
        for iota in Phi.codomain()[k].isomorphisms(E)
    )
    f = Phi.component(a)
    assert (f(phi(R)), f.degree(), f.codomain()) == (images[1][k], a, Phi.codomain()[k])


def curve_over(kind):
    """Return a curve that has all of E[n], for n = 2^6 * 9 * 7."""
    n, GF = 2**6 * 9 * 7, _sage.GF
    shapes = {"prime": lambda m: m * m + 1, "p = 1 mod 4": lambda m: m + 1}
    m, p = next(
        (m, _sage.ZZ(p))
        for m in range(n, 999 * n, n)
        if _sage.is_prime(p := shapes.get(kind, lambda m: m - 1)(m))
    )
    F = GF(p ** {"prime": 1, "degree 4": 4}.get(kind, 2), "z")
    if kind == "p = 1 mod 4":
        j = _sage.supersingular_j(F)
    else:
        j, m = F(1728), p * p - 1 if kind == "degree 4" else m
    return next(E for E in _sage.EllipticCurve(j=j).twists() if E.order() == m * m)


@pytest.mark.parametrize("kind", ["prime", "p = 1 mod 4", "another modulus", "degree 4"])
def test_a_diamond_over_other_fields_keeps_the_random_state(kind):
    with _sage.seed(1):
        E = curve_over(kind)
        phi, psi = (E.isogeny(torsion_basis(E, d)[0], algorithm="factored") for d in (7, 9))
        phi, psi = (
            f.codomain().isomorphism_to(in_random_model(f.codomain())) * f for f in (phi, psi)
        )
        kernel, R, S = [(phi(T), psi(T)) for T in torsion_basis(E, 32)], *E.gens()
        pair, generator = (phi(R), psi(S)), _sage.current_randstate().python_random()
        before = generator.getstate(), _sage.pari.getrand()
        Phi, readable = (ProductIsogeny(kernel, 4, backend=name) for name in (None, "reference"))
        image = Phi(pair)[Phi.degrees().index(7)]
        assert before == (generator.getstate(), _sage.pari.getrand())
    assert Phi(pair) == readable(pair)
    assert 7 * R + 9 * S in [iota(image) for iota in image.curve().isomorphisms(E)]


def test_the_second_form_on_the_kernel_of_a_component():
    phi, psi, kernel = diamond(5, 0, 5, 27)
    Phi, (P, Q) = ProductIsogeny(kernel, 5), torsion_basis(phi.codomain(), 5)
    images = [Phi((R, 0)) for R in (Q, *(P + k * Q for k in range(5)))]
    k = Phi.degrees().index(5)
    assert sum(not R[k] for R in images) == 1 and all(R[1 - k].order() == 5 for R in images)
    assert images[2] == tuple(R + S for R, S in zip(images[0], images[1], strict=True))


def test_no_neighbour_of_a_true_kernel_passes_for_it():
    *_, ((P1, P2), (Q1, Q2)) = diamond(8, 0, 81, 175)
    U, V, outcomes = 128 * P1, 128 * Q1, Counter()
    for a, b, c, d in product((0, 1), repeat=4):
        try:
            ProductIsogeny([(P1 + a * U + b * V, P2), (Q1 + c * U + d * V, Q2)], 8)
            outcomes[a, b, c, d] += 1
        except (NotIsotropicError, DoesNotSplitError) as error:
            outcomes[type(error)] += 1
    assert outcomes == {(0, 0, 0, 0): 1, NotIsotropicError: 8, DoesNotSplitError: 7}


def test_a_copy_maps_alike():
    phi, psi, kernel = diamond(4, 2, 7, 9)
    Phi, R = ProductIsogeny(kernel, 4), torsion_basis(phi.codomain(), 5)[0]
    assert pickle.loads(pickle.dumps(Phi))((R, 0)) == Phi((R, 0))
    assert pickle.loads(pickle.dumps(Phi.component(7)))(R) == Phi.component(7)(R)


def test_refusals():
    assert not issubclass(NotIsotropicError, DoesNotSplitError | InputError)
    assert not issubclass(DoesNotSplitError, NotIsotropicError | InputError)
    *_, (P, Q) = diamond(4, 2, 7, 9)
    other = _sage.EllipticCurve(_sage.GF(7), [1, 0])(0, 0)
    for kernel, e, cause in [
        ((P, Q), 0, "at least 1"),
        ((P, Q), 4.5, "integer"),
        ((P, Q), 10**9, "so large an order"),
        ((P, Q), 7, "same order"),
        ((P, Q), 3, "2\\^5 does not kill"),
        ((P, [2 * R for R in Q]), 4, "same order"),
        ((P, [3 * R for R in P]), 4, "dependent"),
        ((P, Q[::-1]), 4, "Q1 lies on another curve"),
        (P, 4, "two pairs"),
        ((P, Q, Q), 4, "two pairs"),
        (((P[0], 0), (Q[0], 0)), 4, "two pairs"),
        (((P[0], other), (Q[0], other)), 4, "same field"),
    ]:
        with pytest.raises(InputError, match=cause):
            ProductIsogeny(kernel, e)
    Phi = ProductIsogeny((P, Q), 4)
    with pytest.raises(InputError, match="degrees are . and ."):
        Phi.component(5)
    with pytest.raises(InputError, match="R must be a pair"):
        Phi(P[0])
    E = _sage.EllipticCurve(_sage.GF(25, "z"), [1, 0])
    kernel = [(R, R) for R in torsion_basis(E, 2)]
    assert ProductIsogeny(kernel, 1).backend == "reference"
    with pytest.raises(RefusedError, match="native backend serves only"):
        ProductIsogeny(kernel, 1, backend="native")
