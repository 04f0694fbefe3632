"""The known ways to misread a CSIDH key, and to miswrite a curve."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from isokat.families.csidh.encodings import other_coefficient, stored_orders
from isokat.fields.encoding import ByteOrder
from isokat.kat.crosscheck.diagnosis import Cause
from isokat.kat.crosscheck.forms import Notation, digests, hashed, other_forms
from isokat.kat.residues import word_length
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.csidh import CSIDH

ExponentVector = tuple[int, ...]

_INVERSE = Cause(
    "inverse-action",
    "Every exponent acts with the opposite sign. +1 must take the kernel of F_p-rational points.",
)
_NIBBLES = Cause(
    "nibble-order", "Exponents are swapped in pairs, as a byte's two nibbles would be."
)


class KeyMistake(NamedTuple):
    """The key that a program applies in place of the one given."""

    causes: Sequence[Cause]
    apply: Callable[[ExponentVector], ExponentVector]


class CurveMistake(NamedTuple):
    """`read` gives the curve that a program takes an input for, or None for an invalid one.

    `writes(A, is_shared, found)` tells whether it would write the result A as `found`.
    """

    causes: Sequence[Cause]
    read: Callable[[int], int | None]
    writes: Callable[[int, bool, int], bool]


def _each(function: Callable[[int], int], *causes: Cause) -> KeyMistake:
    return KeyMistake(causes, lambda key: tuple(map(function, key)))


def reordering(order: Sequence[int], text: str) -> KeyMistake:
    """Return the mistake of applying exponent number i to prime number `order[i]`."""
    sources = sorted(range(len(order)), key=order.__getitem__)
    in_pairs = all(to == i ^ 1 or to == i == len(order) - 1 for i, to in enumerate(order))
    cause = _NIBBLES if in_pairs else Cause("prime-order", f"{text}; they must be ascending.")
    return KeyMistake([cause], lambda key: tuple(key[source] for source in sources))


def orders(parameters: CsidhParameters) -> list[KeyMistake]:
    """Return the right order of the primes, and then the known wrong ones."""
    n = len(parameters.primes)
    found = [
        KeyMistake((), tuple),
        reordering(range(n)[::-1], "The primes are in descending order"),
        KeyMistake([_NIBBLES], lambda key: tuple((*key, 0)[i ^ 1] for i in range(n))),
    ]
    for name, order in stored_orders(parameters).items():
        found.append(reordering(order, f"The primes are in the order of the encoding {name}"))
    return found


def signs() -> list[KeyMistake]:
    """Return the right reading of a sign, and then the wrong ones."""
    unsigned = "Negative exponents are read as unsigned {}-bit numbers: sign extension is missing."
    return [
        _each(int),
        _each(lambda e: -e, _INVERSE),
        _each(abs, Cause("sign-ignored", "Negative exponents act like positive ones.")),
        _each(partial(max, 0), Cause("clamped-exponents", "Negative exponents count as 0.")),
        _each(lambda e: e % 16, Cause("unsigned-exponents", unsigned.format(4))),
        _each(lambda e: e % 256, Cause("unsigned-exponents", unsigned.format(8))),
    ]


def limits(parameters: CsidhParameters) -> Iterator[KeyMistake]:
    """Yield the absence of a limit, and then the ways to force an exponent into a range."""

    def clamped(lows: Sequence[int], highs: Sequence[int], where: str) -> KeyMistake:
        text = f"Exponents are silently clamped to {where}; compute them or refuse them."
        return KeyMistake(
            [Cause("clamped-exponents", text)],
            lambda key: tuple(map(max, lows, map(min, highs, key))),
        )

    def wrapped(low: int, high: int) -> KeyMistake:
        text = f"Exponents silently wrap around into [{low}, {high}]; compute them or refuse them."
        return _each(lambda e: (e - low) % (high - low + 1) + low, Cause("wrapped-exponents", text))

    n, bounds = len(parameters.primes), parameters.bounds
    yield KeyMistake((), tuple)
    yield clamped([-bound for bound in bounds], bounds, "the set's bounds")
    for low, high in [(-8, 7), *((-bound, bound) for bound in (*range(1, 33), 63, 64, 100, 127))]:
        yield clamped([low] * n, [high] * n, f"[{low}, {high}]")
    for low, high in (-8, 7), (-4, 3), (-max(bounds), max(bounds)):
        yield wrapped(low, high)


def curve_forms(declared: Notation, lengths: Sequence[int]) -> Iterator[CurveMistake]:
    """Yield the declared form, and each other: in and out, then out only, then in only."""

    def writes(form: Notation) -> Callable[[int, bool, int], bool]:
        return lambda A, is_shared, found: form.write(A) == found

    yield CurveMistake((), declared.read, writes(declared))
    for form in other_forms(declared, lengths):
        yield CurveMistake(form.causes(declared, "Curves, in and out,"), form.read, writes(form))
        yield CurveMistake(form.causes(declared, "Output curves"), declared.read, writes(form))
        yield CurveMistake(form.causes(declared, "Input curves"), form.read, writes(declared))


def other_invariants(csidh: CSIDH, declared: Notation) -> Iterator[CurveMistake]:
    """Yield the mistakes of returning another number that belongs to the right curve."""
    p = declared.p

    def j(A: int) -> int:
        return 256 * (A * A - 3) ** 3 * pow(A * A - 4, -1, p) % p

    def returns(name: str, text: str, function: Callable[[int], int]) -> Iterator[CurveMistake]:
        def always(A: int, is_shared: bool, found: int) -> bool:
            return declared.write(function(A)) == found

        def in_secrets(A: int, is_shared: bool, found: int) -> bool:
            return declared.write(function(A) if is_shared else A) == found

        for writes in always, in_secrets:
            yield CurveMistake([Cause(name, text)], declared.read, writes)

    yield from returns("j-invariant", "The result is the j-invariant, and should be A.", j)
    yield from returns("twisted-result", "The result is -A, the twist.", lambda A: -A % p)
    text = "The result is the constant (A + 2) / 4, and should be A."
    yield from returns("doubling-constant", text, lambda A: (A + 2) * pow(4, -1, p) % p)
    if not csidh.parameters.on_surface:
        return
    other = cache(partial(other_coefficient, p))
    text = "The curve is right, but A + 2 must be a non-square: this is its other coefficient."
    yield from returns("other-coefficient", text, other)
    yield CurveMistake(
        [Cause("other-coefficient", text)],
        declared.read,
        lambda A, is_shared, found: declared.read(found) in (A, other(A)),
    )


def hashes(declared: Notation, lengths: Sequence[int]) -> Iterator[CurveMistake]:
    """Yield the mistakes of returning a digest: of every result, or of shared secrets only."""
    p = declared.p

    @cache
    def table(A: int, shift: int, length: int, order: ByteOrder) -> dict[str, bytes]:
        return dict(digests(Notation(p, shift).write(A).to_bytes(length, order)))

    def mistake(name: str, always: bool, *form: Any) -> CurveMistake:
        def writes(A: int, is_shared: bool, found: int) -> bool:
            if not (always or is_shared):
                return declared.write(A) == found
            digest = table(A, *form)[name]
            numbers = int.from_bytes(digest, "little"), int.from_bytes(digest, "big")
            return found in numbers or found in (number % p for number in numbers)

        return CurveMistake([hashed(name)], declared.read, writes)

    for length in lengths:
        for form in ((k, length, o) for k in (0, 8 * word_length(p)) for o in ("little", "big")):
            for name in table(0, *form):
                yield from (mistake(name, always, *form) for always in (True, False))
