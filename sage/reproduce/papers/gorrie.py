"""Gorrie (2017), "Efficiency of SIDH/Isogeny Signatures": counts, sizes and gains."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from isokat.backends.batching import Batch
from isokat.base.progress import Progress
from isokat.base.randomness import Stream
from isokat.base.timing import Ratio, interleave, processor_name, ratio
from isokat.fields.counting import count
from isokat.fields.finite import prime_field
from isokat.fields.inversion import batch_inverse, batch_partial_inverse, partial_inverse
from isokat.kat.workers import available_cores
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.compression import KeyCompression
from isokat.protocols.yoo import Yoo
from isokat.reproduce.results import Figure, Reproduction, bounded, exact, information

PAPER = "Gorrie (2017), Efficiency of SIDH/Isogeny Signatures"

# The slide "Performance Increase": billions of cycles without and with batching, and the gain.
_TIMINGS = {
    ("sign", "serial"): (15.74, 15.56, 1.1),
    ("sign", "parallel"): (10.23, 10.13, 0.9),
    ("verify", "serial"): (11.18, 10.8, 3.5),
    ("verify", "parallel"): (7.27, 7.11, 2.3),
}


def _counts(yoo: Yoo) -> Iterator[Figure]:
    F, n = prime_field(yoo.parameters.p), yoo.parameters.rounds
    section = f"Operation counts, for n = {n}"
    elements = [(F(k), F(k + 1)) for k in range(1, n + 1)]
    plain = count(batch_inverse, [a0 for a0, _ in elements])
    yield exact(section, "batching: products, 3(n - 1)", 3 * (n - 1), plain.M + plain.S)
    yield exact(section, "batching: inversions", 1, plain.I)
    single = count(partial_inverse, elements[0])
    yield exact(section, "partial inversion: F_p products", 4, single.M + single.S)
    yield exact(section, "partial inversion: F_p inversions", 1, single.I)
    sign = "+" if partial_inverse((F(0), F(1)))[1] == 1 else "-"
    why = "in our copy of the text line 7 has no minus, and so inverts the conjugate"
    yield exact(section, "partial inversion: sign of a1 * den", "+", sign, ("-", why))
    both = count(batch_partial_inverse, elements)
    yield exact(section, "combined: F_p multiplications, 3(n - 1) + 2n", 5 * n - 3, both.M)
    yield exact(section, "combined: F_p squarings, 2n", 2 * n, both.S)
    yield exact(section, "combined: F_p products in all, 7n - 3", 7 * n - 3, both.M + both.S)
    yield exact(section, "combined: F_p inversions", 1, both.I)


def _sizes(yoo: Yoo, secret: bytes, public: bytes, signature: bytes) -> Iterator[Figure]:
    section, rounds = "Sizes in bytes, for yoo-p751", yoo.parameters.rounds
    why = "the slides count A and three x at 2 * 96 bytes; the three x, at 2 * 94, determine A"
    yield exact(section, "public key", 768, len(public), (564, why))
    yield exact(section, "private key", 48, len(secret))
    key = SIDH("sidh-p751").public_key("a", 1)
    short = KeyCompression("sidh-p751").compress("a", key)
    yield exact(section, "compressed SIDH public key", 330, len(short))
    yield exact(section, "rounds", 248, rounds)
    note = "the slides' figure is a mean for 256 rounds of 552 bytes; ours is one signature"
    for name, form in ("signature", signature), ("compressed signature", yoo.compress(signature)):
        yield information(section, name, "141312", len(form), note)
    length = partial(yoo.transform.format.signature_bytes, rounds // 2)
    for name, mean in ("mean signature", length()), ("mean compressed signature", length(True)):
        yield information(section, name, "141312", mean)


def _printed_gains() -> Iterator[Figure]:
    section, note = "The slides' gains, from their own cycle counts", "to 0.1 of a percent"
    for (work, mode), (without, batched, printed) in _TIMINGS.items():
        gain = 100 * (without / batched - 1)
        holds = abs(gain - printed) <= 0.1
        yield bounded(section, f"{work}, {mode}", f"{printed}%", f"{gain:.2f}%", holds, note)


def _speed_up(
    work: Callable[..., object], pairs: int, clock: Callable[[], float], progress: Progress
) -> Ratio:
    """Return the time without batching over the time with it."""
    contenders: dict[str, Callable[[int], object]] = {
        "without": lambda _: work(batched=False),
        "with": lambda _: work(batched=True),
    }
    return ratio(*interleave(contenders, pairs, clock=clock, progress=progress).values())


def _measured_gains(
    yoo: Yoo, works: dict[str, Callable[..., object]], pairs: int, progress: Progress
) -> Iterator[Figure]:
    section = f"Gain of batching, measured on {processor_name()}"
    threads = max(2, available_cores())
    note = (
        f"time without over time with, less 1: the median of {pairs} interleaved pairs, and the "
        f"sign test's 95% interval; serial is CPU time, parallel is wall time on {threads} threads"
    )

    def report(finished: int, done: int, _: int) -> None:
        progress(finished * pairs + done, (len(_TIMINGS) + 1) * pairs)

    for finished, ((name, mode), (_, _, printed)) in enumerate(_TIMINGS.items()):
        jobs, clock = (1, time.process_time) if mode == "serial" else (threads, time.perf_counter)
        speed_up = _speed_up(
            partial(works[name], jobs=jobs), pairs, clock, partial(report, finished)
        )
        median, low, high = (f"{value - 1:.1%}" for value in speed_up)
        ours = f"{median} ({low} to {high})"
        yield information(section, f"{name}, {mode}", f"{printed}%", ours, note)
    p, stream = yoo.parameters.p, Stream("gorrie")
    row = [((1, 0), (stream.below(p), stream.below(p))) for _ in range(3 * yoo.parameters.rounds)]

    def invert(batched: bool) -> object:
        return Batch(p, yoo.backend, batched=batched).quotients([row])

    speed_up = _speed_up(invert, pairs, time.process_time, partial(report, len(_TIMINGS)))
    quantity = f"a signature's {len(row)} inversions alone: times as fast"
    yield information(section, quantity, "", speed_up)


def reproduce(progress: Progress, pairs: int | None = None) -> Reproduction:
    """Recompute the slides' figures, timing so many pairs of runs for each gain.

    The default is 12, or where signing is slow 6: the fewest that give a 95% interval.
    """
    yoo = Yoo("yoo-p751")
    secret, public = yoo.keygen("gorrie")
    sign = partial(yoo.sign, secret, b"", "gorrie")
    started, signature = time.process_time(), sign()
    pairs = pairs or (12 if time.process_time() - started < 1 else 6)
    works: dict[str, Callable[..., object]] = {
        "sign": sign,
        "verify": partial(yoo.require_valid, public, b"", signature),
    }
    figures = [*_counts(yoo), *_sizes(yoo, secret, public, signature), *_printed_gains()]
    return Reproduction(PAPER, [*figures, *_measured_gains(yoo, works, pairs, progress)])
