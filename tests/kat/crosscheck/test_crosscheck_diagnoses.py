"""Verdicts and diagnoses beyond the planted faults, on objects in this process."""

import random
from hashlib import shake_256

import pytest

from isokat.base.errors import InputError
from isokat.base.randomness import Stream
from isokat.kat.crosscheck import crosscheck
from isokat.kat.encoding import encoding_for
from isokat.parameters.key_spaces import read_key_space
from isokat.protocols.csidh import CSIDH
from isokat.protocols.xline import XLineDH
from support.faulty import OnOurs, program
from support.faulty.csidh import A2, A4, InBytes
from support.toy_csidh import ToyCsidh

CSIDH_512 = CSIDH("csidh-512")
P = CSIDH_512.parameters.p


def misreading(read=int, key=list, write=int):
    return program(action=lambda A, e: write(CSIDH_512.action(read(A), key(e))))


def unscale(A):
    return A * pow(2, -512, P) % P if A < P else A


def reverse(A):
    return int.from_bytes(A.to_bytes(64, "little"), "big")


def swap(key):
    return [key[0], key[2], key[1], *key[3:]] if len(key) > 2 else key


def as_onuki(key):
    return encoding_for("csidh-512", "onuki").secret.decode(bytes(e % 256 for e in key))


@pytest.mark.parametrize(
    ("faulty", "diagnoses"),
    [
        (misreading(write=lambda A: (A << 512) % P), ["montgomery-scaled"]),
        pytest.param(
            misreading(write=lambda A: -A % P), ["twisted-result"], marks=pytest.mark.slow
        ),
        (misreading(key=swap), ["prime-order"]),
        (
            misreading(unscale, lambda e: [-x for x in e], lambda A: (A << 512) % P),
            ["inverse-action", "montgomery-scaled"],
        ),
        pytest.param(misreading(write=reverse), ["byte-reversed"], marks=pytest.mark.slow),
        pytest.param(
            misreading(key=as_onuki), ["prime-order", "inverse-action"], marks=pytest.mark.slow
        ),
        (misreading(write=lambda A: (A + 1) % P), []),
        pytest.param(misreading(write=lambda A: 3 * A % P), [], marks=pytest.mark.slow),
    ],
)
def test_conventions_at_full_size(faulty, diagnoses):
    report = crosscheck("csidh-512", faulty, repeats=1)
    assert (report.status, report.diagnoses) == (1, diagnoses)


@pytest.mark.parametrize("seed", range(0, 6, 2))
def test_chance_answers_get_no_diagnosis_in_a_small_field(seed):
    toy, dice = ToyCsidh(), random.Random(seed)
    curves = [A for A in range(419) if toy.validate(A)]

    def action(A, exponents):
        image = toy.action(A, exponents)
        return dice.choice(curves) if dice.random() < 2 ** -(seed + 1) else image

    report = crosscheck("csidh-toy", program(action=action))
    assert (report.status, report.diagnoses) == (1, [])


TOY, DH = ToyCsidh(), XLineDH("chs-127")
BABAI = DH.parameters.decomposition._replace(offset=(0, 0))


def by_its_own_lattice(m, x):
    return DH.chain(*DH.decompose(m, twist=x is not None and DH.on_twist(x)), x)


def conjugate(x):
    return x and (x[0], -x[1] % DH.parameters.p)


@pytest.mark.parametrize(
    ("name", "op", "function", "diagnosis"),
    [
        ("csidh-toy", "action", lambda A, e: TOY.action(A, [*map(abs, e)]), "sign-ignored"),
        (
            "csidh-toy",
            "action",
            lambda A, e: (TOY.action(A, e) + 2) * 105 % 419,
            "doubling-constant",
        ),
        ("chs-127", "ladder", DH.endo, "ladder-as-endo"),
        ("chs-127", "ladder", lambda m, x: conjugate(DH.ladder(m, x)), "conjugated"),
        ("chs-127", "endo", by_its_own_lattice, "twist-lattice"),
        ("chs-127", "decompose", BABAI.decompose, "missing-offset"),
    ],
)
def test_the_rarer_conventions(name, op, function, diagnosis):
    assert crosscheck(name, program(**{op: function})).diagnoses == [diagnosis]


