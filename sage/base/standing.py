"""How far a verdict can be trusted."""

from enum import StrEnum


class Standing(StrEnum):
    """Proved, conditional on a named hypothesis, or probable."""

    PROVED = "proved"
    CONDITIONAL = "conditional"
    PROBABLE = "probable"
