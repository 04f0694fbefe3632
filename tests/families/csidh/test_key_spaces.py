"""Named key spaces, keys drawn from a declared one, faults beyond one, and an action's trace."""

from collections import Counter
from itertools import product

import pytest

from isokat.base.errors import InputError
from isokat.base.randomness import Stream
from isokat.families.csidh import FAMILY
from isokat.families.csidh.cases.key_spaces import CsidhKeys
from isokat.kat import encoding_for
from isokat.kat.answers import trace_of
from isokat.kat.crosscheck import crosscheck
from isokat.kat.table import RandomGroup
from isokat.parameters.key_spaces import MCR_BOUNDS, NAMED, read_key_space
from isokat.protocols import CSIDH
from support.faulty import ctidh, program
from support.toy_csidh import ToyCsidh, multiples


@pytest.mark.parametrize("name", NAMED)
def test_a_name_means_its_algorithms_keys(name):
    is_ctidh = name.startswith("ctidh")
    csidh = CSIDH(name if is_ctidh else "csidh-512", algorithm="ctidh" if is_ctidh else name)
    space = read_key_space(name.upper(), len(csidh.parameters.primes))
    assert (tuple(space.ranges), space.size()) == (csidh.key_space, csidh.schedule.keys.size())
    assert csidh.random_secret(1) in space
    csidh.read_secret(space.uniform(Stream(name)))


@pytest.mark.parametrize(
    ("name", "message"), [("onuky", "did you mean onuki"), ("ctidh-1024", "for 130 primes")]
)
def test_a_wrong_name(name, message):
    with pytest.raises(InputError, match=message):
        read_key_space(name, 74)


@pytest.mark.parametrize(
    "declared",
    [
        {"max": [1, 2, 0], "min": [0, -1, 0]},
        {"max": [3, 2, 1], "parity": True},
        {"batches": [[2, 2], [1, 0]]},
        {"batches": [[3, 3]], "max": [3, 2, 0], "min": [-1, -2, 0], "parity": True},
    ],
)
def test_keys_are_counted_and_drawn_uniformly(declared):
    space, stream = read_key_space(declared, 3), Stream("uniform")
    keys = {key for key in product(range(-4, 5), repeat=3) if key in space}
    drawn = Counter(tuple(space.uniform(stream)) for _ in range(200 * len(keys)))
    assert (set(drawn), space.size()) == (keys, len(keys))
    assert all(150 < times < 250 for times in drawn.values())


def random_keys(csidh, declared):
    groups = CsidhKeys(csidh, declared).groups()
    assert [g.comment for g in groups] == [g.comment for g in FAMILY.table.groups(csidh)]
    random = [g for g in groups if isinstance(g, RandomGroup) and g.op == "action"]
    return [case.inputs["exponents"] for g in random for case in g.cases([Stream(1), Stream(2)])]


@pytest.mark.parametrize("name", ["mcr", "onuki", "dummy-free"])
def test_random_groups_draw_from_an_encodings_space(name):
    keys = random_keys(CSIDH("csidh-512"), encoding_for("csidh-512", name).key_space)
    assert len(keys) == 4
    assert all(key in read_key_space(name, 74) and max(map(abs, key)) > 5 for key in keys)
    assert encoding_for("csidh-512", "circl").key_space is None


@pytest.mark.parametrize(
    "declared", [10**30, {"max": 10**9 + 1, "parity": True}, {"batches": [[3, 10**9]]}]
)
def test_a_huge_space_gives_short_walks(declared):
    for key in random_keys(CSIDH("csidh-toy"), declared):
        assert key in read_key_space(declared, 3)
        assert max(map(abs, key)) <= 32


def clamping(name, lows, highs):
    csidh = CSIDH(name)

    def action(A, exponents):
        csidh.read_secret(exponents)
        return csidh.action(A, list(map(max, lows, map(min, highs, exponents))))

    return program(action=action)


def test_bounds_that_nobody_declared_are_found():
    bounds = [1, 2, 2, 1, 2, 2, 3]
    report = crosscheck("ctidh-toy", clamping("ctidh-toy", [-m for m in bounds], bounds))
    assert report.diagnoses == ["beyond-bounds"]
    assert '{"max": [1,2,2,1,2,2,3]}' in " ".join(str(report).split())


