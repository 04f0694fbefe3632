"""Faults that honest, random cases never show."""

from dataclasses import replace

import pytest

from isokat.kat.crosscheck import crosscheck
from isokat.parameters import lookup
from isokat.protocols import CSIDH, ESIDH, XLineDH, Yoo
from support.faulty import program

FEW_ROUNDS = replace(lookup("yoo-toy"), name="few-rounds", rounds=8)


@pytest.mark.parametrize(
    ("parameters", "verdict"),
    [
        (FEW_ROUNDS, True),
        (FEW_ROUNDS, False),
        ("yoo-p434", True),
        pytest.param("yoo-p434", False, marks=pytest.mark.slow),
    ],
)
def test_a_verifier_with_one_answer_fails_where_no_signature_is_stored(parameters, verdict):
    report = crosscheck(parameters, program(verify=lambda public, message, signature: verdict))
    assert report.status == 1


def test_a_sound_verifier_passes_with_few_rounds():
    report = crosscheck(FEW_ROUNDS, program(verify=Yoo(FEW_ROUNDS).verify))
    assert report.passed
    assert report.operations["verify"]["passed"] > 6


def test_a_key_that_is_hashed_but_not_validated():
    class Lenient(Yoo):
        def _require_rounds(self, public, rounds, batch):
            return super()._require_rounds(public[: 6 * self.parameters.field_bytes], rounds, batch)

    report = crosscheck("yoo-toy", program(verify=Lenient("yoo-toy").verify))
    assert {flag for failure in report.failures for flag in failure.trial.flags} == {"InvalidKey"}


def test_a_scalar_whose_sign_is_dropped_on_the_twist():
    dh = XLineDH("chs-127")
    report = crosscheck("chs-127", program(endo=lambda m, x: dh.endo(abs(m), x)))
    assert any("Twist" in failure.trial.flags for failure in report.failures)


def test_the_recipe_taken_for_the_crt_algorithm():
    esidh = ESIDH("esidh-p443")

    def shared_secret(side, secret, public, algorithm=None):
        if algorithm == "crt" and side == "b" and secret[0] % 5 and secret[1] % 3:
            secret = esidh.crt_key(*secret)
        return esidh.shared_secret(side, secret, public)

    report = crosscheck("esidh-p443", program(shared_secret=shared_secret))
    assert report.status == 1
    assert all(failure.trial.input["algorithm"] == "crt" for failure in report.failures)


@pytest.mark.parametrize(("refused", "status"), [(lambda key: True, 0), (any, 1)])
def test_an_algorithm_is_refused_always_or_never(refused, status):
    csidh = CSIDH("csidh-toy")

    def action(A, exponents, algorithm=None):
        if algorithm and refused(exponents):
            raise ValueError("no")
        return csidh.action(A, exponents)

    assert crosscheck("csidh-toy", program(action=action)).status == status
