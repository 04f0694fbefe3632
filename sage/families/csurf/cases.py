"""CSURF's groups of test cases."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from isokat.base.randomness import Stream
from isokat.curves import minus_model, radical
from isokat.families.csurf.operations import radical_degrees
from isokat.fields.encoding import byte_length, coordinates, encode
from isokat.fields.plain import PlainField
from isokat.kat import layers, lone_primes, zero_bytes
from isokat.kat.layers import line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import INTEGER
from isokat.protocols.csidh.csurf import ALGORITHMS, CSURF

_TOY_LIMIT = 2**10
_COUNTING_LIMIT = 2**16


def _key(csurf: CSURF, *first: int, at: int = 0) -> list[int]:
    length = len(csurf.parameters.primes)
    return [*[0] * at, *first, *[0] * length][:length]


def _some_curve(csurf: CSURF, stream: Stream) -> int:
    """Return a valid curve other than the start, by a short walk."""
    keys = (_key(csurf, stream.between(1, 64), stream.between(-9, 9)) for _ in count())
    return next(filter(None, map(csurf.public_key, keys)))


def _case(csurf: CSURF, comment: str, exponents: Sequence[int], A: int, *flags: str) -> Case:
    is_large = any(abs(e) > m for e, m in zip(exponents, csurf.parameters.bounds, strict=True))
    more = ["LargeExponent"] * is_large + ["NoStepAtTwo"] * bool(A and not exponents[0])
    return Case(comment, {"A": A, "exponents": list(exponents)}, [*flags, *more])


def _roots(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    p = csurf.parameters.p
    for N in radical_degrees(csurf):
        for x in 0, 1, 2, *(stream.between(3, p - 1) for _ in range(3)):
            flags = [] if N % 2 else ["RootChoice"]
            yield Case(f"degree {N}", {"degree": N, "a": pow(x, N, p)}, flags)
        if N % 2 == 0:
            yield Case("-1", {"degree": N, "a": p - 1}, ["NonSquare"], valid=False)


def _radical_steps(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    p, a = csurf.parameters.p, _some_curve(csurf, stream)
    F = PlainField(p)
    C, A = minus_model.to_orbit_two(F(a)), minus_model.to_floor(F(a))
    for N in radical_degrees(csurf):
        if N % 2:
            step = next(csurf.steps(a, _key(csurf, 1, at=csurf.parameters.primes.index(N))))
            state = radical.state_of(N, A, F(step.kernel))
        else:
            state = C if N == 2 else 4 * (C + 2)
        for number in range(1, 4):
            given = {"degree": N, "state": coordinates(state)[0]}
            yield Case(f"step {number} of degree {N}", given, [] if N % 2 else ["RootChoice"])
            state = radical.step(N, state)
        given = {"degree": N, "state": 2 if N == 2 else 0}
        yield Case(f"a singular state of degree {N}", given, ["Singular"], valid=False)


def _faults(csurf: CSURF, a: int) -> list[str]:
    """Return why a is invalid, by a route other than `validate`'s.

    Small fields are counted. Elsewhere p + 1 must kill some points of the curve below.
    """
    p, line = csurf.parameters.p, line_of(csurf, INTEGER)
    if not 0 <= a < p:
        return ["Unreduced"]
    if pow(a * a + 4, p // 2, p) != 1:
        return ["WrongLevel"]
    if p < _COUNTING_LIMIT:
        symbols = (pow(x**3 + a * x**2 - x, p // 2, p) for x in range(p))
        return ["Ordinary"] if sum(-1 if s == p - 1 else s for s in symbols) else []
    A = coordinates(minus_model.to_floor(PlainField(p)(a)))[0]
    return [] if all(line.ladder(A, p + 1, x) is None for x in range(2, 10)) else ["Ordinary"]


def _verdict(csurf: CSURF, comment: str, a: int) -> Case:
    faults = _faults(csurf, a)
    return Case(comment, {"A": a}, faults, valid=not faults)


def _curves(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    p, key = csurf.parameters.p, _some_curve(csurf, stream)
    named = {
        key: "a valid key",
        p - key: "its twist",
        0: "the start curve",
        p: "p",
        p + key: "p + a valid key",
        csurf.floor_coefficient(key): "the floor's coefficient",
        csurf.surface_coefficient(key): "the surface's Montgomery coefficient",
        (key << 64 * -(-p.bit_length() // 64)) % p: "a valid key, scaled",
    }
    for fault in "WrongLevel", "Ordinary":
        if a := next((a for a in range(1, p) if _faults(csurf, a) == [fault]), 0):
            named.setdefault(a, f"a = {a}")
    return (_verdict(csurf, comment, a) for a, comment in named.items())


def _every_coefficient(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    return (_verdict(csurf, f"a = {a}", a) for a in range(csurf.parameters.p))


def _random_curves(csurf: CSURF, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        a, bit = _some_curve(csurf, stream), stream.below(csurf.parameters.p.bit_length() - 1)
        if stream.below(2):
            yield _verdict(csurf, "a valid key", a)
        else:
            yield _verdict(csurf, f"a valid key with bit {bit} flipped", a ^ 1 << bit)


def _refused(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    key = _key(csurf, 1, 1)
    for case in _curves(csurf, stream):
        yield replace(case, inputs={**case.inputs, "exponents": key})
    for name, exponents in ("too few", key[1:]), ("too many", [*key, 0]):
        given = {"A": 0, "exponents": exponents}
        yield Case(f"{name} exponents", given, ["WrongLength"], valid=False)


def _chosen(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    primes, bounds = csurf.parameters.primes, csurf.parameters.bounds
    a, case = _some_curve(csurf, stream), partial(_case, csurf)
    yield replace(case("the zero key", _key(csurf), a), pinned={"A": a})
    for i in sorted({*range(len(primes))[:6], len(primes) - 1}):
        for e in 1, -1:
            yield case(f"{e:+} at {primes[i]}", _key(csurf, e, at=i), 0, "SingleStep")
    for e in 1, 2, -2, 3, 4:
        yield case(f"{e:+} at 2", _key(csurf, e), a, "RootChoice")
    for key in (-1, 1), (-3, 1), (-5, 0), (1, -1), (2, -3), (-3, -3):
        yield case(f"{key[0]:+} at 2 and {key[1]:+} at 3", _key(csurf, *key), a, "Remainder")
    for _ in range(4):
        others = csurf.random_secret(stream.take(16))[1:]
        yield case("no step at 2", [0, *others], _some_curve(csurf, stream))
    for sign in 1, -1:
        extreme = [sign * (-1) ** i * m for i, m in enumerate(bounds)]
        yield case("alternating bounds", extreme, a, "Extreme")
        yield case("past the bound at 2", _key(csurf, sign * (bounds[0] + 7)), a)
    there = csurf.random_secret(stream.take(16))
    back = case("back to the start", [-e for e in there], csurf.public_key(there))
    yield replace(back, pinned={"A": 0})
    for algorithm in ALGORITHMS:
        named = case(f"by {algorithm}", there, a, "Algorithm")
        yield replace(named, inputs={**named.inputs, "algorithm": algorithm})


def _lone_primes(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    primes = csurf.parameters.primes
    for i, e in lone_primes.exponents(csurf.parameters.p, len(primes)):
        yield _case(csurf, f"{e:+} at {primes[i]}", _key(csurf, e, at=i), 0, lone_primes.FLAG)


def _exchange(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    alice, bob = (csurf.random_secret(stream.take(16)) for _ in range(2))
    a, b = csurf.public_key(alice), csurf.public_key(bob)
    shared = csurf.public_key([e + f for e, f in zip(alice, bob, strict=True)])
    for name, key, peer in ("Alice", alice, b), ("Bob", bob, a):
        yield _case(csurf, f"{name}'s public key", key, 0, "Exchange")
        yield replace(_case(csurf, f"{name}'s secret", key, peer, "Exchange"), pinned={"A": shared})


def _every_step(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    for a in filter(csurf.validate, range(1, csurf.parameters.p)):
        for i, ell in enumerate(csurf.parameters.primes):
            yield _case(csurf, f"+1 at {ell}", _key(csurf, 1, at=i), a, "SingleStep")


def _zero_bytes(csurf: CSURF, stream: Stream) -> Iterator[Case]:
    """Walk by the prime 2 until a has a zero byte at each end, in little-endian."""
    p = csurf.parameters.p
    a, wanted = PlainField(p)(_some_curve(csurf, stream)), {"begins": 0, "ends": -1}
    for _ in range(4096):
        before, a = coordinates(a)[0], minus_model.walk_two(a, 1)
        for end in [end for end, at in wanted.items() if not encode(a, byte_length(p))[at]]:
            case = partial(_case, csurf)
            yield case(f"the result {end} with 00", _key(csurf, 1), before, zero_bytes.FLAG)
            yield case(f"a {end} with 00", _key(csurf, 1, 1), coordinates(a)[0], zero_bytes.FLAG)
            del wanted[end]
        if not wanted:
            return


def _random_actions(csurf: CSURF, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        key = csurf.random_secret(stream.take(16))
        yield _case(csurf, "a random key", key, _some_curve(csurf, stream))


def groups(csurf: CSURF) -> list[Group | RandomGroup]:
    """Return the groups."""
    p, curves = csurf.parameters.p, partial(_curves, csurf)
    field = layers.field_groups(csurf, INTEGER)
    has_own_field = csurf.parameters.name != "crad-512"  # whose prime is that of csurf-512
    found: list[Group | RandomGroup] = [
        *(replace(g, stored=has_own_field) for g in field if g.op != "field_sqrt"),
        Group("root", "the roots that the formulas need", partial(_roots, csurf)),
        Group("radical_step", "chains of each degree", partial(_radical_steps, csurf)),
        Group("to_floor", "the curve below", curves),
        Group("to_surface", "the Montgomery coefficient of orbit 1", curves),
        Group("validate", "special curves", curves),
        RandomGroup("validate", "keys and their neighbours", partial(_random_curves, csurf), 8),
        Group("action", "invalid inputs, with valid controls", partial(_refused, csurf)),
        Group("action", "chosen keys", partial(_chosen, csurf)),
        Group("action", "a key exchange", partial(_exchange, csurf)),
        RandomGroup("action", "random keys", partial(_random_actions, csurf), 8),
    ]
    if p < _TOY_LIMIT:
        every = partial(_every_coefficient, csurf)
        found.append(Group("validate", "every coefficient", every, stored=False))
        found.append(Group("action", "every step", partial(_every_step, csurf)))
    else:
        found.append(Group("action", "two steps at one prime", partial(_lone_primes, csurf)))
    if zero_bytes.has_zero_byte_cases(csurf.parameters):
        found.append(Group("action", "curves with zero bytes", partial(_zero_bytes, csurf)))
    return found