def test_bounds_in_descending_order_are_put_right():
    right = clamping("csidh-toy", [-2, -3, -8], [2, 3, 8])
    report = crosscheck("csidh-toy", right, declare={"key_space": [8, 3, 2]})
    assert "beyond-bounds" in report.diagnoses
    assert 'declare {"max": [2,3,8]}' in " ".join(str(report).split())
    assert crosscheck("csidh-toy", right, declare={"key_space": [2, 3, 8]}).passed


@pytest.mark.slow
def test_bounds_in_a_programs_own_order_are_put_right():
    csidh = CSIDH("csidh-512", algorithm="mcr")
    bound = dict(zip(csidh.parameters.primes, MCR_BOUNDS, strict=True))
    pasted = {"min": 0, "max": [bound[ell] for ell in csidh.schedule.batching.order]}
    mcr = clamping("csidh-512", [0] * 74, MCR_BOUNDS)
    report = crosscheck("csidh-512", mcr, declare={"key_space": pasted})
    assert "If your list is in mcr's stored order, declare mcr." in " ".join(str(report).split())
    assert crosscheck("csidh-512", mcr, declare={"key_space": "mcr"}).passed


@pytest.mark.parametrize(
    ("name", "sound"), [("ctidh-toy", ctidh.Ctidh), ("csidh-toy", ctidh.DummyFree)]
)
def test_what_the_faults_are_planted_in_is_sound(name, sound):
    report = crosscheck(name, sound(name))
    assert not report.failures
    assert report.operations["action"]["passed"] > 100


def test_a_program_may_ignore_the_algorithm_but_not_miscompute():
    csidh, unchecked = CSIDH("ctidh-toy"), {"validates": False}
    ignoring = program(action=lambda A, exponents, algorithm=None: csidh.action(A, exponents))
    assert crosscheck("ctidh-toy", ignoring).passed
    assert crosscheck("ctidh-toy", ctidh.C1("ctidh-toy"), declare=unchecked).failures


def test_the_trace_of_an_action(backend):
    csidh, oracle = CSIDH("csidh-toy", backend=backend), ToyCsidh()
    trace = trace_of(csidh, FAMILY.table.operation("action"), {"A": "0x6", "exponents": [2, 0, -1]})
    assert list(trace)[:5] == [
        "step1.degree",
        "step1.sign",
        "step1.kernel",
        "step1.A",
        "step2.degree",
    ]
    A = 6
    for number, (ell, sign) in enumerate([(3, 1), (3, 1), (7, -1)], start=1):
        degree, side, kernel, image = (
            trace.pop(f"step{number}.{n}") for n in ("degree", "sign", "kernel", "A")
        )
        assert (degree, side, int(image, 16)) == (ell, sign, oracle.step(A, ell, sign))
        assert len(list(multiples(419, A, int(kernel, 16)))) == ell - 1
        A = int(image, 16)
    assert not trace


def test_a_refused_action_has_no_steps():
    csidh, action = CSIDH("csidh-toy"), FAMILY.table.operation("action")
    assert trace_of(csidh, action, {"A": "0x1", "exponents": [1, 0, 0]}) == {}
    assert (
        trace_of(csidh, action, {"A": "0x0", "exponents": [1, 0, 0], "algorithm": "dummy-free"})
        == {}
    )


@pytest.mark.parametrize(
    ("declared", "message"),
    [
        (True, "must be a name"),
        ({"max": 1, "minimum": 0}, "unknown member"),
        ({"min": 0}, "needs max or batches"),
        ({"max": 1, "parity": "no"}, "true or false"),
        ({"batches": [3]}, "must be pairs"),
        ({"batches": [[3, 1, 1]]}, "must be pairs"),
        ({"batches": [[0, 1], [3, 1]]}, "must be pairs"),
        ({"batches": [[3, -1]]}, "must be pairs"),
        ({"batches": [[3, 2]], "min": 1}, "holds no key"),
    ],
)
def test_a_malformed_space_is_refused(declared, message):
    with pytest.raises(InputError, match=message):
        read_key_space(declared, 3)
