"""An isokat adapter for highctidh.

isokat crosscheck csidh-512 -- python highctidh_adapter.py 512
"""

import json
import sys

import highctidh

# For each of the library's sizes: our set, the sizes of its batches of primes, and their bounds.
SIZES = {
    "511": (
        "csidh-512",
        "2 3 4 4 5 5 5 5 5 7 7 8 7 6 1",
        "6 9 11 11 12 12 12 12 12 12 12 12 8 6 1",
    ),
    "512": ("csidh-512", "2 3 4 4 5 5 6 7 7 8 8 6 8 1", "10 14 16 17 17 17 18 18 18 18 18 13 13 1"),
    "1024": (
        "csidh-1024",
        "2 3 5 4 6 6 6 6 6 7 7 7 6 7 7 5 6 5 10 3 10 5 1",
        "2 4 5 5 6 6 6 6 6 6 6 6 6 6 6 5 5 3 6 2 6 2 0",
    ),
    "2048": (
        "ctidh-2048",
        "9 10 8 8 7 10 12 11 10 15 10 9 8 6 10 13 10 9 12 13 10 10 10 1",
        "1 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 3 2 0 2 0",
    ),
}
REFUSALS = (highctidh.InvalidPublicKey, highctidh.DecodingError, highctidh.CSIDHError)


def hello(size):
    name, sizes, bounds = SIZES[size]
    batches = [[int(n), int(bound)] for n, bound in zip(sizes.split(), bounds.split(), strict=True)]
    return {
        "name": f"highctidh {highctidh.__version__}, size {size}",
        "sets": [name],
        "ops": ["validate", "action"],
        "encoding": "highctidh",
        "key_space": {"batches": batches},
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
        if request["op"] == "action" and "algorithm" not in given:
            return {"output": action(ctidh, **given)}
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
