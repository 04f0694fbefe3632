"""Files of requests that releases wrote, with the replies that they gave."""

import json
from pathlib import Path

import pytest

from isokat.kat.crosscheck import grade
from isokat.kat.serving import respond
from isokat.protocols import CSIDH

FILES = Path(__file__).with_name("files")
KINDS = ["", "-csidh", "-fresh"]


def read(name):
    return [json.loads(line) for line in (FILES / f"{name}.jsonl").read_text().splitlines()]


def graded(folder, requests, replies):
    for name, lines in ("requests", requests), ("replies", replies):
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return grade(folder / "requests", folder / "replies")


@pytest.mark.parametrize("kind", KINDS)
def test_each_request_is_graded_against_its_right_answer(tmp_path, kind):
    requests, replies = read(f"requests-1{kind}"), read(f"replies-1{kind}")
    report = graded(tmp_path, requests, replies)
    assert report.passed
    assert report.counts["passed"] == len({request["case"] for request in requests})
    wrong = [
        {"id": reply["id"], "output": {"A": 1, "c": 1, "x": 1, "public": ""}} for reply in replies
    ]
    counts = graded(tmp_path, requests, wrong).counts
    assert counts["failed"] + counts["policy"] == report.counts["passed"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("kept", [lambda x: x[:1], lambda x: x[:1] + x[2:]], ids=["end", "middle"])
def test_a_file_that_lost_lines_is_incomplete(tmp_path, kind, kept):
    report = graded(tmp_path, kept(read(f"requests-1{kind}")), kept(read(f"replies-1{kind}")))
    assert report.result == "INCOMPLETE"


def test_a_signers_requests_are_graded_with_the_tests_of_signers(tmp_path):
    requests, replies = read("requests-1-sqisign"), read("replies-1-sqisign")
    report = graded(tmp_path, requests, replies)
    assert report.passed
    assert report.counts["passed"] == len({request["case"] for request in requests})
    seeded = [k for k, request in enumerate(requests) if request["case"] == "seed-bits"]
    for k in seeded:
        replies[k] = replies[seeded[0]] | {"id": replies[k]["id"]}
    assert "weak-seed" in graded(tmp_path, requests, replies).diagnoses


def test_refusing_the_start_curve_needs_new_requests(tmp_path):
    run = read("requests-1-csidh")[0]["run"] | {"cases": ["373"]}
    step = {"set": "csidh-512", "op": "action", "input": {"A": "0x0", "exponents": [1] + [0] * 73}}
    image = hex(CSIDH("csidh-512").action(0, step["input"]["exponents"]))
    other = step | {"input": step["input"] | {"A": image}}
    requests = [
        step | {"case": "373", "run": run},
        step | {"case": "probe"},
        other | {"case": "probe"},
    ]
    replies = [{"refused": "A = 0"}, {"refused": "A = 0"}, respond(other)]
    numbered = ([line | {"id": n} for n, line in enumerate(x, 1)] for x in (requests, replies))
    report = graded(tmp_path, *numbered)
    assert report.result == "INCOMPLETE" and "write the requests again" in report.unshown[0]
