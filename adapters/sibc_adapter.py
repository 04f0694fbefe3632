# SPDX-License-Identifier: CC0-1.0
"""An isokat adapter for sibc's CSIDH-512, in the style wd2, wd1 or df.

isokat crosscheck csidh-512 -- python sibc_adapter.py wd2
"""

import json
import sys
from importlib.metadata import version

from sibc.csidh import CSIDH, default_parameters


def hello(csidh):
    bounds = list(csidh.gae.m)
    key_spaces = {
        "wd2": {"max": bounds},
        "wd1": {"max": bounds, "min": 0},
        "df": {"max": bounds, "parity": True},
    }
    return {
        "name": f"sibc {version('sibc')}, style {csidh.style}",
        "sets": ["csidh-512"],
        "ops": ["validate", "action"],
        "encoding": "sibc",
        "key_space": key_spaces[csidh.style],
    }


def validate(csidh, public):
    """Run the test with which `dh` begins."""
    curve = csidh.curve.affine_to_projective(int.from_bytes(public, "little"))
    return bool(csidh.curve.issupersingular(curve))


def answer(csidh, request):
    if request["op"] == "hello":
        return {"output": hello(csidh)}
    given = request["input"]
    if request["op"] == "validate":
        return {"output": {"valid": validate(csidh, bytes.fromhex(given["A"]))}}
    if request["op"] != "action" or "algorithm" in given:
        return {"unsupported": True}
    try:
        shared = csidh.dh(bytes.fromhex(given["exponents"]), bytes.fromhex(given["A"]))
    except AssertionError as error:  # the library validates by assert
        return {"refused": str(error)}
    return {"output": {"A": shared.hex()}}


def main(style="wd2"):
    csidh = CSIDH(**default_parameters | {"style": style, "exponent": 5 if style == "wd2" else 10})
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"]} | answer(csidh, request)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
