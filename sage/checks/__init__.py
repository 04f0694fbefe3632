"""Checks of parameter sets, curves and formulas, each with its method, evidence and standing."""

from isokat.checks.levels import locate
from isokat.checks.own_formulas import FormulaTrial, prove_formula, try_formula
from isokat.checks.proofs import GenericCurve, indeterminates, prove
from isokat.checks.results import Check, CheckReport
from isokat.checks.running import certificate, check
from isokat.checks.searching import search
from isokat.checks.supersingularity import (
    by_counting,
    by_division_polynomial,
    by_isogeny_walk,
    by_pari,
    by_point_order,
    supersingularity_checks,
)
from isokat.class_groups.coverage import KeySpace
from isokat.curves.formula import Formula
from isokat.protocols.class_group import ClassGroup

__all__ = [
    "Check",
    "CheckReport",
    "ClassGroup",
    "Formula",
    "FormulaTrial",
    "GenericCurve",
    "KeySpace",
    "by_counting",
    "by_division_polynomial",
    "by_isogeny_walk",
    "by_pari",
    "by_point_order",
    "certificate",
    "check",
    "indeterminates",
    "locate",
    "prove",
    "prove_formula",
    "search",
    "supersingularity_checks",
    "try_formula",
]
