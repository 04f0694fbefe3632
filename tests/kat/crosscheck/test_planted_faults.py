import re
from ast import literal_eval

import pytest

from isokat.kat.crosscheck import crosscheck
from isokat.parameters import built_in_sets
from support.faulty import Ours, csidh
from support.planted import CLASSES, ROWS
from support.toy_csidh import ToyCsidh


def test_the_manual_and_the_classes_cover_every_fault():
    assert {row[0] for row in ROWS} | {"V6"} == set(CLASSES)
    sizes = {"A": 14, "V": 7, "E": 10, "S": 6, "K": 9, "G": 5, "X": 4}
    expected = {f"{group}{n + 1}" for group, size in sizes.items() for n in range(size)}
    assert {name.rstrip("abc") for name in CLASSES} >= expected


SLOW = ("G7", "G9", "H19a")


@pytest.mark.parametrize(
    "row",
    [pytest.param(r, id=r[0], marks=[pytest.mark.slow] * (r[0] in SLOW)) for r in ROWS],
)
def test_the_stored_vectors_catch_it(row):
    fault, _, name, op, flag, diagnoses = row
    report = crosscheck(name, CLASSES[fault](name))
    assert report.status == 1
    assert report.counts["crashed"] == report.counts["garbled"] == 0
    assert any(f.trial.op == op and (not flag or flag in f.trial.flags) for f in report.failures)
    assert ", ".join(report.diagnoses) == diagnoses


def test_refusing_the_base_curve_is_a_policy():
    report = crosscheck("csidh-toy", csidh.V6("csidh-toy"))
    assert report.passed
    assert list(report.policies) == ["refusing the valid curve A = 0"]


@pytest.mark.parametrize(
    ("name", "sound"),
    [("csidh-toy", ToyCsidh), ("heo-toy", ToyCsidh), ("csidh-toy", csidh.InBytes)],
)
def test_what_the_faults_are_planted_in_is_sound(name, sound):
    report = crosscheck(name, sound(name), count=20, seed="sound")
    assert (report.status, report.diagnoses, report.counts["policy"]) == (0, [], 0)
    assert report.operations["action"]["passed"] > 300


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(s.name, marks=() if s.name in ("csidh-toy", "sidh-toy") else pytest.mark.slow)
        for s in built_in_sets()
        if s.p.bit_length() <= 512
    ],
)
def test_our_own_answers_pass_every_case(name):
    report = crosscheck(name, Ours(name), repeats=1)
    assert report.passed
    assert report.counts["passed"] == sum(report.counts.values())


def test_the_cases_that_a_report_names_show_a_fault_of_state_again():
    report = crosscheck("sqisign-toy", CLASSES["Q35b"]("sqisign-toy"), ops="verify")
    cases = re.search(r"cases=(\[.*\])", report.smallest.rerun)[1]
    again = crosscheck("sqisign-toy", CLASSES["Q35b"]("sqisign-toy"), cases=literal_eval(cases))
    assert (again.counts["passed"], again.counts["failed"]) == (1, 1)
