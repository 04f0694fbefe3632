"""Onuki, Aikawa, Yamazaki and Takagi, "A Faster Constant-time Algorithm of CSIDH ..."."""

from isokat.base.progress import Progress
from isokat.reproduce.papers.onuki import actions, formulas, key_spaces
from isokat.reproduce.results import Reproduction, gather

TITLE = "Onuki et al. (2019), A Faster Constant-time Algorithm of CSIDH keeping Two Torsion Points"


def reproduce(progress: Progress) -> Reproduction:
    """Recompute the paper's figures."""
    parts = (
        formulas.table_1,
        actions.tables_2_and_3,
        actions.table_4,
        actions.counted_runs,
        actions.search,
        key_spaces.sizes,
        key_spaces.section_5_4,
    )
    return Reproduction(TITLE, gather(parts, progress))
