"""Forgeries that are as near to a valid signature as they can be."""

from collections.abc import Iterator
from itertools import count

from isokat.base.randomness import Stream
from isokat.families.sqisign.cases.samples import MESSAGE, Sample, sample_group, sample_of
from isokat.families.sqisign.cases.signatures import base_key
from isokat.fields.encoding import encode
from isokat.kat import forgeries
from isokat.kat.forgeries import NEAR_MISS, TWIN, changed
from isokat.kat.table import Case, Group
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.format import Claim, SigningKey


def _unpacked(parameters: SqisignParameters, case: Case) -> Claim:
    return format.unpack(parameters, case.inputs["public"], case.inputs["signature"])


def _with(
    parameters: SqisignParameters, case: Case, comment: str, flag: str, **values: object
) -> Case:
    claim = _unpacked(parameters, case)._replace(**values)  # type: ignore[arg-type]
    public, signature = format.pack(parameters, claim)
    return changed(case, comment, flag, public=public, signature=signature)


def twins(sqisign: SQIsign, case: Case) -> Iterator[Case]:
    """Yield a valid case with another message, and with each curve 0 written as no curve at all.

    A case that a search from 1 makes valid gets a twin too, which no search makes valid.
    """
    parameters, message = sqisign.parameters, case.inputs["message"]
    if not case.valid:
        if "HintZero" in case.flags:
            yield forgeries.message_twin(case, "Hint")
        return
    if message:
        yield forgeries.message_twin(case, "Message", TWIN)
    else:
        signature = format.pack(parameters, sample_of(sqisign).claim)[1]
        yield changed(case, "another message is signed", "Message", TWIN, signature=signature)
    p, ones = parameters.p, 256**parameters.field_bytes - 1
    for name in "A_pk", "A_aux":
        if getattr(_unpacked(parameters, case), name) == (0, 0):
            for text, flag, A in (
                ("p", "Unreduced", (p, 0)),
                ("p i", "Unreduced", (0, p)),
                ("all ones", "Unreduced", (ones, ones)),
                ("2", "Singular", (2, 0)),
            ):
                yield _with(parameters, case, f"{name} is written as {text}", flag, **{name: A})


def _malformed(parameters: SqisignParameters, case: Case) -> Iterator[Case]:
    """Break each of R1 to R3, and leave the rest valid."""
    claim, order = _unpacked(parameters, case), 4 << parameters.response_bits
    for name in "public", "signature":
        longer = {name: case.inputs[name] + b"\0"}
        yield changed(case, f"a zero byte follows the {name} part", "WrongLength", **longer)
    for name in "A_pk", "A_aux":
        a, b = getattr(claim, name)
        unreduced = {name: (a, b + parameters.p)}
        yield _with(parameters, case, f"p i is added to {name}", "Unreduced", **unreduced)
    yield _with(parameters, case, "M is negated", "MatrixSign", M=[-m % order for m in claim.M])
    if order < 256**parameters.entry_bytes:
        M = [*claim.M[:3], claim.M[3] + order]
        yield _with(parameters, case, "2^(e+2) is added to an entry", "MatrixRange", M=M)


def _hash(sample: Sample, key: SigningKey, message: bytes) -> int:
    return format.challenge(sample.parameters, key.public, sample.start_commitment, message)


def _challenges(sample: Sample, stream: Stream) -> Iterator[Case]:
    """Answer challenges that are nearly the hash, which begins with 00."""
    key, size = sample.key, sample.parameters.challenge_bits // 8
    numbered = (b"%s %d" % (MESSAGE, n) for n in count())
    message = next(m for m in numbered if _hash(sample, key, m) % 256 == 0)
    right = _hash(sample, key, message)
    claim = sample.answer(key, right, stream)
    comment = "A_aux = 0, E_com has j = 1728, and c begins with 00"
    yield sample.case(comment, "BaseCurve ZeroByte", claim, message, valid=True)
    for where, c in forgeries.near_misses(encode(right, size)):
        claim = sample.answer(key, int.from_bytes(c, "little"), stream)
        comment = f"the response to a c that is the hash but for {where}"
        yield sample.case(comment, f"WrongChallenge {NEAR_MISS}", claim, message)


def _stale_keys(sample: Sample, stream: Stream) -> Iterator[Case]:
    """These are valid if the key is hashed as it is written, and the key before it is used."""
    key, size = sample.key, sample.parameters.field_bytes
    for part, end in ("real", size), ("imaginary", 2 * size):
        public = key.public[: end - 1] + b"\xff" + key.public[end:]
        claim = sample.answer(key, _hash(sample, key._replace(public=public), MESSAGE), stream)
        comment = f"the {part} part of A_pk ends with FF, and is signed so"
        yield changed(sample.case("", "", claim), comment, "Unreduced", public=public)


def _state(sample: Sample, stream: Stream) -> Iterator[Case]:
    parameters, claim = sample.parameters, sample.claim
    valid = sample.case("the honest signature", "", claim, valid=True)
    (a, b), (a_aux, b_aux), ones = claim.A_pk, claim.A_aux, (256**parameters.field_bytes - 1,) * 2
    changes = (
        ("a bit of A_pk", "FlippedBit", {"A_pk": (a ^ 1, b)}),
        ("another hint_pk", "Hint", {"hint_pk": sample.other_hint(claim.A_pk)}),
        ("a bit of A_aux", "FlippedBit", {"A_aux": (a_aux ^ 1, b_aux)}),
        ("a bit of M", "FlippedBit", {"M": [*claim.M[:3], claim.M[3] ^ 4]}),
        ("a bit of c", "FlippedBit", {"c": claim.c ^ 1}),
        ("another hint_aux", "Hint", {"hint_aux": sample.other_hint(claim.A_aux)}),
        ("another hint_chl", "Hint", {"hint_chl": sample.other_hint(sample.A_chl)}),
        ("A_pk is all ones", "Unreduced", {"A_pk": ones}),
        ("A_aux is all ones", "Unreduced", {"A_aux": ones}),
    )
    short = valid.inputs["signature"][:-1]
    cases = [
        *forgeries.other_messages(valid, "Message"),
        *(_with(parameters, valid, comment, flag, **values) for comment, flag, values in changes),
        *_stale_keys(sample, stream),
        changed(valid, "the signature is a byte short", "WrongLength", signature=short),
    ]
    return forgeries.after_valid(valid, cases)


def _unreduced_key(sample: Sample, stream: Stream) -> Iterator[Case]:
    A = 0, sample.parameters.p
    key = base_key(sample, 2)._replace(public=format.pack_key(sample.parameters, A, 2))
    claim = sample.sign(key, MESSAGE, stream)._replace(A_pk=A)
    yield sample.case("A_pk = 0 is written as p i, and signed so", "Unreduced", claim)


def _long_messages(sample: Sample, stream: Stream) -> Iterator[Case]:
    def signed(message: bytes) -> Case:
        claim = sample.sign(sample.key, message, stream)
        return sample.case("", "", claim, message, valid=True)

    short = sample.case("the honest signature", "", sample.claim, valid=True)
    return forgeries.long_messages(short, signed, stream)


def groups(sqisign: SQIsign) -> list[Group]:
    """Return the groups."""
    parameters = sqisign.parameters
    return [
        sample_group(sqisign, "challenges that are nearly the hash", _challenges),
        sample_group(sqisign, "a key that is hashed as it is written", _unreduced_key),
        sample_group(sqisign, "forgeries directly after their signature", _state),
        sample_group(sqisign, "long messages", _long_messages),
        forgeries.malformed_twins(parameters, lambda case: _malformed(parameters, case)),
    ]
