"""Write sage/class_groups/walking_basis.json: CSIDH-512's relations, reduced for cheap walks.

The basis may depend on fpylll's release. No key or signature depends on it.
"""

import json
from pathlib import Path

from fpylll import BKZ, LLL, IntegerMatrix

from isokat.class_groups.csi_fish import figures

BLOCK_SIZES = (20, 30, 40, 46, 52, 56, 60)
PATH = Path(__file__).resolve().parents[1] / "sage" / "class_groups" / "walking_basis.json"


def main():
    published = figures()
    # A step costs a part that is the same at each prime, and a part that grows with the degree.
    weights = [450 + min(int(ell), 350) for ell in published.logarithms]
    matrix = IntegerMatrix.from_matrix(
        [[e * w for e, w in zip(row, weights, strict=True)] for row in published.basis]
    )
    LLL.reduction(matrix)
    for size in BLOCK_SIZES:
        flags = BKZ.MAX_LOOPS | BKZ.GH_BND
        BKZ.reduction(matrix, BKZ.Param(size, BKZ.DEFAULT_STRATEGY, flags=flags, max_loops=8))
    rows = [[int(x // w) for x, w in zip(row, weights, strict=True)] for row in matrix]
    first, *lines = (json.dumps(row, separators=(",", ":")) for row in (weights, *rows))
    body = ",\n  ".join(lines)
    PATH.write_text(f'{{\n "weights": {first},\n "basis": [\n  {body}\n ]\n}}\n')


if __name__ == "__main__":
    main()
