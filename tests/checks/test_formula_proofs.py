import ast
import inspect

import pytest

from isokat.base.errors import LimitError
from isokat.checks import proofs
from isokat.checks.identities import formula_proofs, isogeny_proofs, x_line_proofs
from isokat.curves import costello_hisil, edwards, image_curve, tweaked, two_torsion, velu, xline

# Each formula, and a proof that a wrong sign in it must fail.
FORMULAS = [
    (xline._double, "doubling"),
    (xline.to_doubling_constants, "doubling"),
    (xline.to_coefficient, "doubling"),
    (xline._add, "differential addition"),
    (xline.x_double_add, "differential addition"),
    (edwards.to_edwards_point, "Edwards conversions"),
    (edwards.to_montgomery_point, "Edwards conversions"),
    (edwards.to_edwards_curve, "Edwards conversions"),
    (edwards.to_montgomery_curve, "Edwards conversions"),
    (image_curve.coefficient_from_differential, "curve from its points"),
    (two_torsion.constants_from_two_torsion, "curve from its points"),
    (tweaked.x_double, "tweaked doubling and addition"),
    (tweaked.x_add, "tweaked doubling and addition"),
    (proofs.velu_term, "Velu's sum"),
    (velu.image_curve, "kernel and evaluation"),
    (costello_hisil.evaluate_with_edwards_kernel, "kernel and evaluation"),
    (costello_hisil.theorem_1, "Theorem 1"),
    (costello_hisil.theorem_1_map, "Theorem 1"),
    (image_curve.by_theorem_1, "Theorem 1"),
    (image_curve.by_castryck, "Castryck's curve"),
    (edwards.to_edwards_curve, "Meyer and Reith's curve"),
    (two_torsion.coefficient_from_two_torsion, "two-torsion curve"),
    (image_curve.coefficient_from_differential, "differential curve"),
    (tweaked.evaluate, "tweaked model"),
    (tweaked.coefficient_from_two_torsion, "tweaked model"),
]
IDS = [f"{formula.__name__}-{name}" for formula, name in FORMULAS]


def sign_errors(formula):
    """Yield the formula's code with one + turned into -, or the reverse, for each in turn."""
    tree = ast.parse(inspect.getsource(formula))
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            right = node.op
            node.op = ast.Sub() if isinstance(right, ast.Add) else ast.Add()
            namespace = dict(formula.__globals__)
            exec(compile(tree, "<planted>", "exec"), namespace)
            yield namespace[formula.__name__].__code__
            node.op = right


def verdict(name, degree):
    found = {c.name: c for c in x_line_proofs()}
    if name not in found:
        found = {c.name.removeprefix(f"degree {degree}: "): c for c in isogeny_proofs(degree)}
    return found[name].passed


def test_every_formula_is_proved():
    found = formula_proofs()
    assert all(found)
    assert {c.standing for c in found} == {"proved"}
    assert {c.name.rpartition(": ")[2] for c in found} == {name for _, name in FORMULAS}
    assert len(found) == 6 + 3 * 7


@pytest.mark.parametrize(("formula", "name"), FORMULAS, ids=IDS)
def test_a_planted_sign_error_fails_its_proof(formula, name, monkeypatch):
    monkeypatch.setattr(formula, "__code__", next(sign_errors(formula)))
    assert not verdict(name, 3)


@pytest.mark.slow
@pytest.mark.parametrize(("formula", "name"), FORMULAS, ids=IDS)
def test_every_sign_error_fails(formula, name, monkeypatch):
    for index, code in enumerate(list(sign_errors(formula))):
        monkeypatch.setattr(formula, "__code__", code)
        assert not (verdict(name, 5) and verdict(name, 7)), index


def test_degrees_are_limited():
    with pytest.raises(LimitError):
        isogeny_proofs(13)
