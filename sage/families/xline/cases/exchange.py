"""The x-line's key exchange, and Elligator 2."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from isokat.base.errors import RefusedError
from isokat.base.randomness import Stream
from isokat.curves.differential_chains import CHAINS
from isokat.families.xline.cases.samples import exceptional_points, ordinary_points, random_x
from isokat.fields.encoding import Pair, encode
from isokat.kat.layers import line_of
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import PAIR
from isokat.kat.zero_bytes import FLAG, with_zero_bytes, zero_byte_groups
from isokat.protocols.xline.scheme import ALGORITHMS, KEY_METHODS, XLineDH


def groups(dh: XLineDH) -> list[Group | RandomGroup]:
    """Return the groups, simplest first."""
    return [
        Group("public_key", "secrets at the edges, and each method", partial(_public_keys, dh)),
        RandomGroup("public_key", "random secrets", partial(_random_public_keys, dh), 16),
        Group("shared_secret", "a key exchange", partial(_exchange, dh)),
        Group("shared_secret", "unusual and invalid keys", partial(_unusual_keys, dh)),
        RandomGroup("shared_secret", "random keys", partial(_random_shared_secrets, dh), 16),
        *zero_byte_groups(
            dh, "public_key shared_secret", "keys and secrets with zero bytes", _zeros
        ),
        Group("elligator", "both curves", partial(_elligator, dh)),
        Group("elligator_inverse", "both curves", partial(_elligator_inverse, dh)),
    ]


def _zeros(dh: XLineDH, op: str, _: Stream) -> Iterator[Case]:
    fixed = _secret(dh, Stream("zero bytes"))
    peer = dh.public_key(fixed)

    def candidate(stream: Stream) -> tuple[dict[str, bytes], bytes]:
        secret = _secret(dh, stream)
        values = {"the key": dh.public_key(secret), "the shared x": dh.shared_secret(secret, peer)}
        reals = {f"the real part of {name}": x[: len(x) // 2] for name, x in values.items()}
        return {"the secret": secret} | values | reals, secret

    for comment, secret in with_zero_bytes(dh.parameters, "exchanges", candidate):
        if op == "public_key":
            yield Case(comment, {"secret": secret}, [FLAG])
        else:
            yield Case(comment, {"secret": secret, "public": peer}, [FLAG])
            yield Case(comment, {"secret": fixed, "public": dh.public_key(secret)}, [FLAG])


def _secret(dh: XLineDH, stream: Stream) -> Any:
    return dh.random_secret(seed=stream.take(32))


def _encoded(dh: XLineDH, x: Pair | None) -> bytes:
    return b"" if x is None else encode(x, dh.key_length // 2)


def _wrong_lengths(key: bytes) -> dict[str, bytes]:
    return {"empty": b"", "a byte short": key[:-1], "a byte long": key + b"\0"}


def _public_keys(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    N, length = dh.parameters.N, dh.key_length
    scalars = {"1": 1, "2": 2, "N - 1": N - 1, "N + 1": N + 1, "all ones": 256**length - 1}
    for name, m in (scalars | {"random": stream.between(1, N - 1), "0": 0, "N": N}).items():
        inputs = {"secret": m.to_bytes(length, "little")}
        if m % N == 0:
            yield Case(name, inputs, ["LowOrder"], valid=False)
            continue
        pinned = {"public": _encoded(dh, dh.ladder(m, dh.parameters.base))}
        yield Case(name, inputs, ["Exceptional"] if m % N in (1, N - 1) else [], pinned=pinned)
        for method in KEY_METHODS if name in ("random", "all ones") else ():
            named = {**inputs, "method": method}
            yield Case(f"{name}, {method}", named, ["Algorithm"], pinned=pinned)
    for name, secret in _wrong_lengths((3).to_bytes(length, "little")).items():
        yield Case(name, {"secret": secret}, ["WrongLength"], valid=False)


def _exchange(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    N, length = dh.parameters.N, dh.key_length
    m, n = stream.between(2, N - 2), stream.between(2, N - 2)
    alice, bob = m.to_bytes(length, "little"), n.to_bytes(length, "little")
    pinned = {"shared": _encoded(dh, dh.ladder(m * n, dh.parameters.base))}
    for name, secret, other in ("Alice", alice, bob), ("Bob", bob, alice):
        inputs = {"secret": secret, "public": dh.public_key(other)}
        yield Case(f"{name}'s shared secret", inputs, ["Exchange"], pinned=pinned)
        for algorithm in ALGORITHMS:
            named = {**inputs, "algorithm": algorithm}
            yield Case(f"{name}'s, by {algorithm}", named, ["Algorithm"], pinned=pinned)


def _has_low_order(dh: XLineDH, m: int, x: Pair | None) -> bool:
    return any(multiple(m, x) in (None, *dh.low_order_xs) for multiple in (dh.endo, dh.ladder))


def _unusual_keys(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    p, (real, imaginary) = dh.parameters.p, dh.parameters.base
    secret, public = _secret(dh, stream), _encoded(dh, dh.parameters.base)

    def refused(comment: str, flag: str, **changed: object) -> Case:
        return Case(comment, {"secret": secret, "public": public, **changed}, [flag], valid=False)

    for name, x, flags in ordinary_points(dh, stream):
        usable = _secret(dh, stream)
        while _has_low_order(dh, int.from_bytes(usable, "little"), x):
            usable = _secret(dh, stream)
        inputs = {"secret": usable, "public": _encoded(dh, x)}
        yield Case(name, inputs, flags)
        for chain in CHAINS if "Twist" in flags else ():
            yield Case(f"{name}, by {chain}", {**inputs, "algorithm": chain}, [*flags, "Algorithm"])
        yield Case(f"{name}, by the ladder", {**inputs, "algorithm": "ladder"}, flags)
    for name, x, _ in exceptional_points(dh)[1:]:
        yield refused(name, "LowOrder", public=_encoded(dh, x))
    yield refused("the secret 0", "LowOrder", secret=bytes(dh.key_length))
    for name, key in _wrong_lengths(public).items():
        yield refused(f"a public key that is {name}", "WrongLength", public=key)
    for name, x in ("real", (real + p, imaginary)), ("imaginary", (real, imaginary + p)):
        if max(x) < 16**dh.key_length:
            yield refused(f"p added to the {name} part", "Unreduced", public=_encoded(dh, x))


def _random_public_keys(dh: XLineDH, streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random secret", {"secret": _secret(dh, stream)}) for stream in streams)


def _random_shared_secrets(dh: XLineDH, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        public = dh.public_key(_secret(dh, stream))
        yield Case("random keys", {"secret": _secret(dh, stream), "public": public})


def _elligator(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    for twist in False, True:
        r = random_x(dh, stream)
        named = [
            ("0", (0, 0)),
            ("1", (1, 0)),
            ("r", r),
            ("-r", line_of(dh, PAIR).subtract((0, 0), r)),
        ]
        for name, r in named + [("random", random_x(dh, stream)) for _ in range(6)]:
            yield Case(name, {"r": r, "twist": twist}, ["Twist"] if twist else [])


def _elligator_inverse(dh: XLineDH, stream: Stream) -> Iterator[Case]:
    for twist in False, True:
        flags = ["Twist"] if twist else []
        for r in [(0, 0), *(random_x(dh, stream) for _ in range(6))]:
            x, y = dh.elligator(r, twist=twist)
            pinned = {"r": line_of(dh, PAIR).square_root(line_of(dh, PAIR).square(r))}
            yield Case("an image", {"x": x, "y": y, "twist": twist}, flags, pinned=pinned)
        inputs = _without_representative(dh, stream, twist)
        yield Case("no image", inputs, [*flags, "NoRepresentative"], valid=False)
        yield Case("the other curve", inputs | {"twist": not twist}, ["OffCurve"], valid=False)


def _without_representative(dh: XLineDH, stream: Stream, twist: bool) -> dict[str, object]:
    """Search among images of psi, which are full points that Elligator did not choose."""
    while True:
        point = dh.psi(*dh.elligator(random_x(dh, stream), twist=twist), twist=twist)
        if point is None or not any(point[1]):
            continue
        try:
            dh.elligator_inverse(*point, twist=twist)
        except RefusedError:
            return {"x": point[0], "y": point[1], "twist": twist}
