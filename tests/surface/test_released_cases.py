"""A released case keeps its number, its input and its answer."""

import json
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import pytest

from isokat.kat import stored_vectors
from isokat.kat.numbering import read_ranges

RELEASED = json.loads(Path(__file__).with_name("released_cases.json").read_text())


def digests(name, numbers):
    by_op = defaultdict(sha256)
    for group, test in sorted(stored_vectors(name), key=lambda vector: vector.test["tcId"]):
        if test["tcId"] in numbers:
            case = [test["tcId"], test["input"], test["result"], test.get("output")]
            by_op[group["op"]].update(json.dumps(case).encode())
    return {op: digest.hexdigest()[:16] for op, digest in by_op.items()}


@pytest.mark.parametrize("name", RELEASED)
def test_the_released_cases_are_unchanged(name):
    assert digests(name, set(read_ranges(RELEASED[name]["tcIds"]))) == RELEASED[name]["digests"]
