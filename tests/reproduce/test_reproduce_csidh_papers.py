import json
from dataclasses import replace

import pytest

from isokat.__main__ import main
from isokat.curves import image_curve
from isokat.reproduce import Verdict
from isokat.reproduce.papers.heo import counts, surface, timings
from isokat.reproduce.papers.onuki import actions, formulas, key_spaces


def having(verdict, *parts):
    return [figure.quantity for part in parts for figure in part if figure.verdict is verdict]


def test_heos_exact_figures():
    parts = counts.table_1, counts.stated_costs, counts.key_sizes, surface.parameters
    figures = [figure for part in (*parts, timings.printed_speedups) for figure in part()]
    assert having(Verdict.DIFFERS, figures) == []
    hybrid = [f"degree {ell}, hybrid" for ell in (3, 5, 7, 11, 13)]
    assert having(Verdict.KNOWN_DIFFERENCE, figures) == [*hybrid, "symbols of a + 2, a - 2"]


def test_a_dearer_formula_differs_even_where_a_difference_is_known(monkeypatch):
    right = image_curve.by_meyer_reith
    monkeypatch.setattr(image_curve, "by_meyer_reith", lambda *given: right(*given).A24 ** 2)
    assert len(having(Verdict.DIFFERS, counts.table_1())) == 5


def test_lemma_1_and_theorem_2(monkeypatch):
    figures = list(surface.small_primes(50))
    # p = 7, 23, 31, 47 have h = 1, 3, 3, 5, and 3 divides 24 and 48.
    assert [figure.ours for figure in figures] == ["0", "0", "0", "4", "24", "32"]
    right = surface._neighbours
    monkeypatch.setattr(surface, "_neighbours", lambda p, *rest: (-a % p for a in right(p, *rest)))
    assert having(Verdict.DIFFERS, surface.small_primes(50)) == ["isogenies that leave their orbit"]


def test_timings_only_inform():
    figures = [*timings.table_2(1), *timings.group_actions(1), *timings.key_exchanges(1)]
    assert len(having(Verdict.INFORMATION, figures)) == len(figures) == 11


def test_onukis_figures():
    parts = formulas.table_1, actions.tables_2_and_3, key_spaces.sizes, key_spaces.section_5_4
    figures = [*(figure for part in parts for figure in part()), *actions.table_4(1)]
    assert having(Verdict.DIFFERS, figures) == []
    assert having(Verdict.WITHIN_TOLERANCE, figures) == [
        *["total, M", "total, S"] * 2,
        "by the cost model",
    ]


def test_a_model_outside_its_tolerance_differs(monkeypatch):
    right = actions.expected_cost

    def wrong(name, algorithm, **options):
        cost = right(name, algorithm, **options)
        return replace(cost, outer=2 * cost.outer) if algorithm == "onuki" else cost

    monkeypatch.setattr(actions, "expected_cost", wrong)
    assert having(Verdict.DIFFERS, actions.tables_2_and_3(), actions.table_4(1)) == [
        *["total, M", "total, S", "total, a"],
        "by the cost model",
    ]


def test_counts_that_are_not_linear_fit_no_form():
    assert formulas.linear_form([{"d": d} for d in (1, 2, 3)], [1, 4, 9]) == "not linear"


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["heo", "onuki"])
def test_the_whole_command(paper, capsys):
    assert main(["reproduce", paper, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["passed"] and len(report["figures"]) > 50
