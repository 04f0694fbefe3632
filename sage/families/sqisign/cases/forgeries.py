"""Invalid signatures, for each rule that can be reached."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from isokat.backends.together import alone
from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.deuring.matrices import times
from isokat.families.sqisign.cases.samples import MESSAGE, Sample, sample_group
from isokat.families.sqisign.cases.signatures import base_key
from isokat.fields.encoding import Pair
from isokat.kat import forgeries
from isokat.kat.table import Case, Group
from isokat.protocols.sqisign import SQIsign, format


def _bytes(sample: Sample, stream: Stream) -> Iterator[Case]:
    honest = sample.case("", "", sample.claim)
    public, signature = honest.inputs["public"], honest.inputs["signature"]
    last_flipped = flipped(MESSAGE, 8 * len(MESSAGE) - 1)
    for comment, flag, change in (
        ("the message's last bit is flipped", "Message", {"message": last_flipped}),
        ("a zero byte follows the message", "Message", {"message": MESSAGE + b"\0"}),
        ("the message is empty", "Message", {"message": b""}),
        ("the signature is one byte short", "WrongLength", {"signature": signature[:-1]}),
        ("a zero byte follows the signature", "WrongLength", {"signature": signature + b"\0"}),
        ("the message follows the signature", "WrongLength", {"signature": signature + MESSAGE}),
        ("the signature is empty", "WrongLength", {"signature": b""}),
        ("the key is one byte short", "WrongLength", {"public": public[:-1]}),
        ("a zero byte follows the key", "WrongLength", {"public": public + b"\0"}),
        ("the signature is all zero", "Matrix", {"signature": bytes(len(signature))}),
        ("the signature is all ones", "Unreduced", {"signature": b"\xff" * len(signature)}),
        ("another key", "OtherKey", {"public": sample.sqisign.keygen(stream.take(32))[1]}),
    ):
        yield forgeries.changed(honest, comment, flag, **change)


def _curves(sample: Sample, stream: Stream) -> Iterator[Case]:
    p, claim, top = sample.parameters.p, sample.claim, 1 << 8 * sample.parameters.field_bytes - 1
    for name in "pk", "aux":
        a, b = getattr(claim, f"A_{name}")
        hint = getattr(claim, f"hint_{name}")
        changes: list[tuple[str, str, Pair, int]] = [
            ("has p added to its real part", "Unreduced", (a + p, b), hint),
            ("has p added to its imaginary part", "Unreduced", (a, b + p), hint),
            ("has its top bit set", "Unreduced", (a, b | top), hint),
            ("is 2", "Singular", (2, 0), hint),
            ("is -2", "Singular", (p - 2, 0), hint),
            ("has a bit flipped", "Ordinary", (a ^ 1, b), hint),
            ("is 0", "OtherCurve", (0, 0), hint),
            ("is conjugated", "OtherCurve", (a, -b % p), sample.signer.hint((a, -b % p))),
            ("has a square of -1/2, and the hint 2", "SmallSeed", sample.small_seed_curve(), 2),
        ]
        for comment, flag, A, new in changes:
            changed = claim._replace(**{f"A_{name}": A, f"hint_{name}": new})  # type: ignore[arg-type]
            yield sample.case(f"A_{name} {comment}", flag, changed)
    unreduced = base_key(sample, 0)._replace(public=format.pack_key(sample.parameters, (p, 0), 0))
    signed = sample.sign(unreduced, MESSAGE, stream)._replace(A_pk=(p, 0))
    yield sample.case("A_pk = 0 is written as p, and signed so", "Unreduced", signed)


def _searches(sample: Sample, stream: Stream) -> Iterator[Case]:
    A, claim = sample.endless_curve(), sample.claim
    yield sample.case("no index fits A_pk", "EndlessSearch", claim._replace(A_pk=A, hint_pk=1))
    yield sample.case("no index fits A_aux", "EndlessSearch", claim._replace(A_aux=A, hint_aux=1))


def _hints(sample: Sample, stream: Stream) -> Iterator[Case]:
    claim = sample.claim
    for name, A in ("hint_pk", claim.A_pk), ("hint_aux", claim.A_aux), ("hint_chl", sample.A_chl):
        for comment, flag, hint in (
            ("a point of the twist", "Hint", next(sample.hints(A, on_curve=False))),
            ("a point whose x is a square", "Hint", next(sample.hints(A, is_square=True))),
            ("another basis", "Hint", sample.other_hint(A)),
            ("the basis of the index 0", "HintZero", sample.signer.hint(A) % 2),
        ):
            changed = claim._replace(**{name: hint})  # type: ignore[arg-type]
            yield sample.case(f"{name} gives {comment}, and M is not adapted", flag, changed)


def _matrices(sample: Sample, stream: Stream) -> Iterator[Case]:
    parameters, claim, M = sample.parameters, sample.claim, sample.claim.M
    e, bits = parameters.response_bits, 8 * parameters.entry_bytes
    for k, bit in ((0, e + 2), (1, bits - 1), (2, e + 2), (3, e + 2)) if bits > e + 2 else ():
        large = [m | (index == k) << bit for index, m in enumerate(M)]
        yield sample.case(f"bit {bit} of entry {k} is set", "MatrixRange", claim._replace(M=large))
    yield sample.case("M is negated", "MatrixSign", claim._replace(M=[-m % (4 << e) for m in M]))
    too_large = claim._replace(M=[M[0] + (2 << e), *M[1:]])
    yield sample.case("2^(e+1) is added to the first entry", "MatrixSign", too_large)
    for comment, flag, changed in (
        ("M is 0", "Matrix", (0, 0, 0, 0)),
        ("M is the identity", "Matrix", (1, 0, 0, 1)),
        ("the columns are equal", "Matrix", times(M, (1, 1, 0, 0))),
        ("the first column is doubled", "Matrix", times(M, (2, 0, 0, 1))),
        ("the second column is doubled", "Matrix", times(M, (1, 0, 0, 2))),
        ("M is transposed", "Matrix", (M[0], M[2], M[1], M[3])),
        (
            "the second column is multiplied by 1 + 2^e",
            "SwappedFactors",
            times(M, (1, 0, 0, 1 + 2**e)),
        ),
        *sample.changed_matrices(),
    ):
        yield sample.case(comment, flag, sample.with_matrix(changed))


def _challenges(sample: Sample, stream: Stream) -> Iterator[Case]:
    lam, claim, signer = sample.parameters.challenge_bits, sample.claim, sample.signer
    for bit in 0, lam - 1:
        yield sample.case(
            f"bit {bit} of c is flipped", "Challenge", claim._replace(c=claim.c ^ 1 << bit)
        )
    yield sample.case("c is 0", "Challenge", claim._replace(c=0))
    for bit in 0, lam // 2, lam - 1:
        response = sample.respond(sample.key, MESSAGE, stream, flipped=1 << bit)
        comment = f"the response to the hash with bit {bit} flipped"
        yield sample.case(comment, "WrongChallenge", signer.claim(sample.key, response))


def _zero_commitments(sample: Sample, stream: Stream) -> Iterator[Case]:
    """Take E_aux = E_chl, and the first small matrix that each rule refuses."""
    c = format.challenge(sample.parameters, sample.key.public, (0, 0), MESSAGE)
    A = alone(
        sample.sqisign.verifier.challenge_curves, (sample.claim.A_pk, sample.claim.hint_pk, c)
    )
    hint, missing = sample.signer.hint(A), {"R7", "R8", "R9", "R10", "R11"}
    forged = sample.claim._replace(c=c, A_aux=A, hint_aux=hint, hint_chl=hint)
    for M in (1, 0, 0, 1), *product(range(4), repeat=4):
        if (rule := sample.rule(claim := sample.with_matrix(M, forged))) in missing:
            missing.remove(rule)
            yield sample.case(
                f"E_aux = E_chl and M = {M}, which breaks {rule}", "ZeroCommitment", claim
            )
        if not missing:
            return


def _every_byte(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    """Start from a stored signature. A few flips stay valid."""
    honest = dict(next(forgeries.stored_signatures(sqisign.parameters)).inputs)
    for name in "public", "signature":
        for index in range(len(honest[name])):
            given = honest | {name: flipped(honest[name], 8 * index + stream.below(8))}
            is_disputed = min(given["public"][-1], *given["signature"][-2:]) < 2
            valid = sqisign.verify(**given)
            flag = "HintZero" if is_disputed else "Alias" if valid else "FlippedBit"
            yield Case(f"a bit of byte {index} of the {name} part", given, [flag], valid)


def groups(sqisign: SQIsign) -> list[Group]:
    """Return the groups."""
    group = partial(sample_group, sqisign)
    return [
        group("other bytes", _bytes),
        group("other curves", _curves),
        group("searches without end", _searches),
        group("other hints", _hints),
        group("other matrices", _matrices),
        group("other challenges", _challenges),
        group("forgeries for a verifier that hashes a failed chain", _zero_commitments),
        Group("verify", "a bit of every byte", partial(_every_byte, sqisign), stored=False),
    ]
