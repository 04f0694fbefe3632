"""A run in two files, and the fixture's options."""

import gzip
import json
from functools import partial
from io import BytesIO, StringIO

import pytest

from isokat.base.errors import InputError, LimitError
from isokat.kat import stored_vectors
from isokat.kat.crosscheck import crosscheck, grade, write_requests
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.serving import serve
from isokat.kat.table import table_of
from isokat.parameters import built_in_sets, lookup
from isokat.protocols import SIKE
from support.faulty import csidh, program
from support.running import run_main
from support.toy_csidh import ToyCsidh

SET = "csidh-toy"
ONE_STEP = next(str(t["tcId"]) for _, t in stored_vectors(SET) if t["comment"] == "+1 at 3")


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def lines(replies):
    return "".join(json.dumps(reply) + "\n" for reply in replies)


def served(path):
    serve(BytesIO(path.read_bytes()), sink := StringIO())
    return [json.loads(line) for line in sink.getvalue().splitlines()]


def answered_by(device, path):
    peer, table = InProcess(device), table_of(lookup(SET))
    return [
        {"id": r["id"]} | peer.ask(SET, table.operation(r["op"]), r["input"]) for r in read(path)
    ]


def graded(requests, content, **options):
    path = requests.with_name("replies")
    content = lines(content) if isinstance(content, list) else content
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return grade(requests, path, **options)


@pytest.fixture
def requests(tmp_path):
    write_requests("sidh-toy", path := tmp_path / "requests", ops=["validate"], repeats=2)
    return path


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(s.name, marks=() if s.name == "sidh-toy" else pytest.mark.slow)
        for s in built_in_sets()
        if s.p.bit_length() <= 512
    ],
)
def test_serve_makes_a_passing_pair(tmp_path, capsys, name):
    path, replies = tmp_path / "requests", tmp_path / "replies"
    assert run_main(capsys, "requests", name, "--out", path, "--jobs=1").status == 0
    replies.write_text(lines(served(path)[::-1]))
    outcome = run_main(capsys, "grade", path, replies, "--json", "--junit", tmp_path / "junit")
    counts = json.loads(outcome.out)["counts"]
    assert outcome.status == 0 and counts["passed"] == sum(counts.values())
    assert 'failures="0"' in (tmp_path / "junit").read_text()


@pytest.mark.parametrize("device", [csidh.A2, csidh.V2, csidh.V6], ids=lambda kind: kind.__name__)
def test_the_verdict_is_that_of_crosscheck(tmp_path, device):
    options = {"ops": ["validate", "action"], "count": 3, "seed": "both"}
    write_requests(SET, path := tmp_path / "requests", **options)
    live, report = (
        crosscheck(SET, device(SET), **options),
        graded(path, answered_by(device(SET), path)),
    )
    assert (report.result, report.counts) == (live.result, live.counts)
    assert (report.diagnoses, report.policies) == (live.diagnoses, live.policies)


def test_a_policy_that_needs_further_requests_and_every_reply_counts(tmp_path):
    def action(A, exponents):
        if A == 0:
            raise ValueError("the start curve")
        return ToyCsidh(SET).action(A, exponents)

    write_requests(SET, path := tmp_path / "requests", ops="action", repeats=1)
    *replies, last = answered_by(program(action=action), path)
    assert graded(path, [*replies, last]).policies.keys() == {"refusing the valid curve A = 0"}
    assert not graded(path, replies).passed
    *replies, last = served(path)
    assert graded(path, replies).result == "INCOMPLETE"
    assert graded(path, [*replies, last | {"output": {"A": 1}}]).result == "FAIL"


def test_an_encoding_and_a_key_space_travel_in_the_file(tmp_path):
    declare = {"encoding": "reference", "key_space": {"min": 0, "max": 2}}
    write_requests(SET, path := tmp_path / "requests", ops="action", declare=declare, repeats=1)
    report = graded(path, served(path))
    assert (report.result, report.encoding) == ("PASS", "reference")
    assert report.counts["outside_key_space"] > 0


