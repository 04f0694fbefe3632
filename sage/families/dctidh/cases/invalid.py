"""Public and secret keys that must be refused, each for one reason."""

from collections.abc import Iterator

import gmpy2

from isokat.curves.dctidh_layout import Choice
from isokat.families.dctidh.cases.samples import Samples

_DECLARED_SECRET_BYTES = 170  # in the headers of the authors' programs


def invalid_publics(
    samples: Samples, A: int, u: int
) -> Iterator[tuple[str, bytes, str, list[Choice] | None]]:
    """Spoil a valid key. Yield a comment, the bytes, a flag, and any key that the flaw harms."""
    p, length, honest = samples.p, samples.parameters.curve_bytes, samples.public(A, u)
    for comment, public in ("no seed", honest[:length]), ("a zero appended", honest + b"\0"):
        yield comment, public, "WrongLength", None
    for name, valid in ("0", samples.public(0, samples.parameters.base_seed)), ("A", honest):
        stored = int.from_bytes(valid[:length], "little") + p
        if stored < 256**length:
            public = stored.to_bytes(length, "little") + valid[length:]
            yield f"{name} + p, as stored", public, "Unreduced", None
    for comment, singular in ("A = 2", 2), ("A = -2", p - 2):
        yield comment, samples.public(singular, u), "Singular", None
    for symbol, kind in (-1, "a non-square"), (1, "a square"):
        curves = (B for B in range(3, p - 2) if gmpy2.jacobi(B * B - 4, p) == symbol)
        for B in (B for B in curves if not samples.loops.is_supersingular(B)):
            yield f"ordinary, with A^2 - 4 {kind}", samples.public(B, u), "Ordinary", None
            break
    if p % 8 == 7:
        public = samples.public(6, samples.known and samples.known.surface)
        yield "A = 6, on the surface", public, "Surface", None
    for seed in 0, 1:
        yield f"the seed {seed}", samples.public(A, seed), "BadSeed", None
    powers = dict(samples.parameters.order_factors)
    for seed, side, ell in samples.flaws():
        if ell in samples.parameters.primes:
            factor = f"the prime {ell}" if powers[ell] == 1 else f"the whole power of {ell}"
            comment = f"T{'+-'[side]} lacks only {factor}"
            yield comment, samples.public(A, seed), "BadSeed", samples.key_with(ell, 1 - 2 * side)
    if u > 2 and u - 1 not in [flaw.u for flaw in samples.flaws()]:
        yield "the seed below the least good one", samples.public(A, u - 1), "BadSeed", None


def invalid_secrets(samples: Samples) -> Iterator[tuple[str, bytes, str]]:
    """Spoil valid keys. Yield a comment, the bytes and a flag."""
    layout, primes = samples.layout, samples.parameters.primes
    slots, W = layout.slots, len(layout.slots)
    lowest = samples.secret([Choice(slot.lo, 1) for slot in slots])

    def changed(at: int, *values: int) -> bytes:
        return lowest[:at] + bytes(values) + lowest[at + len(values) :]

    yield "no bytes", b"", "SecretLength"
    yield "a byte short", lowest[:-1], "SecretLength"
    padded = max(_DECLARED_SECRET_BYTES, 2 * W + 1)
    yield f"padded to {padded} bytes", lowest.ljust(padded, b"\0"), "SecretLength"
    first = layout.batches[0]
    if len(primes) < 256:
        yield "an index past the last prime", changed(W - 1, len(primes)), "BadIndex"
    for i in [i for i in range(1, W) if slots[i].batch == slots[i - 1].batch][:1]:
        yield "an index twice", changed(i, lowest[i - 1]), "BadIndex"
        swapped = changed(i - 1, lowest[i], lowest[i - 1])
        yield "two indices in descending order", swapped, "BadIndex"
    if len(layout.batches) > 1 and first.slots < len(first.primes):
        borrowed = changed(first.slots, len(first.primes) - 1)
        yield "ascending indices, of which one is in the batch before", borrowed, "BadIndex"
    if layout.hardened:
        yield "a dummy", changed(W, 0), "BadDirection"
    yield "the direction 255", changed(W, 255), "BadDirection"
    yield "the direction 3, in the last slot", changed(2 * W - 1, 3), "BadDirection"
