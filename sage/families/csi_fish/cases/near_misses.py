"""Forgeries that are as near to a valid signature as they can be.

Their keys and commitments are a few steps from A = 0, so a verifier's walks are short.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, count, pairwise, product
from os.path import commonprefix

from isokat.base.byte_strings import cut, flipped
from isokat.base.randomness import Stream
from isokat.families.csi_fish.cases.samples import (
    ORDINARY,
    is_small,
    is_toy,
    response_at,
    shifted,
    special_messages,
    with_response,
)
from isokat.families.csi_fish.operations import Remembering, format_of
from isokat.kat import forgeries, zero_bytes
from isokat.kat.forgeries import NEAR_MISS, TWIN, WORD, changed
from isokat.kat.table import Case, Group
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import NODE_BYTES, SEED_BYTES, Tree

_MESSAGE = b"isokat: CSI-FiSh"
_COMPARED_CURVES = 400
_MAX_SEARCHED_DEPTH = 8


class _ShortSigner:
    """The curves of the key are [1]0 to [4]0 in turn, and the commitments [1]0 to [3]0.

    With `scale` 0 all are A = 0, and each response is 0.
    """

    def __init__(self, fish: CSIFiSh, stream: Stream, scale: int = 1) -> None:
        self.parameters, self.form = fish.parameters, format_of(fish)
        self.actions = Remembering(fish.parameters, backend=fish.backend).actions
        self.s = [scale * (1 + i % 4) for i in range(self.parameters.curves)]
        self.b = [scale * (1 + j % 3) for j in range(self.parameters.t)]
        self.A, self.B = (self.actions((0, n) for n in ns) for ns in (self.s, self.b))
        self.publish(stream.take(SEED_BYTES))

    def publish(self, key: bytes) -> None:
        """Make the public key of the present curves, and any tree with this key."""
        self.public, self.tree = self.form.write_curves(self.A), Tree(self.parameters.d, key)
        if self.parameters.is_merkle:
            curves = enumerate(cut(self.public, self.form.curve_bytes))
            self.nodes = self.tree.nodes([self.tree.leaf(i, A) for i, A in curves])
            self.public = self.nodes[0] + key

    def answer(self, digest: bytes, B: Sequence[int], shifts: Sequence[int] = ()) -> bytes:
        """Answer any digest. With `shifts`, each round reaches a curve so many steps further."""
        form, challenges = self.form, self.form.challenges(digest)
        rounds = zip(challenges, self.b, shifts or [0] * len(self.b), strict=True)
        r = form.write_responses(
            (c.sign * (self.s[c.curve] + n) - b) % form.h for c, b, n in rounds
        )
        if not self.parameters.is_merkle:
            return digest + r
        opening = self.tree.opening(c.curve for c in challenges)
        return form.write_curves(B) + r + b"".join(self.nodes[n] for n in opening)

    def signed(self, message: bytes, *flags: str, comment: str = "a valid signature") -> Case:
        """Return a valid case."""
        signature = self.answer(self.form.digest(message, self.B), self.B)
        return Case(
            comment, {"public": self.public, "message": message, "signature": signature}, flags
        )

    def message(self, is_fit: Callable[[bytes], object]) -> bytes:
        """Return a message whose digest is fit."""
        numbered = (b"%s %d" % (_MESSAGE, n) for n in count())
        return next(m for m in numbered if is_fit(self.form.digest(m, self.B)))


def _wrong_round(fish: CSIFiSh, case: Case, number: int, flag: str) -> Case:
    signature = shifted(fish, case.inputs["signature"], number, 1, wrap=True)
    return changed(case, f"response {number} has 1 added", flag, signature=signature)


def twins(fish: CSIFiSh, case: Case) -> Iterator[Case]:
    """Yield a valid case with a fault that shows only in the root, or in the digest."""
    public, message = case.inputs["public"], case.inputs["message"]
    marks = [TWIN, *(flag for flag in case.flags if flag == "Slow")]
    if not case.valid:
        return
    if fish.parameters.is_merkle:
        yield changed(case, "the root is another", *marks, public=flipped(public, 4 * NODE_BYTES))
    elif message:
        yield forgeries.message_twin(case, "OtherMessage", *marks)
    else:
        wrong = _wrong_round(fish, case, fish.parameters.t // 2, "WrongRound")
        yield changed(wrong, wrong.comment, *wrong.flags, *marks)


def _malformed(fish: CSIFiSh, case: Case) -> Iterator[Case]:
    signature = case.inputs["signature"]
    yield changed(case, "a byte is appended", "WrongLength", signature=signature + b"\0")
    lower = shifted(fish, signature, fish.parameters.t - 1, -fish.class_number)
    yield changed(case, "the last response lacks h", "OutOfRange", signature=lower)


def _last_comparison(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """The digest, and the root of any tree that is quick to make, begin with 00."""
    signer, step = _ShortSigner(fish, stream), 1 if is_toy(fish) else WORD
    is_searched = fish.parameters.is_merkle and fish.parameters.d <= _MAX_SEARCHED_DEPTH
    while is_searched and signer.public[0]:
        signer.publish(stream.take(SEED_BYTES))
    message = signer.message(lambda digest: not digest[0])
    yield (valid := signer.signed(message, zero_bytes.FLAG, comment="the hash begins with 00"))
    if fish.parameters.is_merkle:
        for where, root in forgeries.near_misses(signer.nodes[0]):
            public = root + signer.tree.key
            yield changed(valid, f"the root is right but for {where}", NEAR_MISS, public=public)
        return
    for where, digest in forgeries.near_misses(signer.form.digest(message, signer.B), step):
        comment = f"the responses to a D that is the digest but for {where}"
        yield changed(valid, comment, NEAR_MISS, signature=signer.answer(digest, signer.B))


def _disagreements(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """Let a round reach another curve than an earlier or a later one with the same index.

    No valid curve lies within a bit of another, so take the most alike of a few hundred.
    """
    signer, (t, d) = _ShortSigner(fish, stream), (fish.parameters.t, fish.parameters.d)
    form = signer.form

    def repeats(digest: bytes) -> list[int]:
        indices = [c.curve for c in form.challenges(digest)]
        pairs = ([j, k] for j, k in combinations(range(t), 2) if indices[j] == indices[k])
        return next(pairs, [])

    if t * (t - 1) < 2**d // 16:  # a repeated index is too rare
        return
    message = signer.message(repeats)
    rounds = repeats(digest := form.digest(message, signer.B))
    index = form.challenges(digest)[rounds[0]].curve
    for comment, (right, wrong) in _alike(fish).items():
        signer.s[index], [signer.A[index]] = right, signer.actions([(0, right)])
        signer.publish(signer.tree.key)
        valid = signer.signed(message)
        for number in rounds:
            shifts = [(wrong - right) * (j == number) for j in range(t)]
            signature = signer.answer(digest, signer.B, shifts)
            yield changed(
                valid, f"round {number} reaches {comment}", "RepeatedIndex", signature=signature
            )


def _alike(fish: CSIFiSh) -> dict[str, tuple[int, int]]:
    """Return pairs of classes whose curves a weak comparison takes for equal."""
    form, p, curves = format_of(fish), fish.parameters.p, [0]
    for _ in range(1, min(form.h, _COMPARED_CURVES)):
        curves += fish.actions([(curves[-1], 1)])
    signed = product(enumerate(curves), (1, -1))
    classes = {form.write_curves([sign * A % p]): sign * n for (n, A), sign in signed}
    pairs = {"the twist of its curve": (1, -1)}
    for end, order in ("begins", 1), ("ends", -1):
        ranked = sorted(data[::order] for data in classes)
        a, b = max(pairwise(ranked), key=lambda pair: len(commonprefix(pair)))
        pairs[f"a curve that {end} as its own does"] = classes[a[::order]], classes[b[::order]]
    first, second = sorted(classes)[:2]
    if not second[0]:
        pairs["a curve that begins with 00 too"] = classes[first], classes[second]
    return pairs


def _zeros(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """A decoder that drops its error leaves 0, or the value before, which here is 0 too."""
    signer, form = _ShortSigner(fish, stream, scale=0), format_of(fish)
    p, t, h = fish.parameters.p, fish.parameters.t, fish.class_number
    yield (valid := signer.signed(_MESSAGE, comment="every curve and every response is 0"))
    yield from forgeries.twins_of([valid], partial(twins, fish))
    signature = valid.inputs["signature"]
    for number, text, value in (0, "2h", 2 * h), (t - 1, "all ones", 256**form.response_bytes - 1):
        written = with_response(fish, signature, number, value)
        yield changed(
            valid, f"response {number} is written as {text}", "OutOfRange", signature=written
        )
    for text, flag, A in (
        ("p", "Unreduced", p),
        ("all ones", "Unreduced", 256**form.curve_bytes - 1),
        ("2", "Singular", 2),
        (str(ORDINARY), "Ordinary", ORDINARY),
    ):
        if fish.parameters.is_merkle:
            B = [*signer.B[:-1], A]
            for hashed, how in (signer.B, "0"), (B, "it is written"):
                comment = f"the last commitment is written as {text}, and hashed as {how}"
                yield changed(
                    valid, comment, flag, signature=signer.answer(form.digest(_MESSAGE, hashed), B)
                )
        else:
            public = form.write_curves([*signer.A[:-1], A])
            yield changed(valid, f"the key's last curve is written as {text}", flag, public=public)


def _state(part: slice, fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """The first three change the end of each input."""
    signer, last = _ShortSigner(fish, stream), fish.parameters.t - 1
    valid = signer.signed(_MESSAGE)
    public, signature = signer.public, valid.inputs["signature"]
    other_end, other_start = forgeries.other_messages(valid, "OtherMessage")
    if fish.parameters.is_merkle:
        key_start, key_end, start = "OtherKey", "OtherKey", "Ordinary"
    else:
        key_start, key_end, start = "Ordinary", "Unreduced", "FlippedBit"
    rounds = [_wrong_round(fish, valid, last, "WrongRound")]
    if signature[response_at(fish, last).stop :]:
        nodes = flipped(signature, 8 * len(signature) - 1)
        rounds.insert(0, changed(valid, "a bit of the last node", "FlippedBit", signature=nodes))
    ones = with_response(fish, signature, 0, 256**signer.form.response_bytes - 1)
    cases = [
        other_end,
        changed(valid, "the key's last bit", key_end, public=flipped(public, 8 * len(public) - 1)),
        *rounds,
        other_start,
        changed(valid, "the key's first bit", key_start, public=flipped(public, 0)),
        changed(valid, "the signature's first bit", start, signature=flipped(signature, 0)),
        changed(valid, "the first response is all ones", "OutOfRange", signature=ones),
        changed(valid, "the signature is a byte short", "WrongLength", signature=signature[:-1]),
    ]
    return forgeries.after_valid(valid, cases[part])


def _long_messages(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """Another message changes a Merkle signature's challenges, so there it makes no twin."""
    signer = _ShortSigner(fish, stream)
    cases = forgeries.long_messages(signer.signed(_MESSAGE), signer.signed, stream)
    return (case for case in cases if not (fish.parameters.is_merkle and TWIN in case.flags))


