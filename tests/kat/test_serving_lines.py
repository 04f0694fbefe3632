import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat.base.files import MAX_LINE_LENGTH
from isokat.parameters import built_in_sets
from support.running import replies

STEP = {"id": 1, "set": "csidh-toy", "op": "action", "input": {"A": "0x0", "exponents": [1, 0, 0]}}
ANSWER = {"id": 1, "output": {"A": "0x9e"}}


def step(**inputs):
    return STEP | {"input": STEP["input"] | inputs}


def test_hello_lists_every_set():
    [reply] = replies({"id": 0, "op": "hello"})
    assert reply["output"]["sets"] == [parameters.name for parameters in built_in_sets()]
    assert {"action", "validate"} <= set(reply["output"]["ops"])


def test_every_spelling_of_a_request(backend):
    requests = [
        STEP,
        step(A=0),
        step(A="0", algorithm=None),
        step(algorithm="castryck"),
        STEP | {"set": "CSIDH_Toy", "backend": "reference"},
    ]
    assert replies(*requests, b"", b" \r", backend=backend) == [ANSWER] * len(requests)


def test_validate_answers_false_where_action_refuses():
    for A in "0x2", 1, 419, -1:
        check, action = replies(STEP | {"op": "validate", "input": {"A": A}}, step(A=A))
        assert check["output"] == {"valid": False}
        assert set(action) == {"id", "refused"}


@pytest.mark.parametrize(
    ("line", "id", "kind", "cause"),
    [
        (b"{", None, "error", "not valid JSON"),
        (b"\xff\xfe", None, "error", "not valid JSON"),
        (b"[" * 10**5, None, "error", "not valid JSON"),
        (b'{"id": NaN}', None, "error", "not valid JSON"),
        (b'{"id": 1e999}', None, "error", "the id"),
        (b"[1]", None, "error", "JSON object"),
        (b"x" * (2 * MAX_LINE_LENGTH + 5), None, "error", "longer than"),
        ({"id": "a"}, "a", "error", "'op'"),
        (STEP | {"set": "csidh-513"}, 1, "error", "did you mean csidh-512"),
        (STEP | {"set": None}, 1, "error", "parameter set"),
        (STEP | {"op": ["action"]}, 1, "error", "unknown op"),
        (STEP | {"backend": {}}, 1, "error", "unknown backend"),
        (STEP | {"input": {"A": 0}}, 1, "error", "'exponents'"),
        (step(algorithim="castryck"), 1, "error", "did you mean algorithm"),
        (step(algorithm="heo-compute"), 1, "error", "two-torsion"),
        (step(exponents=[True, 0, 0]), 1, "error", "integer"),
        (step(exponents=[1, 0]), 1, "refused", "wrong key length"),
        (step(exponents=[10**30, 0, 0]), 1, "refused", "too long"),
        (step(A="0x" + "f" * 10**5), 1, "refused", "digits"),
        (json.dumps(STEP).replace('"0x0"', "1" * 5000).encode(), 1, "refused", "4000 digits"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_line_names_its_cause_and_serving_goes_on(line, id, kind, cause):
    first, second = replies(line, STEP)
    assert first["id"] == id and cause in first[kind] and len(first[kind]) < 1000
    assert second == ANSWER


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-900, 900) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)


@given(st.sampled_from(["action", "ladder", "isogeny", "field_sqrt", "two_torsion"]), st.data())
def test_any_input_gets_exactly_one_reply(op, data):
    fields = {
        "action": ["A", "exponents"],
        "ladder": ["A", "m", "x"],
        "isogeny": ["A", "degree", "kernel", "points"],
        "field_sqrt": ["a"],
        "two_torsion": ["A"],
    }[op]
    given_input = {name: data.draw(JSON) for name in fields}
    [reply] = replies({"id": 5, "set": "heo-toy", "op": op, "input": given_input})
    assert set(reply) in ({"id", "output"}, {"id", "refused"}, {"id", "error"})
