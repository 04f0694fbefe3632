"""The papers' figures, recomputed on the spot beside the printed ones."""

from isokat.base.plugins import plugin, plugin_names
from isokat.base.progress import Progress, silent
from isokat.reproduce.results import Figure, Reproduction, Verdict

__all__ = ["Figure", "Reproduction", "Verdict", "paper_names", "reproduce"]

_PAPERS = "isokat.reproduce.papers"


def paper_names() -> list[str]:
    """Return the names that `reproduce` takes."""
    return plugin_names(_PAPERS)


def reproduce(paper: str, *, progress: Progress = silent) -> Reproduction:
    """Recompute one paper's figures."""
    result: Reproduction = plugin(_PAPERS, paper, "paper").reproduce(progress)
    return result
