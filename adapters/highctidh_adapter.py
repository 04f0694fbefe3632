# SPDX-License-Identifier: CC0-1.0
"""An isokat adapter for highctidh.

isokat crosscheck ctidh-512 -- python highctidh_adapter.py 512
"""

import json
import sys

import highctidh

# The library's sizes, each with the other set that has its prime.
SAME_PRIME = {"511": ["csidh-512"], "512": ["csidh-512"], "1024": ["csidh-1024"], "2048": []}
REFUSALS = (highctidh.InvalidPublicKey, highctidh.DecodingError, highctidh.CSIDHError)


def hello(size):
    return {
        "name": f"highctidh {highctidh.__version__}, size {size}",
        "sets": [f"ctidh-{size}", *SAME_PRIME[size]],
        "ops": ["validate", "action"],
        "encoding": "highctidh",
        "key_space": f"ctidh-{size}",
    }


def action(ctidh, A, exponents):
    secret = ctidh.private_key_from_hex(exponents)
    if bytes(ctidh.base).hex() == A:  # the library does not import its own start curve
        return {"A": bytes(ctidh.derive_public_key(secret)).hex()}
    public = ctidh.public_key_from_hex(A)
    return {"A": bytes(ctidh.blind(secret, public)).hex(), "shared": ctidh.dh(secret, public).hex()}


def answer(ctidh, size, request):
    given = request.get("input")
    try:
        if request["op"] == "hello":
            return {"output": hello(size)}
        if request["op"] == "validate":
            return {"output": {"valid": ctidh.validate(ctidh.public_key_from_hex(given["A"]))}}
        if request["op"] == "action" and given.get("algorithm", "ctidh") == "ctidh":
            return {"output": action(ctidh, given["A"], given["exponents"])}
    except REFUSALS as error:
        return {"refused": repr(error)}
    return {"unsupported": True}


def main(size="512"):
    ctidh = highctidh.ctidh(int(size))
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"]} | answer(ctidh, size, request)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
