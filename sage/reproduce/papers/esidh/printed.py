"""The figures of Rodriguez-Henriquez's eSIDH slides (2019), as our copy of the text prints them."""

from types import MappingProxyType
from typing import NamedTuple

from isokat.families.esidh.search.balanced_primes import Shape

OPERATIONS = ("Alice KeyGen", "Bob KeyGen", "Alice KeyAgr", "Bob KeyAgr")

PerOperation = tuple[float, float, float, float]
"""A figure for each of `OPERATIONS`."""

# Table 1, by the bit length in each label.
PRIMES = MappingProxyType(
    {
        443: Shape(222, 73, 45),
        508: Shape(258, 74, 57),
        557: Shape(280, 86, 61),
        764: Shape(391, 121, 78),
        1013: Shape(512, 157, 108),
        434: Shape(216, 137, 0),
        503: Shape(250, 159, 0),
        546: Shape(273, 172, 0),
        751: Shape(372, 239, 0),
        964: Shape(486, 301, 0),
    }
)

# Table 2: the cycles of a product, a squaring and an inversion in F_p^2.
FIELD_CYCLES = MappingProxyType(
    {
        503: (557, 411, 110_927),
        508: (500, 370, 102_530),
        751: (1054, 769, 314_354),
        764: (972, 711, 250_131),
        1013: (1610, 1217, 675_623),
        434: (509, 345, 79_018),
        443: (467, 340, 80_253),
        546: (774, 519, 207_854),
        557: (680, 515, 154_931),
    }
)


class PrintedRow(NamedTuple):
    """Two lines of Table 3, in millions of cycles; `factor` is its AF, SIDH over parallel eSIDH."""

    sidh_label: int
    esidh_label: int
    sidh: PerOperation
    serial: PerOperation
    parallel: PerOperation
    factor: PerOperation


COMPARISONS = (
    PrintedRow(503, 508, (8.24, 9.13, 6.70, 7.71), (7.50, 8.04, 6.11, 7.58),
               (5.92, 5.46, 5.38, 5.55), (1.39, 1.67, 1.43, 1.38)),
    PrintedRow(751, 764, (23.72, 26.70, 19.38, 22.81), (22.27, 24.10, 18.35, 22.77),
               (16.72, 15.43, 15.32, 15.78), (1.42, 1.73, 1.26, 1.44)),
    PrintedRow(434, 443, (5.3, 5.9, 5.0, 5.8), (5.93, 6.60, 4.79, 6.17),
               (4.68, 4.61, 4.27, 4.69), (1.13, 1.28, 1.17, 1.23)),
    PrintedRow(546, 557, (10.6, 11.6, 9.9, 11.3), (11.17, 12.45, 9.09, 11.65),
               (8.63, 8.29, 7.83, 8.48), (1.23, 1.40, 1.26, 1.33)),
)  # fmt: skip

# The line of Table 3 that has no SIDH beside it: serial, then parallel.
P1013: tuple[PerOperation, PerOperation] = (
    (49.27, 54.79, 40.84, 51.78),
    (36.44, 34.57, 33.26, 35.40),
)