def test_a_fault_of_one_algorithm_is_named_with_it():
    toy, inverse = ToyCsidh(), A2("csidh-toy")

    def action(A, exponents, algorithm=None):
        return (inverse if algorithm == "onuki" else toy).action(A, exponents)

    [(cause, _)] = crosscheck("csidh-toy", program(action=action)).findings
    assert cause.name == "inverse-action"
    assert "onuki" in cause.text


def test_validation_alone_shows_scaling():
    toy = ToyCsidh()
    scaled = program(validate=lambda A: A < 419 and toy.validate(A * pow(2, -512, 419) % 419))
    assert crosscheck("csidh-toy", scaled).diagnoses == ["montgomery-scaled"]


def test_the_lowest_failing_layer_comes_first():
    faulty = program(
        field_add=lambda a, b: (a + b) % P,
        field_mul=lambda a, b: unscale(a * b % P),
        action=lambda A, exponents: 1,
    )
    report = crosscheck("csidh-512", faulty, repeats=1)
    assert report.lowest_failing_layer == "field_mul"
    assert report.diagnoses[0] == "montgomery-scaled"


def test_a_failure_of_full_keys_shrinks_to_one_step():
    report = crosscheck("csidh-512", A4("csidh-512"), count=1, seed="x", cases=["fresh-3"])
    request = report.smallest.request["input"]
    assert request["A"] == "0x0"
    assert [abs(e) for e in request["exponents"]] == [0] * 73 + [1]
    assert "at 587" in str(report)


def test_a_scalar_shrinks_to_one_bit():
    class Faulty(OnOurs):
        def public_key(self, side, secret):
            return self.ours.public_key(side, secret[0] & ~(1 << 100))

    report = crosscheck("sidh-p434", Faulty("sidh-p434"))
    assert report.smallest.request["input"]["secret"] == [hex(1 << 100)]


def test_a_hashed_j_invariant():
    class Hashing(OnOurs):
        def shared_secret(self, side, secret, public):
            return shake_256(self.ours.shared_secret(side, secret, public)).digest(32)

    assert crosscheck("sidh-p434", Hashing("sidh-p434")).diagnoses == ["hashed-secret"]


def test_either_sign_of_a_compressed_ciphertext_passes():
    class OtherSign(OnOurs):
        def encapsulate(self, pk, m):
            return self.ours.other_sign(self.ours.encapsulate(pk, m).ct, m)

    class Mixed(OtherSign):
        def encapsulate(self, pk, m):
            return super().encapsulate(pk, m).ct, self.ours.encapsulate(pk, m).ss

    name = "sike-p434-compressed"
    assert crosscheck(name, OtherSign(name), repeats=1).passed
    assert crosscheck(name, Mixed(name), repeats=1).status == 1


def refuse(*arguments):
    raise ValueError("no")


def test_refusing_everything_or_checking_nothing_is_no_pass():
    refusing = crosscheck("csidh-toy", program(action=refuse, validate=lambda A: False))
    assert (refusing.status, refusing.diagnoses) == (1, ["refuses-everything"])
    assert crosscheck("csidh-toy", object()).status == 2
    assert crosscheck("csidh-toy", ToyCsidh(), cases=["none"]).status == 2

    def only_refuses(A, exponents):
        ToyCsidh().action(A, exponents)
        raise NotImplementedError

    report = crosscheck("csidh-toy", program(action=only_refuses))
    assert report.counts["passed"] > 0
    assert report.status == 2


def test_large_exponents_may_be_refused_and_others_may_not():
    def bounded(bound):
        def action(A, exponents, algorithm=None):
            return (
                refuse()
                if max(map(abs, exponents), default=0) > bound
                else toy.action(A, exponents)
            )

        return program(action=action)

    toy = ToyCsidh()
    report = crosscheck("csidh-toy", bounded(2))
    assert report.passed
    assert report.counts["policy"] > 0
    assert crosscheck("csidh-toy", bounded(1)).status == 1
    assert crosscheck("csidh-toy", bounded(1), declare={"key_space": 1}).passed
    assert crosscheck("csidh-toy", bounded(2), declare={"key_space": 3}).status == 1


