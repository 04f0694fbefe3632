"""Heo, Kim, Yoon, Park and Hong, "Optimized CSIDH Implementation Using a 2-Torsion Point"."""

from isokat.base.progress import Progress
from isokat.reproduce.papers.heo import counts, surface, timings
from isokat.reproduce.results import Reproduction, gather

TITLE = "Heo et al. (2020), Optimized CSIDH Implementation Using a 2-Torsion Point"


def reproduce(progress: Progress) -> Reproduction:
    """Recompute the paper's figures."""
    parts = (
        counts.table_1,
        counts.stated_costs,
        timings.table_2,
        timings.group_actions,
        timings.key_exchanges,
        timings.printed_speedups,
        counts.key_sizes,
        surface.parameters,
        surface.small_primes,
    )
    return Reproduction(TITLE, gather(parts, progress))
