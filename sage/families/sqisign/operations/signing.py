"""The layers of key generation and signing, from the lowest up.

An ideal is [N, x, y], and a quaternion its four parts: twice its coordinates on 1, i, j and k.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import gcd
from typing import Any

from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InputError, LimitError, RefusedError, unknown
from isokat.base.notes import Note, unnoted
from isokat.base.randomness import Stream
from isokat.deuring.gaussians import two_squares
from isokat.deuring.ideals import Ideal, generated
from isokat.deuring.norm_equations import norm_equation, represent
from isokat.deuring.quaternions import Quaternion
from isokat.families.sqisign import trace
from isokat.families.sqisign.operations.verifying import require_in
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BOOLEAN, BYTES, INTEGER, PAIR, SMALL_INTEGER, TEXT, Codec, list_of
from isokat.protocols.inputs import read_bytes
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.exposed import commitment_of, degree_of
from isokat.protocols.sqisign.sampling import ROOT_BYTES, TAGS, RootStream, is_odd, is_odd_prime

MAX_BITS = 4096
MAX_RANGES = 1000
MAX_OFFSET = 2**20

Integers = Sequence[int]


def _sized(name: str, numbers: Integers, count: int) -> Integers:
    if len(numbers) != count:
        raise InputError(f"{name} must have {count} numbers, not {len(numbers)}")
    if any(n.bit_length() > MAX_BITS for n in numbers):
        raise LimitError(f"the limit for {name} is {MAX_BITS} bits")
    return numbers


def _stream(root: bytes, tag: str, offset: int = 0) -> RootStream:
    if tag not in TAGS:
        raise unknown("tag", tag, TAGS)
    require_in("offset", offset, 0, MAX_OFFSET)
    return RootStream(read_bytes(root, "the root", ROOT_BYTES), tag, offset)


def _ideal(sqisign: SQIsign, numbers: Integers, name: str = "ideal", odd: bool = False) -> Ideal:
    N, x, y = _sized(name, numbers, 3)
    if not (I := Ideal(sqisign.parameters.p, N, x, y)).is_canonical():
        raise RefusedError(f"{name} needs 0 <= x, y < N, and that 4N divides 4x^2 + (2y + 1)^2 + p")
    if odd and N % 2 == 0:
        raise RefusedError(f"{name} must have an odd norm")
    return I


def _coprime(sqisign: SQIsign, challenge: Integers, commitment: Integers) -> tuple[Ideal, Ideal]:
    I, I_com = (
        _ideal(sqisign, challenge, "challenge", True),
        _ideal(sqisign, commitment, "commitment"),
    )
    if gcd(I.N, I_com.N) > 1:
        raise RefusedError("the two ideals must have coprime norms")
    return I, I_com


def numbers_of(I: Ideal) -> list[int]:
    """Return [N, x, y]."""
    return [I.N, I.x, I.y]


def _draw(sqisign: SQIsign, root: bytes, tag: str, ranges: Sequence[Integers]) -> Values:
    if len(ranges) > MAX_RANGES:
        raise LimitError(f"the limit is {MAX_RANGES} ranges")
    stream, values = _stream(root, tag), []
    for lo, hi, width in (_sized("each range", each, 3) for each in ranges):
        require_in("each width", width, 1, 2 * MAX_BITS)
        if lo > hi:
            raise RefusedError("a range is empty")
        values.append(stream.draw(lo, hi, width))
    return {"values": values, "position": stream.position}


def _two_squares(sqisign: SQIsign, n: int) -> Values:
    if not (xy := two_squares(*_sized("n", [n], 1))):
        raise RefusedError("n is not a prime that is 1 modulo 4")
    return {"x": xy[0], "y": xy[1]}


def _canonical_form(sqisign: SQIsign, gamma: Integers, nu: int) -> Values:
    element, _ = (
        Quaternion(sqisign.parameters.p, (*_sized("gamma", gamma, 4),)),
        _sized("nu", [nu], 1),
    )
    if not element.is_integral() or nu < 1 or element.norm() % nu or gcd(element.content(), nu) > 1:
        raise RefusedError("gamma must lie in O, nu divide its norm, and no prime of nu divide it")
    I = generated(element, nu)
    return {"ideal": numbers_of(I), "z": I.z}


def _reduced_basis(sqisign: SQIsign, ideal: Integers) -> Values:
    v, _, w, _ = _ideal(sqisign, ideal).reduced_basis()
    return {"v": v.parts, "w": w.parts}


def _large_ideal(sqisign: SQIsign, root: bytes, tag: str, note: Note = unnoted) -> Values:
    stream, default = _stream(root, tag), _stream(root, "def")
    I = sqisign.signer.sampler.large(stream, default, note=note)
    return {"ideal": numbers_of(I), "positions": [stream.position, default.position]}


def _small_ideal(
    sqisign: SQIsign, ideal: Integers, prime: bool, note: Note = unnoted, **source: Any
) -> Values:
    stream, test = _stream(**source), is_odd_prime if prime else is_odd
    beta, I = sqisign.signer.sampler.small(_ideal(sqisign, ideal), stream, test, note=note)
    return {"element": beta.parts, "small": numbers_of(I), "position": stream.position}


def _represent(sqisign: SQIsign, F: int, root: bytes, offset: int, note: Note = unnoted) -> Values:
    signer, stream = sqisign.signer, _stream(root, "res", offset)
    require_in("F", F, 1, signer.sampler.m << signer.e)
    return {
        "gamma": represent(signer.p, F, stream.draw, note=note).parts,
        "position": stream.position,
    }


def _norm_equation(sqisign: SQIsign, ideal: Integers, note: Note = unnoted) -> Values:
    I, draw = _ideal(sqisign, ideal, odd=True), Stream("norm equation").between
    J, _, beta1, beta2 = norm_equation(I, sqisign.parameters.f - 2, draw, note=note)
    return {"J": numbers_of(J), "beta1": beta1.parts, "beta2": beta2.parts}


def solves_norm_equation(sqisign: SQIsign, J: Integers, beta1: Integers, beta2: Integers) -> bool:
    """Tell whether two elements are as good an answer as ours, for the right J."""
    I, ell = _ideal(sqisign, J), sqisign.parameters.f - 2
    first, second = (Quaternion(I.p, (*_sized("beta", each, 4),)) for each in (beta1, beta2))
    is_solved = first.norm() + second.norm() == I.N << ell and first.norm() // I.N % 2 == 1
    return is_solved and I.holds(first) and I.holds(second)


def _image(sqisign: SQIsign, I: Ideal) -> TorsionBasis:
    return sqisign.signer.start.isogeny(I, Stream("norm equation").between)


def _ideal_to_isogeny(sqisign: SQIsign, ideal: Integers) -> Values:
    image = _image(sqisign, _ideal(sqisign, ideal, odd=True))
    A, *basis = sqisign.signer.start.scaled(image, sqisign.parameters.f - 1)
    return {"A": A, "basis": basis}


def _secret_to_public(sqisign: SQIsign, ideal: Integers) -> Values:
    key = sqisign.signer.key(I := _ideal(sqisign, ideal, odd=True), _image(sqisign, I))
    return {"public": key.public, "S": key.S}


def _challenge_ideal(sqisign: SQIsign, ideal: Integers, kernel: Integers) -> Values:
    c1, c2 = _sized("kernel", kernel, 2)
    if c1 % 2 == c2 % 2 == 0:
        raise RefusedError("the kernel needs an odd coordinate")
    I = sqisign.signer.challenge_ideal(_ideal(sqisign, ideal, odd=True), c1, c2)
    return {"challenge": numbers_of(I)}


def _dual_minima(sqisign: SQIsign, challenge: Integers, commitment: Integers) -> Values:
    box = sqisign.signer.sampler.box(*_coprime(sqisign, challenge, commitment))
    return {"dual_gram": [x for row in box.dual_gram for x in row], "box": box.X}


def _response(
    sqisign: SQIsign, challenge: Integers, commitment: Integers, root: bytes, note: Note = unnoted
) -> Values:
    sampler, (I, I_com) = sqisign.signer.sampler, _coprime(sqisign, challenge, commitment)
    box = sampler.box(I, I_com)
    note("dual_gram", [x for row in box.dual_gram for x in row])
    note("box", box.X)
    x, alpha, q = sampler.response(box, I.N * I_com.N, _stream(root, "res"), note=note)
    return {"x": x, "q": q, "alpha": alpha.parts}


def _negated(sqisign: SQIsign, x: Integers, q: int, alpha: Integers, **given: Any) -> Values:
    return {"x": x, "q": q, "alpha": [-part for part in alpha]}


def _degree(sqisign: SQIsign, public: bytes, signature: bytes) -> Values:
    claim = format.decode(sqisign.parameters, public, signature)
    commitment_of(sqisign.verifier, claim)  # which refuses what has no chain
    return {"q": degree_of(sqisign.signer, claim)}


def _traced(
    name: str,
    inputs: Mapping[str, Codec],
    outputs: Mapping[str, Codec],
    function: Callable[..., Values],
    **more: Any,
) -> Operation:
    return Operation(name, inputs, outputs, function, trace=partial(trace.noted, function), **more)


_LIST = list_of(INTEGER)
_IDEAL, _TWO_IDEALS = {"ideal": _LIST}, {"challenge": _LIST, "commitment": _LIST}
_SOURCE, _POSITION = {"root": BYTES, "tag": TEXT}, {"position": SMALL_INTEGER}

LAYERS = (
    Operation("draw", _SOURCE | {"ranges": list_of(_LIST)}, {"values": _LIST} | _POSITION, _draw),
    Operation("two_squares", {"n": INTEGER}, {"x": INTEGER, "y": INTEGER}, _two_squares),
    Operation(
        "canonical_form", {"gamma": _LIST, "nu": INTEGER}, _IDEAL | {"z": PAIR}, _canonical_form
    ),
    Operation("reduced_basis", _IDEAL, {"v": _LIST, "w": _LIST}, _reduced_basis),
    _traced("large_ideal", _SOURCE, _IDEAL | {"positions": list_of(SMALL_INTEGER)}, _large_ideal),
    _traced(
        "small_ideal",
        _IDEAL | _SOURCE | {"offset": SMALL_INTEGER, "prime": BOOLEAN},
        {"element": _LIST, "small": _LIST} | _POSITION,
        _small_ideal,
    ),
    _traced(
        "represent",
        {"F": INTEGER, "root": BYTES, "offset": SMALL_INTEGER},
        {"gamma": _LIST} | _POSITION,
        _represent,
    ),
    _traced("norm_equation", _IDEAL, {"J": _LIST, "beta1": _LIST, "beta2": _LIST}, _norm_equation),
    Operation("ideal_to_isogeny", _IDEAL, {"A": PAIR, "basis": list_of(PAIR)}, _ideal_to_isogeny),
    Operation("secret_to_public", _IDEAL, {"public": BYTES, "S": _LIST}, _secret_to_public),
    Operation(
        "challenge_ideal", _IDEAL | {"kernel": _LIST}, {"challenge": _LIST}, _challenge_ideal
    ),
    Operation("dual_minima", _TWO_IDEALS, {"dual_gram": _LIST, "box": _LIST}, _dual_minima),
    _traced(
        "response",
        _TWO_IDEALS | {"root": BYTES},
        {"x": _LIST, "q": INTEGER, "alpha": _LIST},
        _response,
        other_form=_negated,
    ),
    Operation("degree", {"public": BYTES, "signature": BYTES}, {"q": INTEGER}, _degree),
)
