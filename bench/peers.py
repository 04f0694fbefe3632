"""`make bench`: our time over a peer's, on one core, in interleaved rounds on the same inputs.

A peer's timer reads lines {"work": name, "inputs": [base64, ...]} and answers each with
{"seconds": CPU time, "outputs": [base64, ...]}. Where the work is the same, the outputs must agree.
"""

import ctypes
import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from cryptography.hazmat.backends.openssl import backend as openssl
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from tqdm import trange
from works import Work, kernel_forced, works

from isokat.base.randomness import Stream
from isokat.base.timing import processor_name, ratio
from isokat.native import core

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "build" / "peers"

Timer = Callable[[str, Sequence[bytes]], tuple[float, list[bytes]]]


def timed(function: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = function()
    return time.process_time() - start, result


def process_timer(*command: Path) -> Timer:
    process: Any = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(work: str, inputs: Sequence[bytes]) -> tuple[float, list[bytes]]:
        request = {"work": work, "inputs": [b64encode(data).decode() for data in inputs]}
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        reply = json.loads(process.stdout.readline())
        return reply["seconds"], list(map(b64decode, reply["outputs"]))

    return ask


def x25519_timer(_: str, inputs: Sequence[bytes]) -> tuple[float, list[bytes]]:
    secrets = list(map(X25519PrivateKey.from_private_bytes, inputs))
    pairs = list(zip(secrets, [secret.public_key() for secret in reversed(secrets)], strict=True))
    return timed(lambda: [secret.exchange(public) for secret, public in pairs])


def highctidh_has_assembly() -> bool:
    """Look for the opcode of ADCX and ADOX, which its portable C does not use."""
    [library] = (PEERS / "highctidh").glob("lib/*/site-packages/highctidh_512*.so")
    return b"\x0f\x38\xf6" in library.read_bytes()


class Round(NamedTuple):
    """Both sides' seconds an item, and those of one product for each kind that the work uses."""

    ours: float
    theirs: float
    products: dict[int, float]


def race(work: Work, timers: dict[str, Timer], rounds: int, kinds: list[int]) -> list[Round]:
    """Time the product in every round too, since a processor's speed drifts. Round 0 warms up."""
    results = []
    for number in trange(rounds + 1, desc=work.title, leave=False, disable=None):
        trial = work.trial(Stream("bench", number), keys_from(timers["highctidh"]))
        early = timed(trial.ours) if number % 2 else None
        peer_seconds, outputs = (
            timed(trial.baseline)
            if trial.baseline
            else timers[work.peer](work.request, trial.inputs)
        )
        seconds, result = early or timed(trial.ours)
        if trial.as_outputs and trial.as_outputs(result) != outputs:
            sys.exit(f"{work.title}: our answers differ from {work.peer}'s")
        with kernel_forced(work.kernel):
            products = {kind: product_seconds(work.p, bool(kind)) for kind in kinds}
        results.append(Round(seconds / work.size, peer_seconds / work.size, products))
    return results[1:]


def keys_from(highctidh: Timer) -> Callable[[int], list[bytes]]:
    return lambda count: highctidh("secret_key", [b""] * count)[1]


def count_products(chosen: Sequence[Work], highctidh: Timer) -> list[list[float]]:
    """In the counting build: each work's products an item, with one lane and with eight."""
    counters = (ctypes.c_size_t * 2).in_dll(ctypes.CDLL(core.__file__), "isokat_products")
    counts = []
    for work in chosen:
        for number in range(5):
            trial = work.trial(Stream("bench", number), keys_from(highctidh))
            before = list(counters)
            trial.ours()
            if number == 0:
                counts.append([0.0, 0.0])
            for kind in (0, 1) if number else ():
                counts[-1][kind] += (counters[kind] - before[kind]) / work.size / 4
    return counts


def product_seconds(p: int, eight_lanes: bool) -> float:
    """Return the best time of one product in F_p, among independent ones."""
    count = 10**10 // p.bit_length() ** 2
    if p == 2**127 - 1:
        repeat = core.QuadraticArithmetic(p).repeat_products
    else:
        repeat = core.FieldLoop(p, batch=eight_lanes).repeat_products
    return min(timed(lambda: repeat(count))[0] for _ in range(3)) / count


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def row(work: Work, rounds: list[Round], counts: list[float]) -> list[str]:
    ours, theirs = [r.ours for r in rounds], [r.theirs for r in rounds]
    result = ratio(ours, theirs)
    has_ifma = core.best_kernel() == "ifma"
    target = (has_ifma and work.ifma_target) or work.target
    verdict = "met" if result.median <= target else "MISSED"
    if work.needs_ifma and not has_ifma:
        verdict = "not measured: needs IFMA"
    parts = [(counts[k], median(r.products[k] for r in rounds), k) for k in rounds[0].products]
    products = " + ".join(
        f"{n:,.0f} × {figure(1e9 * cost)} ns{' (8 lanes)' if kind else ''}"
        for n, cost, kind in parts
    )
    distance = median(r.ours / sum(counts[k] * s for k, s in r.products.items()) for r in rounds)
    return [
        *(work.title, work.peer, figure(1000 * median(ours)), figure(1000 * median(theirs))),
        *(str(result), f"{target}, {verdict}", products, f"{distance:.2f}"),
    ]


def print_unmeasured(chosen: Sequence[Work]) -> None:
    """Name the targets that are set for the IFMA kernel, if it did not run."""
    unmeasured = [work for work in chosen if work.needs_ifma or work.ifma_target]
    if unmeasured and core.best_kernel() != "ifma":
        print("\nThese targets are for the IFMA kernel, and were not measured:\n")
        for work in unmeasured:
            print(f"- {work.title}: at most {work.ifma_target or work.target}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--count", action="store_true", help="print product counts, as JSON")
    parser.add_argument("--only", default="", help="run the rows whose title has this text")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])  # the peers inherit the one core
    highctidh = process_timer(PEERS / "highctidh/bin/python", ROOT / "bench/highctidh_timer.py")
    chosen = [work for work in works() if arguments.only in work.title]
    if arguments.count:
        print(json.dumps(count_products(chosen, highctidh)))
        return
    counting = os.environ | {"PYTHONPATH": str(ROOT / "build" / "counting" / "lib")}
    counts = json.loads(
        subprocess.check_output([sys.executable, *sys.argv, "--count"], env=counting)
    )
    circl = process_timer(PEERS / "circl/timer")
    timers = {"CIRCL": circl, "highctidh": highctidh, "X25519": x25519_timer}
    crates = process_timer(PEERS / "sqisign/release/isokat-sqisign-adapter")
    timers |= {"sqisign-verify": crates, "sqisign-rs": crates}
    build = "with" if highctidh_has_assembly() else "WITHOUT"
    print(f"{processor_name()}, kernel {core.best_kernel()}, {arguments.rounds} rounds;")
    print(f"highctidh {build} its assembly; X25519 from {openssl.openssl_version_text()}.\n")
    print("| Work | Peer | Ours, ms | Peer, ms | Ratio | At most | Floor | Ours / floor |")
    print("|---" * 8 + "|")
    for work, products in zip(chosen, counts, strict=True):
        kinds = [kind for kind, count in enumerate(products) if count]
        cells = row(work, race(work, timers, arguments.rounds, kinds), products)
        print(f"| {' | '.join(cells)} |", flush=True)
    print_unmeasured(chosen)


if __name__ == "__main__":
    main()
