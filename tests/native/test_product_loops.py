"""Miller's loop and the kept (2,2)-steps on each kernel, against the reference backend."""

from contextlib import suppress
from itertools import product

import pytest

from isokat import _sage
from isokat.backends import groups, runs
from isokat.fields import quadratic_field
from isokat.isogenies import (
    Deuring,
    DoesNotSplitError,
    ProductIsogeny,
    represent_integer,
    torsion_basis,
)


@pytest.fixture
def own_loops(kernel, monkeypatch):
    """The cached loops would keep the kernel of an earlier test."""
    monkeypatch.setattr(groups, "_groups", groups._groups.__wrapped__)
    monkeypatch.setattr(runs, "_loops", runs._loops.__wrapped__)


@pytest.mark.parametrize("p", [431, 5 * 2**248 - 1])
def test_lanes_that_meet_infinity_at_different_times(own_loops, p):
    F = quadratic_field(p)
    native, readable = groups.NativeGroups(F), groups.ReferenceGroups(F)
    P, Q = torsion_basis(_sage.EllipticCurve(F, [0, 6, 0, 1, 0]), 16)
    points = [P, Q, 2 * P, 8 * Q, 0 * P, P + 4 * Q, -P]
    items, pairs = [*product((3, 8, 17, 19, 2**70 + 5), points)], [*product(points, points)]
    assert native.multiples(items) == readable.multiples(items)
    for n in 16, 48, 8:
        assert native.weil_pairings(pairs, n) == readable.weil_pairings(pairs, n)


def test_runs_that_stop_at_a_product(own_loops):
    E = _sage.EllipticCurve(quadratic_field(127), [0, 6, 0, 1, 0])
    (P, Q), pair, lengths = torsion_basis(E, 32), torsion_basis(E, 128), set()
    for a, b in product(range(3, 32, 2), (1, 6, 11)):
        generators = (P, a * P + b * Q), (Q, -pow(a, -1, 32) * Q)
        found = []
        for backend in "native", "reference":
            with suppress(DoesNotSplitError):
                found.append(ProductIsogeny(generators, 5, backend=backend))
        if found:
            Phi, readable = found
            assert Phi(pair) == readable(pair)
            lengths.add(len(Phi._links))
    assert max(lengths) > 1


def test_a_run_at_full_size(own_loops):
    D, n, d = Deuring(5 * 2**248 - 1), 2**248, 3**150
    (P, Q), M = D.basis, D.matrix(represent_integer(D.order, d * (n - d)))
    generators = [(d * R, int(a) * P + int(b) * Q) for R, (a, b) in zip((P, Q), M.T, strict=True)]
    Phi, readable = (ProductIsogeny(generators, 248, backend=b) for b in ("native", "reference"))
    assert Phi(D.basis) == readable(D.basis) and set(Phi.degrees()) == {d, n - d}
