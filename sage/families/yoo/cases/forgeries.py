"""Signatures that must not pass, each wrong in one way. Only small sets store them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

from isokat.backends.line import quadratic_line
from isokat.backends.sidh import Isogenies
from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.families.yoo.cases.samples import MESSAGE, draw_signer, is_small, plus_p, wrong_runs
from isokat.families.yoo.operations import batch_of
from isokat.kat import messages
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.sidh.compression import curves_of
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import HEADER_BYTES, Round
from isokat.protocols.yoo.identification import Response, Run

# With fewer rounds or shorter hashes, a spoilt signature could pass by chance.
_LEAST_ROUNDS, _LEAST_HASH_BYTES = 32, 4
_MAX_DRAWS = 64


class Forger:
    """An honest signature with all that its signer knows, and ways to spoil it.

    `repeated` is a secret and one run of it, which then stands in every round.
    """

    def __init__(
        self,
        yoo: Yoo,
        stream: Stream,
        repeated: tuple[bytes, Run] | None = None,
        message: bytes = MESSAGE,
    ) -> None:
        self.yoo, self.stream, self.format = yoo, stream, yoo.transform.format
        secret, self.public, seed = draw_signer(yoo, stream)
        scalars, orders = zip(*yoo.transform.coins(secret, message, seed), strict=True)
        if repeated:
            self.public, self.runs = yoo.public_key(repeated[0]), [repeated[1]] * len(orders)
        else:
            self.runs = yoo.identification.commit_all(secret, scalars, batch_of(yoo))
        self.message = message
        self.rounds = yoo.transform.prove(self.public, message, self.runs, orders)
        self.plain = self.format.encode(self.rounds, False)
        self.last = len(self.rounds) - 1

    @cached_property
    def compressed(self) -> bytes:
        """The signature's other form."""
        return self.yoo.compress(self.plain)

    def case(self, comment: str, flag: str, signature: bytes, **changes: bytes) -> Case:
        """Return a case that is invalid unless it is a control."""
        inputs = {"public": self.public, "message": self.message, "signature": signature} | changes
        flags = [flag, "Compressed"] if signature[4:5] == b"C" else [flag]
        return Case(comment, inputs, flags, valid=flag == "Control")

    def last_with(self, challenge: int) -> int:
        """Return the last round that opens a challenge."""
        return max(i for i, round in enumerate(self.rounds) if round.challenge == challenge)

    def with_round(self, number: int, round: Round, signature: bytes | None = None) -> bytes:
        """Replace one round of the plain or of another signature, and hash nothing again."""
        rounds, compressed = self.format.decode(signature or self.plain)
        rounds[number] = round
        return self.format.encode(rounds, compressed)

    def with_run(self, number: int, run: Run, challenge: int) -> bytes:
        """Sign with one run replaced, drawing orders until that round opens the challenge.

        With a round or two, no orders may do so. The last that are drawn then stand.
        """
        runs = [run if i == number else honest for i, honest in enumerate(self.runs)]
        for _ in range(_MAX_DRAWS):
            orders = [self.stream.below(2) for _ in runs]
            rounds = self.yoo.transform.prove(self.public, self.message, runs, orders)
            if rounds[number].challenge == challenge:
                break
        return self.format.encode(rounds, False)

    def rehashed(self, comment: str, flag: str, **changes: bytes) -> Case:
        """Return the case in which the honest runs are signed under another key or message."""
        given = {"public": self.public, "message": self.message} | changes
        orders = [self.stream.below(2) for _ in self.runs]
        rounds = self.yoo.transform.prove(given["public"], given["message"], self.runs, orders)
        return self.case(comment, flag, self.format.encode(rounds, False), **changes)

    def flipped(self, signature: bytes, bit: int, where: str) -> Case:
        """Return the case with one bit flipped."""
        spoilt = flipped(signature, bit)
        return self.case(f"bit {bit % 8} of byte {bit // 8}, in {where}", "FlippedBit", spoilt)

    def span(self, number: int, compressed: bool) -> range:
        """Return the bytes of a round."""
        rounds, _ = self.format.decode(self.compressed if compressed else self.plain)
        return range(
            *(len(self.format.encode(rounds[:n], compressed)) for n in (number, number + 1))
        )


def _flipped_bits(forger: Forger) -> Iterator[Case]:
    for byte in range(HEADER_BYTES):
        yield forger.flipped(forger.plain, 8 * byte + byte, "the header")
    for number in dict.fromkeys((0, forger.last_with(0), forger.last_with(1))):
        span = forger.span(number, False)
        bits = [8 * byte + bit for byte in span[1:] for bit in ((0, 7) if number else (byte % 8,))]
        for bit in [*range(8 * span[0], 8 * span[1]), *bits]:
            yield forger.flipped(forger.plain, bit, f"round {number}")
    number = forger.last_with(1)
    response = forger.span(number, True)[-forger.format.response_bytes(1, True) :]
    for bit in range(8 * response.start, 8 * response.stop)[-16:]:
        yield forger.flipped(forger.compressed, bit, f"the response of round {number}")


