"""Tate's pairing is degenerate on E[ell^n] below the whole torsion, so coordinates go round it."""

import pytest

from isokat.backends.batching import Batch
from isokat.backends.torsion_groups import TorsionGroup
from isokat.base.randomness import Stream


@pytest.mark.parametrize(
    ("p", "ell", "n"),
    [(431, 2, 2), (431, 2, 3), (431, 3, 2), *((3 * 2**64 - 1, 2, n) for n in (26, 42, 63, 64))],
)
def test_points_get_back_the_coordinates_that_made_them(backend, p, ell, n):
    torsion, batch, stream = TorsionGroup(p, ell, n, backend), Batch(p, backend), Stream(p, n)
    for A in (0, 0), (6, 0):
        [(basis, _, _)] = torsion.bases([A], batch)
        drawn = ([stream.below(ell**n) for _ in range(4)] for _ in range(24))
        fit = [m for m in drawn if (m[0] * m[3] - m[1] * m[2]) % ell and torsion.has_chosen_sign(m)]
        matrices = [[(a, b), (c, d)] for a, b, c, d in fit]
        bases = [basis] * len(fit)
        images = torsion.triples(bases, matrices, batch)
        assert fit and torsion.coordinates(bases, [x[1:] for x in images], batch) == matrices
        [[pair]] = torsion.coordinates([basis], [[images[0].x1]], batch)
        assert torsion.points([basis], [pair], batch) == [images[0].x1]
        unit, *found = torsion.pairing_exponents([basis, *images], batch)
        assert unit % ell and found == [unit * (a * d - b * c) % ell**n for a, b, c, d in fit]
