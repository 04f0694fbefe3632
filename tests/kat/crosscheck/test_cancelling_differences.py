"""A SIKE that validates c0 still fails if its comparison lets differences cancel."""

from functools import reduce
from hashlib import shake_256
from operator import add, or_, sub, xor

import pytest

from isokat.kat import stored_vectors
from isokat.kat.crosscheck import crosscheck
from isokat.protocols.sike.scheme import SIKE, masked


@pytest.mark.parametrize(
    ("join", "difference"),
    [(or_, xor), (xor, xor), (add, xor), (add, sub)],
    ids=lambda f: f.__name__,
)
def test_only_a_sound_comparison_passes(join, difference):
    sike = SIKE("sike-p434")

    class Program:
        def decapsulate(self, sk, ct):
            s, scalar, pk = sk[:16], int.from_bytes(sk[16:44], "little"), sk[44:]
            m = masked(ct[330:], sike.sidh.shared_secret("b", scalar, ct[:330]))  # it validates
            [c0] = sike.steps.ephemeral_keys([sike.steps.ephemeral_scalar(m + pk)])
            differs = reduce(join, map(difference, c0, ct)) % 256
            return shake_256((s if differs else m) + ct).digest(16)

    stored = stored_vectors("sike-p434")
    cases = [test["tcId"] for group, test in stored if "that cancel" in group["comment"]]
    report = crosscheck("sike-p434", Program(), cases=cases, repeats=1)
    assert report.result == ("PASS" if join is or_ else "FAIL")
    assert report.counts["passed"] >= 2
