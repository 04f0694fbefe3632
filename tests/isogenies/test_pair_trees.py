"""Square-root Velu by product and remainder trees, against the plain product and against Sage."""

import pickle

import pytest

from isokat import _sage
from isokat.backends.maps import NativeMaps, ReferenceMaps
from isokat.isogenies import Isogeny

NEVER = 2**32


@pytest.fixture(autouse=True)
def seeded_and_quick():
    with _sage.seed(30), _sage.without_primality_proofs():
        yield


def kernel_point(ell, degree=1, bits=0, residue=3):
    """Return a point of order l on a supersingular curve, for p = `residue` mod 4."""
    step = 12 * ell
    start = (2**bits // step + 1) * step - 1 + (step // 2 if residue == 1 else 0)
    p = next(p for p in range(start, start + 10**4 * step, step) if _sage.is_pseudoprime(p))
    F = _sage.GF((p, degree), "x")
    E = _sage.EllipticCurve(F, [1, 0] if residue == 3 else [0, 1])
    return next(K for _ in range(9) if (K := (p + 1) // ell * E.random_point()))


def answers(K, ell, kind, trees_from):
    """Return the image of A, and of each point with its derivative, the exceptional ones too."""
    F = K.curve().base_ring()
    maps, one, zero = kind(F), F(1), F(0)
    maps.trees_from = trees_from
    curve, f = maps.quotient(maps.load(F(6), F(12)), maps.load(5 * K[0], F(5)), ell)
    numerator, denominator = maps.store(curve)
    found = [numerator / denominator]
    xs = [zero, one, -one, F(7) + F.gen(), *((k * K)[0] for k in (1, 2, ell // 2))]
    for X, Z in (one, zero), *((3 * x, 3 * one) for x in xs):
        image_X, image_Z = maps.store(maps.push([f], maps.load(X, Z)))
        found.append(image_X / image_Z if image_Z else None)
        for slopes in (one + one, -one), (zero, zero):
            U, U_slope, V, V_slope = maps.push_tangent([f], (X, slopes[0], Z, slopes[1]))
            U, U_slope, V, V_slope = (U, U_slope, V, V_slope) if V else (V, V_slope, U, U_slope)
            found.append((U / V, (U_slope * V - U * V_slope) / V**2))
    return found


def test_every_small_shape_in_the_lanes(kernel):
    """These degrees leave 0 and more points unpaired, and give trees of odd and even sizes."""
    for ell in 83, 97, 101, 193, 227, 401, 641, 967, 1361, 1801, 2311, 2887, 4099, 9001:
        K = kernel_point(ell)
        assert answers(K, ell, NativeMaps, 83) == answers(K, ell, NativeMaps, NEVER)


@pytest.mark.parametrize(("degree", "bits"), [(2, 0), (1, 255), (2, 433), (1, 830)])
def test_larger_fields_in_the_lanes(degree, bits, kernel):
    K = kernel_point(1801, degree, bits)
    assert answers(K, 1801, NativeMaps, 83) == answers(K, 1801, NativeMaps, NEVER)


@pytest.mark.parametrize(("ell", "degree"), [(83, 1), (97, 2), (401, 1), (1801, 2)])
def test_the_reference(ell, degree):
    K = kernel_point(ell, degree)
    assert answers(K, ell, ReferenceMaps, 83) == answers(K, ell, NativeMaps, NEVER)


@pytest.mark.parametrize(
    ("ell", "degree", "residue", "backend"),
    [
        (65537, 1, 3, "native"),
        (4099, 2, 3, "native"),
        (4099, 2, 1, "reference"),
        pytest.param(2**24 - 3, 1, 3, "native", marks=pytest.mark.slow),
        pytest.param(2**20 - 3, 2, 1, "reference", marks=pytest.mark.slow),
    ],
)
def test_against_sage(ell, degree, residue, backend):
    K = kernel_point(ell, degree, 60, residue)
    E = K.curve()
    phi, R = Isogeny(E, K), E.random_point()
    K.set_order(ell)
    theirs = E.isogeny(K, algorithm="velusqrt")
    ontos = theirs.codomain().isomorphisms(phi.codomain())
    assert phi.backend == backend and not phi(K)
    assert phi(R) in [w(theirs(R)) for w in ontos]


def test_points_over_an_extension_and_pickles():
    K = kernel_point(4099)
    E = K.curve()
    phi, R = Isogeny(E, K), E.random_point()
    above = E.change_ring(E.base_ring().extension(3))
    S = above.random_point()
    image = phi._eval(S)
    assert phi._eval(S + above(R)) == image + image.curve()(phi(R))
    assert pickle.loads(pickle.dumps(phi))(R) == phi(R)


def test_counts_are_those_of_the_plain_product(monkeypatch):
    K = kernel_point(1031)
    with_trees = Isogeny(K.curve(), K).cost(1)
    monkeypatch.setattr(ReferenceMaps, "trees_from", NEVER)
    assert with_trees == Isogeny(K.curve(), K).cost(1)


def test_a_degree_too_small_for_trees_is_refused():
    maps = NativeMaps(_sage.GF(419))
    maps.trees_from = 0
    with pytest.raises(ValueError, match="too small for trees"):
        maps.quotient(maps.load(2, 4), maps.load(178, 1), 3)
