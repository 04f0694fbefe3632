"""Valid signatures: honest ones, and those that no honest signer writes."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.deuring.ideals import Ideal
from isokat.deuring.matrices import times
from isokat.families.sqisign.cases.layers import filling_length
from isokat.families.sqisign.cases.samples import MESSAGE, Sample, sample_group
from isokat.kat.messages import awkward_messages
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.sqisign import SQIsign
from isokat.protocols.sqisign.format import Claim, SigningKey
from isokat.protocols.sqisign.signer import ResponseCurves


def base_key(sample: Sample, hint: int) -> SigningKey:
    """Return the key A = 0, whose isogeny is the identity."""
    return sample.signer.key(Ideal(sample.parameters.p, 1, 0, 0), sample.signer.start.basis, hint)


def _with_hint(sample: Sample, response: ResponseCurves, name: str, hint: int) -> Claim:
    hints = {name: hint}
    return sample.signer.claim(sample.key, response, hints.get("hint_aux"), hints.get("hint_chl"))


def _rewritten(sample: Sample, stream: Stream) -> Iterator[Case]:
    valid, claim = partial(sample.case, valid=True), partial(sample.signer.claim, sample.key)
    response, M, e = sample.response, sample.claim.M, sample.parameters.response_bits
    yield valid("an honest signature", "", sample.claim)
    for k in range(4):
        flipped = [m ^ (index == k) << e + 1 for index, m in enumerate(M)]
        yield valid(f"bit e + 1 of entry {k} is flipped", "Alias", sample.with_matrix(flipped))
    for comment, change in (
        ("the second column is negated", (1, 0, 0, -1)),
        ("the first column is multiplied by 1 + 2^e", (1 + 2**e, 0, 0, 1)),
    ):
        yield valid(comment, "Alias", sample.with_matrix(times(M, change)))
    for name, A in ("hint_aux", response.auxiliary.A), ("hint_chl", sample.A_chl):
        for comment, flag, hint in (
            ("the largest usable index", "OtherHint", sample.other_hint(A)),
            ("the index 0", "HintZero", sample.signer.hint(A) % 2),
        ):
            yield valid(f"{name} has {comment}", flag, _with_hint(sample, response, name, hint))
    for number, model in enumerate(sample.models(response.auxiliary)[:5]):
        moved = response._replace(auxiliary=model)
        yield valid(
            f"A_aux is model {number + 1} of 6, from the smallest", "OtherModel", claim(moved)
        )


def _special_keys(sample: Sample, stream: Stream) -> Iterator[Case]:
    signer, I_sk, image, hint = sample.signer, sample.key.ideal, sample.image, sample.key.hint
    zeros, filling = b"\0" + MESSAGE + b"\0", stream.take(filling_length(sample.sqisign))
    smallest = signer.key(I_sk, sample.models(image)[0])
    large = signer.key(I_sk, image, sample.other_hint(image.A))
    for comment, flag, key, message in (
        ("the message is empty", "MessageLength", sample.key, b""),
        ("the hash's input ends a block", "MessageLength", sample.key, filling),
        ("the message begins with 00 and ends with 00", "ZeroByte", sample.key, zeros),
        ("A_pk = 0: the key begins with 00", "BaseCurve ZeroByte", base_key(sample, 0), MESSAGE),
        ("A_pk = 0 with the hint 255", "BaseCurve", base_key(sample, 255), MESSAGE),
        ("A_pk is the smallest model", "OtherModel", smallest, MESSAGE),
        ("hint_pk has a large index", "OtherHint", large, MESSAGE),
        ("hint_pk has the index 0", "HintZero", signer.key(I_sk, image, hint % 2), MESSAGE),
    ):
        yield sample.case(comment, flag, sample.sign(key, message, stream), message, valid=True)
    yield sample.case("the same A_pk, now with the signer's hint", "", sample.claim, valid=True)


def messages(sample: Sample, stream: Stream) -> Iterator[Case]:
    """Yield the signatures of awkward messages."""
    for comment, message in awkward_messages(stream, filling_length(sample.sqisign)).items():
        claim = sample.sign(sample.key, message, stream)
        yield sample.case(comment, "MessageLength", claim, message, valid=True)


def _flagged(sample: Sample, stream: Stream) -> Iterator[Case]:
    """Only a curve that is no square has usable hints with both flags, so sign until one comes."""
    signer, response = sample.signer, sample.response
    while True:
        for name, A in ("hint_aux", response.auxiliary.A), ("hint_chl", response.challenge.A):
            if signer.hint(A) % 2 == 0:
                hint = min(hint for hint in sample.hints(A) if hint % 2)
                claim = _with_hint(sample, response, name, hint)
                yield sample.case(f"{name} has the flag 1", "HintFlag", claim, valid=True)
                return
        response = sample.respond(sample.key, MESSAGE, stream)


def _random(sqisign: SQIsign, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        (secret, public), message = sqisign.keygen(stream.take(32)), stream.take(stream.below(64))
        signature = sqisign.sign(secret, message, stream.take(32))
        yield Case(
            "a random signer", {"public": public, "message": message, "signature": signature}
        )


def groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    """Return the groups."""
    return [
        sample_group(sqisign, "one signature in its other forms", _rewritten),
        sample_group(sqisign, "the other flag", _flagged),
        sample_group(sqisign, "special keys and messages", _special_keys),
        RandomGroup("verify", "valid signatures", partial(_random, sqisign), 1, chunk=1),
    ]
