"""Cases below the signature: inversions, bases, compressed keys and single rounds."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.backends.line import quadratic_line
from isokat.base.randomness import Stream
from isokat.families.yoo.cases.samples import draw_signer, round_case, wrong_runs
from isokat.families.yoo.operations import batch_of, compression_of
from isokat.fields.encoding import Pair, encode
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.identification import Run

_SAMPLE = 16
_SIDES = {3: "a", 2: "b"}


def _inversions(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    p = yoo.parameters.p

    def draw(n: int) -> list[Pair]:
        return [(stream.between(1, p - 1), stream.below(p)) for _ in range(n)]

    yield Case("i, whose inverse is -i", {"elements": [(0, 1)]}, pinned={"inverses": [(0, p - 1)]})
    for n in (0, 1, 2, 9):
        yield Case(f"{n} random elements", {"elements": draw(n)}, pinned={"zeros": []})
    for zeros in ([0], [1], [3], [0, 1, 2, 3]):
        elements = [(0, 0) if k in zeros else a for k, a in enumerate(draw(4))]
        yield Case(
            f"zeros at {zeros}", {"elements": elements}, ["ZeroInBatch"], True, {"zeros": zeros}
        )


def _digests(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    rounds = yoo.parameters.rounds
    length, number = (rounds + 7) // 8, stream.below(2**rounds)
    last_byte = 8 * (length - 1)
    for comment, digest in (
        ("a random digest", number),
        ("the same with the first bit of its last byte flipped", number ^ 1 << last_byte),
        ("the same with its last bit flipped", number ^ 1 << rounds - 1),
        ("the first bit alone", 1),
    ):
        pinned = {"positions": [digest >> i & 1 for i in range(rounds)]}
        yield Case(comment, {"digest": encode(digest, length)}, ["WholeDigest"], pinned=pinned)


def _runs(yoo: Yoo, stream: Stream, secret: bytes, count: int) -> list[Run]:
    scalars = [stream.below(2**yoo.parameters.e2) for _ in range(count)]
    return yoo.identification.commit_all(secret, scalars, batch_of(yoo))


def _bases(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    p = yoo.parameters.p
    curves = [
        run.commitment.A1 for run in _runs(yoo, stream, draw_signer(yoo, stream).secret, _SAMPLE)
    ]
    for ell, side in _SIDES.items():
        torsion = compression_of(yoo).torsion(side)
        yield Case("the start curve", {"A": yoo.parameters.start_curve, "ell": ell})
        yield Case("j = 1728", {"A": (0, 0), "ell": ell})
        found = [each for each in torsion.bases(curves, batch_of(yoo)) if each]
        basis, _, last = max(found, key=lambda each: each.second.r)
        yield Case(f"the search ends at r = {last.r}", {"A": basis.A, "ell": ell}, ["LongSearch"])
        yield Case("A = 2", {"A": (2, 0), "ell": ell}, ["NoBasis"], valid=False)
        A = stream.below(p), stream.below(p)
        while torsion.bases([A], batch_of(yoo))[0]:
            A = stream.below(p), stream.below(p)
        yield Case("a random curve", {"A": A, "ell": ell}, ["NoBasis"], valid=False)


def _coordinates(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    torsion, batch = yoo.identification.torsion, batch_of(yoo)
    [((A, _), _, psi_S)] = _runs(yoo, stream, draw_signer(yoo, stream).secret, 1)
    yield Case("psi(S) of a round", {"A": A, "x": psi_S})
    n, third = torsion.order, stream.below(torsion.order // 3)
    for basis, _, _ in filter(None, torsion.bases([A], batch)):
        for a, b in ((1, 0), (0, 1), (1, n - 1), (n - 2, n - 1), (3 * third, 3 * third + 1)):
            [x] = torsion.points([basis], [(a, b)], batch)
            flags = [] if a % 3 else ["SecondForm"]
            yield Case("chosen coordinates", {"A": A, "x": x}, flags, pinned={"a": a, "b": b})
    tripled = quadratic_line(torsion.p, yoo.backend).ladder(A, 3, psi_S)
    yield Case("[3]psi(S)", {"A": A, "x": tripled}, ["WrongOrder"], valid=False)


def _keys(yoo: Yoo, stream: Stream, side: str, count: int) -> list[bytes]:
    order = yoo.parameters.side(side).order
    sidh = SIDH(yoo.parameters, backend=yoo.backend)
    return sidh.public_keys(side, [stream.below(order) for _ in range(count)])


def _key_compressions(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    for side in "ab":
        publics = _keys(yoo, stream, side, 8)
        for public in publics:
            yield Case("a random key", {"side": side, "public": public})
        x, _, _ = decode_public(publics[0], yoo.parameters)
        repeated = encode_elements([x, x, x], yoo.parameters)
        yield Case("one x thrice", {"side": side, "public": repeated}, ["InvalidKey"], valid=False)


def _key_decompressions(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    compression, p_bits = compression_of(yoo), yoo.parameters.p.bit_length()
    for side in "ab":
        keys = compression.compress_all(side, _keys(yoo, stream, side, 8))
        width = (compression.torsion(side).order - 1).bit_length()
        flag_at = 2 * p_bits + 3 * width
        for key in keys:
            flags = ["SecondForm"] if int.from_bytes(key, "little") >> flag_at else []
            yield Case("a random key", {"side": side, "compressed": key}, flags)
        A = int.from_bytes(keys[0], "little") % 4**p_bits
        identity = 1 << flag_at - width
        for comment, flag, number in (
            ("dependent points", "InvalidKey", A),
            ("a singular curve", "NoBasis", 2 | identity),
            ("an unreduced A", "OutOfRange", A | 2**p_bits - 1 | identity),
            (
                "the second form of a key that has the first",
                "NotCanonical",
                A | 4**p_bits | identity | 1 << flag_at,
            ),
        ):
            spoilt = encode(number, len(keys[0]))
            yield Case(comment, {"side": side, "compressed": spoilt}, [flag], valid=False)
        for comment, key in ("one byte more", keys[0] + b"\0"), ("one byte fewer", keys[0][:-1]):
            yield Case(comment, {"side": side, "compressed": key}, ["WrongLength"], valid=False)


def _extreme_commitments(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    parameters = yoo.parameters
    N2, N3, size = 2**parameters.e2, 3**parameters.e3, parameters.secret_bytes
    for comment, s, r in (
        ("s = r = 0", 0, 0),
        ("s = r = 1", 1, 1),
        ("the top bits alone", 1 << N3.bit_length() - 1, N2 // 2),
        ("the largest s and r", N3 - 1, N2 - 1),
    ):
        yield Case(comment, {"secret": encode(s, size), "r": r}, ["Extreme"])
    yield Case("s = 3^e3", {"secret": encode(N3, size), "r": 0}, ["OutOfRange"], valid=False)
    yield Case("r = 2^e2", {"secret": bytes(size), "r": N2}, ["OutOfRange"], valid=False)


def _random_commitments(yoo: Yoo, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        secret, r = yoo.random_secret(stream.take(32)), stream.below(2**yoo.parameters.e2)
        yield Case("a random round", {"secret": secret, "r": r})


def _checks(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    secret, public, _ = draw_signer(yoo, stream)
    [honest] = _runs(yoo, stream, secret, 1)
    case = partial(round_case, yoo, public)
    for challenge in (0, 1):
        yield case(f"an honest answer to challenge {challenge}", "Control", challenge, honest)
    for wrong in wrong_runs(yoo, honest):
        yield case(*wrong)


def groups(yoo: Yoo) -> list[Group | RandomGroup]:
    """Return the groups of the lower operations."""
    return [
        Group("batch_invert", "many inversions in F_p^2 at once", partial(_inversions, yoo)),
        Group("positions", "from the digest to the opened positions", partial(_digests, yoo)),
        Group("basis", "the basis that a curve determines", partial(_bases, yoo)),
        Group("coordinates", "a point of order 3^e3 in that basis", partial(_coordinates, yoo)),
        Group("compress_key", "SIDH keys of either side", partial(_key_compressions, yoo)),
        Group("decompress_key", "SIDH keys of either side", partial(_key_decompressions, yoo)),
        Group("commit", "extreme scalars", partial(_extreme_commitments, yoo)),
        RandomGroup("commit", "random scalars", partial(_random_commitments, yoo), count=4),
        Group("check_round", "the verifier's test of one round", partial(_checks, yoo)),
    ]
