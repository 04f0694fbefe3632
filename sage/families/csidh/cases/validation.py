"""CSIDH's valid and invalid public keys, for `validate` and as inputs to `action`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from isokat.base.randomness import Stream
from isokat.curves.xline import y_squared
from isokat.families.csidh.cases.samples import is_toy, single, some_curve
from isokat.families.csidh.encodings import other_coefficient
from isokat.kat.layers import line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import INTEGER
from isokat.protocols.csidh import CSIDH

# Below this, the expected verdict comes from counting points instead of from `validate`.
_COUNTING_LIMIT = 2**16


def groups(csidh: CSIDH) -> list[Group | RandomGroup]:
    """Return the groups. Each holds valid controls, so that refusing everything fails."""
    found: list[Group | RandomGroup] = [
        Group("validate", "special curves", partial(_special, csidh)),
        RandomGroup(
            "validate", "valid keys and their neighbours", partial(_random, csidh), count=8
        ),
        Group("action", "invalid inputs, with valid controls", partial(_refused_actions, csidh)),
    ]
    if is_toy(csidh):
        found.insert(1, Group("validate", "every coefficient", partial(_every_coefficient, csidh)))
    return found


def _is_supersingular(csidh: CSIDH, A: int) -> bool:
    """Decide it for a non-singular A by a route other than `validate`'s.

    Small fields are counted. Elsewhere p + 1 must kill some points, which an ordinary curve passes
    with negligible probability; generation would then stop, since `validate` disagrees.
    """
    p, line = csidh.parameters.p, line_of(csidh, INTEGER)
    if p < _COUNTING_LIMIT:
        symbols = (pow(y_squared(x, A), (p - 1) // 2, p) for x in range(p))
        return sum(-1 if symbol == p - 1 else symbol for symbol in symbols) == 0
    points = range(2, 18 if p.bit_length() < 128 else 4)
    return all(line.ladder(A, p + 1, x) is None for x in points)


def _faults(csidh: CSIDH, A: int) -> list[str]:
    """Return the flags that say why A is invalid: none if it is valid."""
    p, line = csidh.parameters.p, line_of(csidh, INTEGER)
    if not 0 <= A < p:
        return ["Unreduced"]
    if A in (2, p - 2):
        return ["Singular"]
    if not _is_supersingular(csidh, A):
        return ["Ordinary", "SmallOrder"] if line.ladder(A, p + 1, 2) is None else ["Ordinary"]
    on_surface = line.is_square((A * A - 4) % p)
    if on_surface != csidh.parameters.on_surface:
        return ["WrongLevel"]
    return ["OtherOrbit"] if on_surface and line.is_square((A + 2) % p) else []


def _case(csidh: CSIDH, comment: str, A: int, flags: Sequence[str] = ()) -> Case:
    """Return a case with `flags` if it is valid, and with its faults if not."""
    faults = _faults(csidh, A)
    if A == 0 and not faults:
        flags = ["BaseCurve"]
    return Case(comment, {"A": A}, faults or flags, valid=not faults)


def _order_three_at_two(p: int) -> int:
    """Return the A for which x = 2 has order 3: the root of 3x^4 + 4Ax^3 + 6x^2 - 1 there."""
    return -71 * pow(32, -1, p) % p


def _special(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    p, start, key = csidh.parameters.p, csidh.parameters.start, some_curve(csidh, stream)
    case = partial(_case, csidh)
    yield case("a valid key", key)
    yield case("its negative, the twist", -key % p, ["Special"])
    yield case("A = 0", 0)
    if start:
        yield case("the start curve", start, ["Special"])
        yield case("the start curve's negative", p - start)
    for A in 1, 2, 3, 6:
        yield case(f"A = {A}", A, ["Special"])
        yield case(f"A = p - {A}", p - A, ["Special"])
    yield case("x = 2 has order 3", _order_three_at_two(p))
    yield case("p + the start curve", p + start)
    yield case("p + a valid key", p + key)
    scaled = case("a valid key, scaled", (key << 64 * ((p.bit_length() + 63) // 64)) % p)
    yield scaled if scaled.valid else replace(scaled, flags=[*scaled.flags, "Scaled"])
    if csidh.parameters.on_surface:
        yield case("the other coefficient of a valid key", other_coefficient(p, key))


def _every_coefficient(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    return (_case(csidh, f"A = {A}", A) for A in range(csidh.parameters.p))


def _random(csidh: CSIDH, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        A = some_curve(csidh, stream)
        if stream.below(2):
            yield _case(csidh, "a valid key", A)
        else:
            bit = stream.below(csidh.parameters.p.bit_length() - 1)
            yield _case(csidh, f"a valid key with bit {bit} flipped", A ^ 1 << bit)


def _refused_actions(csidh: CSIDH, stream: Stream) -> Iterator[Case]:
    start, key, zero = csidh.parameters.start, single(csidh, 0, 1), single(csidh, 0, 0)
    for case in _special(csidh, stream):
        yield replace(case, inputs={**case.inputs, "exponents": key})
    yield Case("the zero key on A = 2", {"A": 2, "exponents": zero}, ["Singular"], valid=False)
    for name, exponents in ("no", []), ("too few", key[:-1]), ("too many", [*key, 0]):
        inputs = {"A": start, "exponents": exponents}
        yield Case(f"{name} exponents", inputs, ["WrongLength"], valid=False)