def test_a_refusal_at_the_base_curve_is_a_policy_only_if_it_is_the_curve():
    def action(A, exponents):
        return refuse() if A == 0 and exponents[2:] == [-1] else ToyCsidh().action(A, exponents)

    assert crosscheck("csidh-toy", program(action=action)).status == 1


def test_a_rare_acceptance_is_found_by_repeating():
    toy, calls = ToyCsidh(), iter(range(10**6))
    rare = program(validate=lambda A: next(calls) == 30 if A == 2 else toy.validate(A))
    assert crosscheck("csidh-toy", rare).diagnoses == ["accepts-singular"]


def test_only_keys_of_the_declared_space_are_sent():
    seen = []

    class DummyFree(InBytes):
        def hello(self):
            return super().hello() | {"key_space": {"max": [7, 6, 5], "parity": True}}

        def action(self, A, exponents):
            seen.append(self.exponents(exponents))
            return super().action(A, exponents)

    report = crosscheck("csidh-toy", DummyFree("csidh-toy"))
    assert report.passed
    assert report.counts["outside_key_space"] > 200
    assert all([e % 2 for e in key] == [1, 0, 1] for key in seen)
    assert [7, 6, 5] in [[abs(e) for e in key] for key in seen]


@pytest.mark.parametrize(
    "declared",
    [3, [1, 0, 9], {"min": 0, "max": 4}, {"batches": [[2, 3], [1, 0]]}, {"min": -3, "max": -1}],
)
def test_drawn_keys_lie_in_their_space(declared):
    space, stream = read_key_space(declared, 3), Stream("test")
    keys = [space.draw(stream, 24, extreme=n % 2) for n in range(20)]
    assert all(key in space for key in keys)
    assert len(set(map(tuple, keys))) > 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"declare": {"encoding": "circle"}}, "did you mean circl"),
        ({"declare": {"key_space": [1, 2]}}, "2 entries for 3 primes"),
        ({"declare": {"key_space": {"min": 2, "max": 1}}}, "holds no key"),
        ({"declare": {"key_space": {"batches": [[2, 1]]}}}, "add up to 3"),
        ({"declare": {"ops": "action"}}, "list of names"),
        ({"ops": ["acton"]}, "did you mean action"),
        ({"count": -1}, "count"),
        ({"repeats": 0}, "repeats"),
        ({"timeout": float("nan")}, "time-out"),
    ],
)
def test_bad_declarations_and_options(options, cause):
    with pytest.raises(InputError, match=cause):
        crosscheck("csidh-toy", ToyCsidh(), **options)


def test_a_shared_secret_may_stand_in_for_its_curve_but_each_must_be_right():
    encoding, toy = encoding_for("csidh-toy", "highctidh"), ToyCsidh()

    def check(outputs):
        def action(A, exponents):
            image = toy.action(encoding.curve.decode(A), encoding.secret.decode(exponents))
            raw = encoding.curve.encode(image)
            return outputs(raw, shake_256(raw).digest(8))

        return crosscheck("csidh-toy", program(action=action), declare={"encoding": "highctidh"})

    assert check(lambda raw, digest: {"A": raw})
    assert check(lambda raw, digest: {"shared": digest})
    assert not check(lambda raw, digest: {"A": raw, "shared": raw})
    assert not check(lambda raw, digest: {"A": digest, "shared": digest})
    assert not check(lambda raw, digest: {})
    assert check(lambda raw, digest: {"A": digest}).diagnoses == ["hashed-secret"]


def test_an_objects_exceptions_and_odd_values_are_reported():
    report = crosscheck("csidh-toy", program(action=lambda A, e: 1 / 0, validate=lambda A: None))
    assert report.operations["validate"]["garbled"]
    assert report.status == 1
    report = crosscheck("csidh-toy", program(action=lambda A, e: 1 / 0))
    assert "ZeroDivisionError" in str(report)
    assert report.smallest.replay.startswith("implementation.action(")
