"""A CSIDH program on the JSON lines, which imports nothing of ours. Its arguments are quirks."""

import json
import os
import signal
import subprocess
import sys
import time

from toy_csidh import ToyCsidh

QUIRKS = sys.argv[1:]
TOY = ToyCsidh()


def misbehave(request):
    A = request.get("input", {}).get("A")
    if "child" in QUIRKS and request["op"] == "hello":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        with open(QUIRKS[-1], "a") as file:  # noqa: PTH123
            file.write(f"{os.getpid()} {child.pid} ")
    if "crash-on-hello" in QUIRKS and request["op"] == "hello":
        raise KeyError("set")
    if request["op"] == "hello":
        return
    if "crash-on-2" in QUIRKS and A == "0x2":
        sys.stderr.write("out of \x1b[31mcheese <&>\n")
        sys.stderr.flush()
        os.kill(os.getpid(), signal.SIGKILL)
    if "exit" in QUIRKS:
        sys.exit(3)
    if "hang" in QUIRKS or ("hang-on-2" in QUIRKS and A == "0x2"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(120)
    while "flood" in QUIRKS:
        sys.stdout.write("x" * 2**16)
    if "noisy" in QUIRKS and A == "0x1":
        sys.stderr.write("x" * 2**20)
    if "rubbish" in QUIRKS:
        os.write(1, b"\xff\x00 debug\n")
    if "wrong-id" in QUIRKS:
        request["id"] += 1


def answer(op, given):
    if op == "hello" and "no-hello" not in QUIRKS:
        sets = ["csidh-512" if "other-set" in QUIRKS else "CSIDH_toy"]
        return {"output": {"name": "toy", "sets": sets, "ops": ["validate", "action"]}}
    if op not in ("validate", "action") or ("broken-action" in QUIRKS and op == "action"):
        return {"error": "unknown op"} if "errors" in QUIRKS else {"unsupported": True}
    A = int(given["A"], 16)
    if op == "validate":
        return {"output": {"valid": TOY.validate(A)}}
    try:
        image = TOY.action(A, [-e if "inverse" in QUIRKS else e for e in given["exponents"]])
    except ValueError as error:
        return {"refused": str(error)}
    return {"output": {"A": str(image) if "decimal" in QUIRKS else image}}


for line in sys.stdin:
    request = json.loads(line)
    misbehave(request)
    reply = {"id": request["id"]} | answer(request["op"], request.get("input"))
    print(json.dumps(reply), end="\r\n\n" if "decimal" in QUIRKS else "\n", flush=True)  # noqa: T201

if "ubsan" in QUIRKS:
    sys.stderr.write("fp.c:12:7: runtime error: shift exponent 64 is too large\n")
if "leak" in QUIRKS:
    time.sleep(1.5)
    sys.stderr.write("==1==ERROR: LeakSanitizer: detected memory leaks\n" + "#0 malloc\n" * 99)
    sys.exit(23)
if "abort" in QUIRKS:
    os.kill(os.getpid(), signal.SIGKILL)
if "reads-past-the-end" in QUIRKS:
    input()