def test_missing_stray_and_wrong_replies(requests):
    replies = served(requests)
    for missing in replies[0], replies[-1]:
        report = graded(requests, [reply for reply in replies if reply is not missing])
        assert report.result == "INCOMPLETE" and f"the id {missing['id']}" in report.unshown[0]
    assert graded(requests, "").result == "INCOMPLETE"
    assert graded(requests, lines(replies)[:-5]).result == "INCOMPLETE"
    assert graded(requests, [*replies, {"id": 10**6, "unsupported": True}]).result == "INCOMPLETE"
    assert graded(requests, replies, require="isogeny").result == "INCOMPLETE"

    last = read(requests)[-1]
    assert last["case"] == read(requests)[-2]["case"]
    wrong = {"id": last["id"], "output": {"valid": True}}
    report = graded(requests, [*replies[1:-1], wrong])
    assert (report.result, report.smallest.replay) == (
        "FAIL",
        f"the request with the id {last['id']}",
    )
    assert graded(requests, [*replies[:-1], wrong], waive=report.failures[0].trial.flags).passed
    with pytest.raises(InputError, match="different replies"):
        graded(requests, [*replies, wrong])

    kept = [request for request in read(requests) if request["case"] != last["case"]]
    requests.write_text(lines(kept))
    assert "lacks 2 of its lines" in graded(requests, served(requests)).unshown[0]


def test_an_answer_counts_though_hello_leaves_its_operation_out(tmp_path):
    write_requests(SET, path := tmp_path / "requests", ops=["validate", "action"], repeats=1)
    path.write_text(path.read_text().replace('"ops": ["validate", "action"]', '"ops": null'))
    hello = {"id": 0, "output": {"ops": ["validate"]}}
    report = graded(path, [hello, *answered_by(csidh.A2(SET), path)])
    assert (report.result, report.diagnoses) == ("FAIL", ["inverse-action"])
    validations = {request["id"] for request in read(path) if request["op"] == "validate"}
    assert graded(path, [hello, *(r for r in served(path) if r["id"] in validations)]).passed


def test_a_wrong_answer_counts_in_a_form_that_no_policy_called_for(tmp_path):
    write_requests(SET, path := tmp_path / "requests", cases=[ONE_STEP], repeats=1)
    first, other, *probes = served(path)
    assert [request["case"] for request in read(path)[:2]] == [ONE_STEP] * 2
    assert graded(path, [first, other, *probes]).counts["passed"] == 1
    assert graded(path, [first, other | {"output": {"A": 1}}, *probes]).result == "FAIL"
    assert graded(path, [first, *probes]).result == "INCOMPLETE"


def test_broken_replies_take_no_longer_late_in_a_long_log(requests, monkeypatch):
    replies, sizes = served(requests), []
    decode = json.JSONDecoder.raw_decode

    def measured(self, text, idx=0):
        sizes.append(len(text))
        return decode(self, text, idx)

    long = replies[0] | {"log": "x" * 5000, "numbers": [True] * 2000}
    log = "boot\n" * 10**5 + '{"id": 1, "output": {"va\n' * 100 + lines([long, *replies[1:]])
    monkeypatch.setattr(json.JSONDecoder, "raw_decode", measured)
    assert graded(requests, log).passed
    assert max(sizes) < 10**5


def test_replies_as_people_save_them(requests):
    replies, asked = served(requests), read(requests)
    text = lines(replies)
    log = "".join(
        f"[12:00:01] > {json.dumps(request)}\r\n[12:00:02] \x1b[32m< {json.dumps(reply)} ok\r\n\r\n"
        for request, reply in zip(asked, replies, strict=True)
    )
    for content in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.encode("utf-16-le"),
        b"\0" + text.encode(),
        gzip.compress(text.encode("utf-8-sig")),
        b"\xff\0boot {v1}\n" + log.encode(),
        json.dumps(replies, indent=2),
        text * 2,
        [reply | {"id": float(reply["id"])} for reply in replies],
        [reply | {"id": str(reply["id"])} for reply in replies],
    ):
        assert graded(requests, content).counts == graded(requests, text).counts
        assert graded(requests, content).passed


