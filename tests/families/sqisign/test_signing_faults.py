"""The planted faults of docs/sqisign-signing.md, and the verdicts on other bytes than ours."""

import re
from functools import cache

import pytest

from isokat.families.sqisign.operations import signing
from isokat.kat import generate, stored_vectors, verify
from isokat.kat.crosscheck import crosscheck
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.nist import rsp_format_of
from isokat.kat.selection import smoke_test
from isokat.kat.serving import respond
from isokat.kat.table import table_of
from isokat.protocols import SQIsign
from isokat.protocols.drbg import NistGenerator
from support.faulty import Ours, program
from support.paths import ROOT
from support.signers import FAULTS, Signer, hashed

NAME = "sqisign-toy"
TOY, slow = SQIsign(NAME), pytest.mark.slow
QUICK = ("1", "3", "4", "7b", "10", "12", "13", "16", "22")
LAYERS = [op.name for op in signing.LAYERS]
ROWS = [
    [cell.strip() for cell in line.replace("`", "").split("|")[1:-1]]
    for line in (ROOT / "docs" / "sqisign-signing.md").read_text().splitlines()
    if re.match(r"\| \d+[ab]? \|", line)
]


def official(name):
    return [test["tcId"] for _, test in stored_vectors(name) if "OfficialBytes" in test["flags"]]


OFFICIAL = official(NAME)
FEW = [
    *("keygen-1", "sign-1"),
    *(
        t["tcId"]
        for g, t in stored_vectors(NAME)
        if t["tcId"] in OFFICIAL and g["comment"] == "ordinary runs"
    ),
]


def test_the_manual_lists_every_fault():
    assert [row[0] for row in ROWS] == list(FAULTS)


@pytest.mark.parametrize(
    "row", [pytest.param(r, id=r[0], marks=[slow] * (r[0] not in QUICK)) for r in ROWS]
)
def test_the_bytes_show_it_and_the_trace_names_it(row):
    fault, _, value, _ = row
    name, cases = ("sqisign-5", official("sqisign-5")) if fault == "6" else (NAME, OFFICIAL)
    report = crosscheck(name, Signer(name, fault, traces=True), cases=cases).to_json()
    if report["result"] == "FAIL":
        assert (report["smallest"]["first_difference"] or "") == value
    else:  # it never gives the official bytes
        assert report["result"] == "INCOMPLETE" and value in report["unshown"][0]


@slow
@pytest.mark.parametrize("row", [row for row in ROWS if row[3]], ids=lambda row: row[0])
def test_a_layer_shows_it_at_full_size(row):
    fault, _, _, layer = row
    name = "sqisign-5" if fault == "6" else "sqisign-1"
    assert crosscheck(name, Signer(name, fault, LAYERS), ops=layer).result == "FAIL"


@cache
def smoke(name):
    few = smoke_test(SQIsign(name).parameters, list(stored_vectors(name)))
    return [(group["op"], test) for group, test in few if group["op"] in ("keygen", "sign")]


@slow
@pytest.mark.parametrize("fault", FAULTS)
def test_a_smoke_test_catches_it(fault):
    name = "sqisign-5" if fault == "6" else "sqisign-1"
    signer = InProcess(Signer(name, fault))
    operation = table_of(SQIsign(name).parameters).operation
    replies = ((signer.ask(name, operation(op), x["input"]), x) for op, x in smoke(name))
    assert any(reply.get("output") != test["output"] for reply, test in replies)


@pytest.mark.parametrize(("fault", "value"), [("9", "key.ideal"), ("13", "q"), ("15", "A_aux")])
def test_the_bytes_alone_name_an_inner_value(fault, value):
    report = crosscheck(NAME, Signer(NAME, fault), cases=OFFICIAL)
    assert report.to_json()["smallest"]["first_difference"] == value
    assert f"its bytes show that {value} differs" in str(report)
    cases = re.findall(r"\d+", report.smallest.rerun)
    assert crosscheck(NAME, Signer(NAME, fault), cases=cases).result == "FAIL"


