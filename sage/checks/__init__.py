"""Checks of parameter sets, curves and formulas, each with its method, evidence and standing."""

from isokat.checks.class_groups import ClassGroup, KeySpace
from isokat.checks.levels import locate
from isokat.checks.proofs import GenericCurve, indeterminates, prove
from isokat.checks.results import Check, CheckReport, Standing
from isokat.checks.running import certificate, check
from isokat.checks.searches import search

__all__ = [
    "Check",
    "CheckReport",
    "ClassGroup",
    "GenericCurve",
    "KeySpace",
    "Standing",
    "certificate",
    "check",
    "indeterminates",
    "locate",
    "prove",
    "search",
]
