"""Scalar multiplication on chs-127 against Sage's multiplication of full points."""

from functools import partial

from isokat.base.randomness import Stream
from isokat.benchmarks.running import Contest
from isokat.curves.differential_chains import CHAINS
from isokat.families.xline.oracle import FullPoints
from isokat.protocols.xline import XLineDH

_CALLS = 20


def contests() -> list[Contest]:
    """Round k multiplies the base point by 20 scalars, the first of them drawn with seed k."""
    dh = XLineDH("chs-127")
    N, base = dh.parameters.N, dh.parameters.base
    points = FullPoints(dh.parameters)
    G = points.lift(base)

    def scalars(k: int) -> list[int]:
        m = Stream("xline bench", k).below(N)
        return [pow(m, j + 1, N) for j in range(_CALLS)]

    def ours(name: str, k: int) -> object:
        multiply = dh.ladder if name == "ladder" else partial(dh.endo, algorithm=name)
        return [multiply(m, base) for m in scalars(k)]

    return [
        Contest(
            f"chs-127, {_CALLS} multiples by {name}",
            partial(ours, name),
            "Sage's m * P",
            lambda k: [points.x(m * G) for m in scalars(k)],
        )
        for name in ("ladder", *CHAINS)
    ]
