"""Every parser gives a result or an `IsokatError`, and nothing else; and memory stays flat."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isokat.base.errors import IsokatError
from isokat.kat import generate, verify
from isokat.kat.crosscheck import crosscheck, running, tally
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.program import parse_reply
from isokat.kat.encoding import encoding_for, encodings_of
from isokat.kat.identification import identify
from isokat.kat.identification.typed import parse_hex, read_key
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.key_spaces import read_key_space
from support.memory import peak
from support.toy_csidh import ToyCsidh

WORDS = "id output refused error unsupported A valid min max parity batches 0x1 00 ff circl a b"
NAMES = st.sampled_from(WORDS.split())
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-3, 3)
    | st.integers()
    | st.floats()
    | st.text()
    | NAMES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)
TOYS = [s.name for s in built_in_sets() if s.name.endswith("toy")]


@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
@settings(max_examples=300)
def test_replies(line):
    assert len(parse_reply(line, 1)) == 1


@given(st.text() | st.text("0123456789abcdefxX\\ :,\n=#{}"))
@settings(max_examples=300)
def test_typed_hex(text):
    with suppress(IsokatError):
        assert parse_hex(text)


@given(st.binary(min_size=1), st.sampled_from(["", " ", ":", "\r\n"]), st.sampled_from(["", "0x"]))
def test_typed_hex_reads_back(data, separator, prefix):
    assert parse_hex(prefix + separator.join(f"{byte:02X}" for byte in data)) == data


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "file"


@given(st.binary())
def test_key_files(scratch, data):
    scratch.write_bytes(data)
    with suppress(IsokatError):
        assert read_key(scratch, "key")


@given(
    st.sampled_from(TOYS), st.binary(max_size=4), st.sampled_from([0, 2, 8, 12, 18, 48]), st.data()
)
@settings(max_examples=150)
def test_identify(name, secret, length, data):
    public = data.draw(st.binary(min_size=length, max_size=length))
    with suppress(IsokatError):
        result = identify(name, secret, public)
        assert str(result).startswith("MATCH" if result.matches else "NO MATCH")
        assert result.to_json()["identified"] == bool(result.matches)


@given(st.sampled_from(encodings_of("csidh-toy")), st.binary(max_size=9), st.binary(max_size=4))
def test_what_decodes_encodes_again(encoding, A, exponents):
    with suppress(IsokatError):
        values = encoding.decode_input({"A": A, "exponents": exponents})
        assert encoding.decode_input(encoding.encode_input(values)) == values


@given(JSON)
@settings(max_examples=300)
def test_key_spaces(declared):
    with suppress(IsokatError):
        space = read_key_space(declared, 3)
        assert space.smallest() in space


@given(st.dictionaries(st.sampled_from(["name", "sets", "ops", "encoding", "key_space"]), JSON))
@settings(max_examples=15)
def test_hello(hello):
    with suppress(IsokatError):
        assert crosscheck("csidh-toy", ToyCsidh(), declare=hello, cases=["keys-1"]).status != 1


@pytest.mark.parametrize("name", TOYS)
@given(values=st.lists(JSON, min_size=1, max_size=5))
@settings(max_examples=3)
def test_any_outputs_give_a_report(name, values):
    class Babbler(InProcess):
        asked = 0

        def ask(self, set_name, operation, given, **members):
            self.asked += 1
            output = dict.fromkeys(operation.outputs, values[self.asked % len(values)])
            return parse_reply(json.dumps({"output": output}).encode(), 1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "InProcess", Babbler)
        patch.setattr(tally, "KEPT_BYTES", 2**14)
        report = crosscheck(name, object(), repeats=1)
    assert report.status == 1
    assert "FAIL" in report.to_junit()
    assert json.dumps(report.to_json())


def circl_record(number):
    encoding = encoding_for("csidh-toy", "circl")
    key, zero = encoding.curve.encode(158).hex(), encoding.curve.encode(0).hex()
    return {"Id": number, "status": "valid", "Pr1": "1000", "Pk1": key, "Pk2": zero, "Ss": key}


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    """A short file of each JSON kind."""
    folder = tmp_path_factory.mktemp("documents")
    own = json.loads(generate("csidh-toy", folder).read_text())
    own["testGroups"] = [group | {"tests": group["tests"][:1]} for group in own["testGroups"][6:12]]
    encoded = json.loads(generate("csidh-toy", folder, encoding="highctidh").read_text())
    encoded["tests"] = encoded["tests"][-5:]
    for document in own, encoded:
        del document["numberOfTests"], document["notes"]
    return {"own": own, "encoded": encoded, "circl": {"Vectors": [circl_record(0)]}}


def places(value):
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, member in members:
        yield value, key
        if isinstance(member, dict | list):
            yield from places(member)


def with_one_change(document, data):
    document = json.loads(json.dumps(document))
    container, key = data.draw(st.sampled_from(list(places(document))))
    if data.draw(st.integers(0, 4)):
        container[key] = data.draw(JSON)
    else:
        del container[key]
    return document


def with_one_edit(text, data):
    at = data.draw(st.integers(0, len(text)))
    return text[:at] + data.draw(st.binary(max_size=3)) + text[at + data.draw(st.integers(0, 9)) :]


@pytest.mark.parametrize("kind", ["own", "encoded", "circl"])
@given(data=st.data())
@settings(max_examples=100)
def test_vector_files(documents, scratch, kind, data):
    if data.draw(st.booleans()):
        scratch.write_text(json.dumps(with_one_change(documents[kind], data)))
    else:
        scratch.write_bytes(with_one_edit(json.dumps(documents[kind]).encode(), data))
    with suppress(IsokatError):
        assert str(verify(scratch, "csidh-toy")).count("\n")


@pytest.mark.parametrize("name", TOYS)
@given(data=st.data())
@settings(max_examples=30)
def test_toml_sets(scratch, name, data):
    text = lookup(name).to_toml().replace(name, "mine")
    scratch.write_bytes(with_one_edit(text.encode(), data))
    with suppress(IsokatError):
        assert lookup(scratch).p


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["encoded", "circl"])
def test_a_file_of_ten_times_the_records_needs_no_more_memory(documents, tmp_path, kind):
    def record(n):
        """Each is right and new, since `verify` keeps those that are wrong or repeated."""
        if kind == "encoded":
            return documents[kind]["tests"][0] | {"tcId": n + 1}
        return circl_record(n) | {"status": "invalid_shared_secret", "Ss": f"ff{n:08x}"}

    def peak_for(count):
        key = "tests" if kind == "encoded" else "Vectors"
        document = documents[kind] | {key: list(map(record, range(count)))}
        (tmp_path / "file").write_text(json.dumps(document))
        return peak(verify, tmp_path / "file", "csidh-toy")

    peak_for(10)
    assert peak_for(10_000) < peak_for(1_000) + 2**19


@pytest.mark.slow
def test_ten_times_the_fresh_failures_need_no_more_memory(monkeypatch):
    class Wrong:
        def validate(self, A):
            return not ToyCsidh().validate(A)

    monkeypatch.setattr(tally, "KEPT_BYTES", 2**14)
    _, small, large = (peak(crosscheck, "csidh-toy", Wrong(), count=n) for n in (1, 64, 640))
    assert large < small + 2**18
