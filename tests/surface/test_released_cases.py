"""A released case keeps its number, its input and its answer.

Those of an operation under `rebuilt` hold a signature of a signer that is gone. They keep their
group, comment, flags and result.
"""

import json
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import pytest

from isokat.kat import stored_vectors
from isokat.kat.numbering import read_ranges

RELEASED = json.loads(Path(__file__).with_name("released_cases.json").read_text())


def digests(vectors, numbers, rebuilt):
    by_op = defaultdict(sha256)
    for group, test in sorted(vectors, key=lambda vector: vector.test["tcId"]):
        if test["tcId"] in numbers:
            case = [test["tcId"], test["input"], test["result"], test.get("output")]
            if group["op"] in rebuilt:
                case[1::2] = [group["comment"], test["comment"]], test["flags"]
            by_op[group["op"]].update(json.dumps(case).encode())
    return {op: digest.hexdigest()[:16] for op, digest in by_op.items()}


@pytest.mark.parametrize("name", RELEASED)
def test_the_released_cases_are_unchanged(name):
    numbers, rebuilt = set(read_ranges(RELEASED[name]["tcIds"])), RELEASED[name].get("rebuilt", ())
    assert digests(stored_vectors(name), numbers, rebuilt) == RELEASED[name]["digests"]