def _lengths(forger: Forger) -> Iterator[Case]:
    encode_rounds = partial(forger.format.encode, compressed=False)
    for comment, signature in (
        ("one byte more", forger.plain + b"\0"),
        ("one byte fewer", forger.plain[:-1]),
        ("one byte more", forger.compressed + b"\0"),
        ("one byte fewer", forger.compressed[:-1]),
        ("no bytes", b""),
        ("the header alone", forger.plain[:HEADER_BYTES]),
        ("no rounds, as the header says", encode_rounds([])),
        ("the last round is missing", forger.plain[: forger.span(forger.last, False).start]),
    ):
        yield forger.case(comment, "WrongLength", signature)
    short = forger.yoo.transform.prove(forger.public, MESSAGE, forger.runs[:8], [0] * 8)
    yield forger.case("a sound signature of only 8 rounds", "WrongLength", encode_rounds(short))


def _bindings(forger: Forger) -> Iterator[Case]:
    yoo, plain = forger.yoo, forger.plain
    for message in (b"", MESSAGE + b"\0", MESSAGE[:-1] + b"T"):
        yield forger.case(f"the message {message!r}", "OtherMessage", plain, message=message)
    yield forger.case("an empty message", "OtherMessage", forger.compressed, message=b"")
    while (other := draw_signer(yoo, forger.stream).public) == forger.public:
        pass
    yield forger.case("another signer", "OtherKey", plain, public=other)
    p, key = yoo.parameters.p, decode_public(forger.public, yoo.parameters)
    [A] = curves_of([key], Isogenies(p, yoo.backend), batch_of(yoo))
    tripled = [quadratic_line(p, yoo.backend).ladder(A, 3, x) or x for x in key]
    if (scaled := encode_elements(tripled, yoo.parameters)) != forger.public:
        yield forger.case("the key's points tripled", "OtherKey", plain, public=scaled)
    yield forger.case("a key of zeros", "InvalidKey", plain, public=bytes(len(forger.public)))
    yield from _invalid_keys(forger)
    yield from (_other_challenge(forger, n) for n in (0, forger.last - 7, forger.last))
    for comment, message in ("no", b""), ("3 zero", bytes(3)), ("300", forger.stream.take(300)):
        yield forger.rehashed(f"an honest signature of {comment} bytes", "Control", message=message)


def _invalid_keys(forger: Forger) -> Iterator[Case]:
    """These keys are the ones that were hashed, so only their own test can refuse them."""
    parameters = forger.yoo.parameters
    yield forger.rehashed("a key one byte longer", "InvalidKey", public=forger.public + b"\0")
    first, *others = decode_public(forger.public, parameters)
    if unreduced := plus_p(first, parameters.p):
        public = encode_elements([unreduced, *others], parameters)
        yield forger.rehashed("p added to the key's first coordinate", "InvalidKey", public=public)


def _other_challenge(forger: Forger, number: int) -> Case:
    yoo, round = forger.yoo, forger.rounds[number]
    opened = round._replace(
        challenge=1 - round.challenge,
        unopened_hash=yoo.transform.response_hash(number, round.challenge, round.response),
        response=yoo.identification.respond(forger.runs[number], 1 - round.challenge),
    )
    comment = f"round {number} truly answers the challenge that it was not given"
    return forger.case(comment, "WholeDigest", forger.with_round(number, opened))