def _message_twins(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    """A set that does not store its awkward messages has no stored twins of them either."""
    signer = _ShortSigner(fish, stream)
    valid = [signer.signed(m, comment=comment) for comment, m in special_messages(stream).items()]
    return forgeries.twins_of(valid, lambda case: [*twins(fish, case), *_malformed(fish, case)])


def groups(fish: CSIFiSh) -> list[Group]:
    """As with the other forgeries, `crosscheck` computes some of them for the larger sets."""

    small = is_small(fish)
    makers: list[tuple[str, Callable[[CSIFiSh, Stream], Iterator[Case]], bool]] = [
        ("near misses of the last comparison", _last_comparison, True),
        *[("rounds that nearly agree", _disagreements, True)] * fish.parameters.is_merkle,
        ("values that are no curve or no response, in place of 0", _zeros, small),
        ("forgeries directly after their signature", partial(_state, slice(3)), True),
        ("more forgeries after their signature", partial(_state, slice(3, None)), small),
        ("long messages", _long_messages, True),
        *[("twins of awkward messages", _message_twins, False)] * (not small),
    ]
    found = [Group("verify", name, partial(f, fish), stored=stored) for name, f, stored in makers]
    return [*found, forgeries.malformed_twins(fish.parameters, partial(_malformed, fish))]