def test_files_that_cannot_be_graded(requests, capsys):
    graded(requests, served(requests))
    replies, text = requests.with_name("replies"), requests.read_text()
    assert "REQUESTS comes first" in run_main(capsys, "grade", replies, requests).err
    assert "overwrite" in run_main(capsys, "grade", requests, replies, "--junit", replies).err
    for changed, message in (
        (text.replace('"version": 1', '"version": 2'), "version 2 is not known"),
        (text.partition("\n")[2], "lacks the first line"),
        (text[:-9], "not a line of JSON"),
        (text.replace('"id": 1,', '"id": "one",'), "not a new number"),
        (text + "[]", "not a request"),
        (text.replace('"isokat-requests"', '"other"'), 'lacks "format"'),
        (lines([read(requests)[0] | {"run": 1}]), 'lacks "format"'),
        (text.replace('"repeats": 2', '"repeats": []'), "repeats cannot be"),
        (text + text, "not a new number"),
    ):
        requests.write_text(changed)
        outcome = run_main(capsys, "grade", requests, replies)
        assert outcome.status == 2 and message in outcome.err
    assert "no case" in run_main(capsys, "requests", SET, "--out", requests, "--case=x").err
    assert requests.read_text() == changed


def test_the_limits_of_both_files(requests, monkeypatch):
    replies, text = served(requests), requests.read_text()
    rewrite = partial(write_requests, "sidh-toy", requests, ops=["validate"], repeats=2)
    assert graded(requests, lines(replies) + '{"id"\n' * 1000).passed
    with pytest.raises(LimitError, match="not valid JSON"):
        graded(requests, lines(replies) + '{"id"\n' * 1001)
    with pytest.raises(LimitError, match="6300000 fresh cases"):
        write_requests("csurf-toy", requests, count=900_000)
    for name, most in ("MAX_REQUESTS", len(replies)), ("MAX_FILE_BYTES", len(text)):
        monkeypatch.setattr(f"isokat.kat.crosscheck.requests.{name}", most - 1)
        with pytest.raises(LimitError, match="at most"):
            rewrite()
        assert requests.read_text() == text
        monkeypatch.setattr(f"isokat.kat.crosscheck.requests.{name}", most)
        assert rewrite() == len(replies)
    monkeypatch.setattr("isokat.kat.crosscheck.saved.MAX_REQUESTS", len(replies) - 1)
    with pytest.raises(LimitError, match="more than the limit"):
        graded(requests, replies)


def test_keygen_carries_what_nists_generator_draws(tmp_path):
    write_requests("sike-p434", path := tmp_path / "requests", ops="keygen")
    # The secret key of the first record of PQCkemKAT_374.rsp begins so, but for its mask.
    s, scalar = read(path)[0]["drawn"]
    assert s + scalar[:-2] == (
        "7c9935a0b07694aa0c6d10e4db6b1add91282214654cb55e7c2cacd53919604d5bac7b23eef4b315feef5e"
    )
    for request in read(path):
        sk = SIKE("sike-p434").keygen(bytes.fromhex(request["input"]["seed"])).sk
        assert sk.hex().startswith("".join(request["drawn"])[:-2])


def test_the_fixture_takes_the_commands_options(isokat_crosscheck, tmp_path):
    options = {"op": "action", "key_space": '{"max": 5}', "repeats": 1, "jobs": 1}
    report = isokat_crosscheck(SET, csidh.A9a(SET), junit=tmp_path / "junit", **options)
    assert list(report.operations) == ["action"] and (tmp_path / "junit").exists()
    with pytest.raises(pytest.fail.Exception, match="clamped-exponents"):
        isokat_crosscheck(SET, csidh.A9a(SET), op="action", repeats=1)
    with pytest.raises(InputError, match="not both"):
        isokat_crosscheck(SET, csidh.A9a(SET), op="action", ops=["validate"])