@pytest.mark.parametrize(
    ("fault", "value"),
    [
        ("21", "key.large"),
        ("8", "key.v"),
        ("1", "key.S"),
        ("22", "com.large"),
        ("11", "kernel"),
        ("16", "chl.large"),
    ],
)
def test_a_record_names_the_first_value_to_compare(fault, value, tmp_path):
    signer, generator = Signer(NAME, fault), NistGenerator(seed := bytes(48))
    sk, pk = signer.keygen(generator.take(48)).values()
    good, _ = TOY.keygen(NistGenerator(seed).take(48))
    signature = signer.sign(good if fault == "1" else sk, b"m", generator.take(48))["signature"]
    record = {"seed": seed, "msg": b"m", "pk": pk, "sk": sk, "sm": signature + b"m"}
    (path := tmp_path / "a.rsp").write_text("\n".join(rsp_format_of(TOY.parameters).lines(record)))
    assert f"the first inner value to compare, {value}\n" in str(verify(path, NAME))


def test_a_record_with_zeros_for_its_seed_and_secret_fails(tmp_path):
    path = generate("sqisign-1", tmp_path, format="rsp", count=1)
    text = path.read_text()
    for field, kept in ("seed", 0), ("sk", 166):
        path.write_text(
            re.sub(rf"({field} = \w{{{kept}}})(\w+)", lambda m: m[1] + "0" * len(m[2]), text)
        )
        assert not verify(path)
    path.write_text(re.sub("seed = .*", "", text))
    assert verify(path)


def other_seeds(seed_of):
    return {
        "keygen": lambda seed: TOY.keygen(seed_of(seed)),
        "sign": lambda secret, message, seed: TOY.sign(secret, message, seed_of(seed)),
    }


def verdict(methods, **options):
    return crosscheck(NAME, program(**methods), ops=list(methods), **options)


def test_a_sound_signer_that_never_gives_the_official_bytes_needs_a_waiver():
    report = verdict(methods := other_seeds(hashed), cases=FEW)
    assert report.result == "INCOMPLETE" and "--waive OfficialBytes" in str(report)
    assert verdict(methods, cases=FEW, waive="OfficialBytes").passed


def test_official_bytes_in_some_cases_fail():
    report = verdict(
        other_seeds(lambda seed: seed if seed[0] % 4 else hashed(seed)), cases=OFFICIAL
    )
    assert (report.result, report.diagnoses) == ("FAIL", ["partly-official"])


def test_a_signers_own_randomness_or_secrets_are_judged_without_the_bytes():
    fresh = iter(range(10**6))
    report = verdict(other_seeds(lambda seed: next(fresh)), cases=FEW)
    assert report.passed and "its own randomness" in str(report)
    padded = {
        "keygen": lambda seed: (seed, TOY.keygen(seed)[1]),
        "sign": lambda secret, message, seed: [
            TOY.sign(TOY.keygen(secret)[0], message, seed.hex())
        ][len(secret) - 48],
    }
    report = verdict(padded, cases=FEW)
    assert report.confirmed == {"keygen": 1, "sign": 1} and report.status != 1
    assert "secrets of another length" in str(report)
    signing_only = verdict(padded, cases=[n for n in FEW[2:] if n > FEW[-7]])
    assert signing_only.counts["inexpressible"] == sum(signing_only.counts.values()) == 6


@slow
def test_a_signer_alone_is_given_our_secrets():
    assert crosscheck(NAME, Signer(NAME, ops=["sign"]), ops="sign").passed


def test_any_solution_of_the_norm_equation_passes_and_nothing_else():
    def changed(change):
        def norm_equation(ideal):
            J, beta1, beta2 = Ours(NAME).norm_equation(ideal).values()
            return J, beta2, change(beta1)

        return verdict({"norm_equation": norm_equation}).counts

    assert changed(lambda x: (-x[1], x[0], -x[3], x[2]))["failed"] == 0  # i beta
    assert changed(lambda x: (x[1], x[0], x[3], x[2]))["passed"] == 0  # of the same norm


@pytest.mark.parametrize("op", LAYERS)
def test_a_layer_answers_or_refuses_any_changed_number(op):
    given = next(test["input"] for group, test in stored_vectors(NAME) if group["op"] == op)
    for name, value in given.items():
        for other in 0, -1, 2, 2**5000, "", [], [1, 0, 0], [2, 0, 0, 0], [1, 0], [[1, 0, 0]]:
            for each in other, [other, *value[1:]] if isinstance(value, list) else other:
                reply = respond({"set": NAME, "op": op, "input": given | {name: each}})
                assert reply.keys() & {"output", "refused", "error"}