def _wrong_rounds(forger: Forger) -> Iterator[Case]:
    for number in (0, forger.last // 2, forger.last):
        for comment, flag, challenge, run in wrong_runs(forger.yoo, forger.runs[number]):
            if number == forger.last or comment.startswith("j2"):
                signature = forger.with_run(number, run, challenge)
                yield forger.case(f"round {number}: {comment}", flag, signature)
                if number == forger.last and comment.startswith("j2"):
                    compressed = forger.yoo.compress(signature)
                    yield forger.case(f"round {number}: {comment}", flag, compressed)


def _other_responses(forger: Forger) -> Iterator[Case]:
    """Change one response of the honest signature into another that means the same."""
    parameters, zero, one = forger.yoo.parameters, forger.last_with(0), forger.last_with(1)

    def case(comment: str, flag: str, number: int, response: Response, base: bytes) -> Case:
        round = forger.rounds[number]._replace(response=response)
        return forger.case(
            f"round {number}: {comment}", flag, forger.with_round(number, round, base)
        )

    if parameters.e2 % 8:
        yield case(
            "r + 2^e2", "OutOfRange", zero, forger.runs[zero].r + 2**parameters.e2, forger.plain
        )
    (A1, j2), _, psi_S = forger.runs[one]
    if unreduced := plus_p(psi_S, parameters.p):
        yield case("x(psi(S)) + p", "OutOfRange", one, unreduced, forger.plain)
    doubled = quadratic_line(parameters.p, forger.yoo.backend).ladder(A1, 2, psi_S) or psi_S
    yield case("[2]psi(S)", "UnhashedResponse", one, doubled, forger.plain)
    n, coordinates = 3**parameters.e3, forger.format.decode(forger.compressed)[0][one].response
    if not isinstance(coordinates, int):
        a, b = coordinates
        yield case("(-a, -b)", "NotCanonical", one, (-a % n, -b % n), forger.compressed)
        yield case("(3a, 3b)", "WrongOrder", one, (3 * a % n, 3 * b % n), forger.compressed)
        if a + n * (b + n) < 256 ** forger.format.response_bytes(1, True):
            yield case("b + 3^e3", "OutOfRange", one, (a, b + n), forger.compressed)
    if unreduced := plus_p(j2, parameters.p):
        round = forger.rounds[one]
        round = round._replace(commitment=round.commitment._replace(j2=unreduced))
        yield forger.case(f"round {one}: j2 + p", "OutOfRange", forger.with_round(one, round))


def _one_of_each(forger: Forger) -> Iterator[Case]:
    """Yield few cases, since each may take seconds to verify."""
    yield forger.case("one byte more", "WrongLength", forger.plain + b"\0")
    yield forger.case("one byte fewer", "WrongLength", forger.plain[:-1])
    yield from _invalid_keys(forger)
    for comment, flag, challenge, run in wrong_runs(forger.yoo, forger.runs[forger.last]):
        if "j2" in comment:
            signature = forger.with_run(forger.last, run, challenge)
            if forger.format.decode(signature)[0][-1].challenge == challenge:
                yield forger.case(f"round {forger.last}: {comment}", flag, signature)
    yield _other_challenge(forger, forger.last)
    if not is_small(forger.yoo):
        message = forger.stream.take(messages.LONGEST)
        yield forger.rehashed("an honest signature of a long message", "Control", message=message)
    if leaves_nothing_to_chance(forger.yoo):
        yield forger.case("another message", "OtherMessage", forger.plain, message=MESSAGE + b"!")
        response = forger.format.response_bytes(forger.rounds[forger.last].challenge, False)
        bit = 8 * (len(forger.plain) - response) - 1
        yield forger.flipped(forger.plain, bit, "the last unopened hash")


def leaves_nothing_to_chance(yoo: Yoo) -> bool:
    """Tell whether a changed digest is sure to show."""
    parameters = yoo.parameters
    return parameters.rounds >= _LEAST_ROUNDS and parameters.hash_bytes >= _LEAST_HASH_BYTES


def with_controls(
    yoo: Yoo, cases: Callable[[Forger], Iterator[Case]], stream: Stream
) -> Iterator[Case]:
    """Yield an honest signature in both forms, and then the forgeries that are made from it."""
    forger = Forger(yoo, stream)
    for signature in (forger.plain, forger.compressed):
        yield forger.case("the honest signature", "Control", signature)
    yield from cases(forger)


def _random_flips(yoo: Yoo, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        forger = Forger(yoo, stream)
        signature = forger.compressed if stream.below(2) else forger.plain
        yield forger.flipped(signature, stream.below(8 * len(signature)), "a random signature")


def groups(yoo: Yoo) -> list[Group | RandomGroup]:
    """At full size the flipped signatures are made only when a count is asked for."""
    small, cases = is_small(yoo), partial(with_controls, yoo, _one_of_each)
    few = Group("verify", "one forgery of each kind", cases, stored=small)
    if not leaves_nothing_to_chance(yoo):
        return [few]
    count, chunk = (8, 16) if small else (0, 1)
    chosen = {
        "flipped bits": _flipped_bits,
        "wrong lengths": _lengths,
        "what the digest binds": _bindings,
        "one wrong round under consistent hashes": _wrong_rounds,
        "responses that mean the same": _other_responses,
    }
    many = [Group("verify", name, partial(with_controls, yoo, f)) for name, f in chosen.items()]
    return [
        *(many if small else [few]),
        RandomGroup("verify", "a random bit flipped", partial(_random_flips, yoo), count, chunk),
    ]
