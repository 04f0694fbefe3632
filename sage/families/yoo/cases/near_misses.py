"""Forgeries that are as near to a valid signature as they can be.

A signature here has one run in every round, so it takes no longer to make than that run.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from isokat.base.byte_strings import flipped, integers
from isokat.base.randomness import Stream
from isokat.families.yoo.cases.forgeries import Forger, leaves_nothing_to_chance
from isokat.families.yoo.cases.samples import MESSAGE, draw_signer, is_small, plus_p, round_case
from isokat.families.yoo.cases.zeros import PADDED, public_zero_secrets
from isokat.families.yoo.operations import batch_of
from isokat.fields.encoding import Pair, encode
from isokat.kat import forgeries, messages
from isokat.kat.forgeries import LONG_MESSAGE, NEAR_MISS, TWIN, WORD, changed
from isokat.kat.table import Case, Group
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import HEADER_BYTES, Round
from isokat.protocols.yoo.identification import Run
from isokat.protocols.yoo.unruh import positions

_CANDIDATES = 16
_MAX_SEARCHED_RUNS = 1000
# A longer signature takes seconds to verify, so it has fewer cases.
_MAX_QUICK_BYTES = 2**16

_COMPARISONS = (("A1", 0), ("j2", 0), ("j2", 1))


def _is_quick(yoo: Yoo) -> bool:
    return yoo.transform.format.signature_bytes(yoo.parameters.rounds) <= _MAX_QUICK_BYTES


def _step(yoo: Yoo) -> int:
    return WORD if _is_quick(yoo) else 2 * yoo.parameters.field_bytes


def _committed(run: Run, **values: Pair) -> Run:
    return run._replace(commitment=run.commitment._replace(**values))


def _forger(yoo: Yoo, stream: Stream, secret: bytes = b"", message: bytes = MESSAGE) -> Forger:
    """Take a run whose A1 and j2 have few zero bytes, but one at which `strncmp` stops."""
    secret, size = secret or draw_signer(yoo, stream).secret, yoo.parameters.field_bytes
    scalars = [stream.below(2**yoo.parameters.e2) for _ in range(_CANDIDATES)]
    runs = yoo.identification.commit_all(secret, scalars, batch_of(yoo))

    def fitness(run: Run) -> tuple[bool, int]:
        values = [encode(x, size) for x in run.commitment]
        return all(0 in x[:-1] for x in values), -sum(x.count(0) for x in values)

    return Forger(yoo, stream, (secret, max(runs, key=fitness)), message)


def _near_runs(yoo: Yoo, run: Run, step: int) -> Iterator[tuple[str, int, Run]]:
    """Yield a comment, a challenge, and a run that nearly passes it."""
    p, size = yoo.parameters.p, yoo.parameters.field_bytes
    for name, challenge in _COMPARISONS:
        right = encode(getattr(run.commitment, name), size)
        for where, value in forgeries.near_misses(
            right, step, lambda x: max(integers(x, size)) < p
        ):
            real, imaginary = integers(value, size)
            comment = f"{name} is right but for {where}, under challenge {challenge}"
            yield comment, challenge, _committed(run, **{name: (real, imaginary)})


def _single_rounds(yoo: Yoo, step: int, stream: Stream) -> Iterator[Case]:
    forger = _forger(yoo, stream)
    for comment, challenge, run in _near_runs(yoo, forger.runs[0], step):
        yield round_case(yoo, forger.public, comment, NEAR_MISS, challenge, run)


def _rounds(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    forger = _forger(yoo, stream)
    for comment, challenge, run in _near_runs(yoo, forger.runs[0], _step(yoo)):
        signature = forger.with_run(0, run, challenge)
        yield forger.case(f"round 0: {comment}", NEAR_MISS, signature)
        if is_small(yoo):
            yield forger.case(f"round 0: {comment}", NEAR_MISS, yoo.compress(signature))


def _digests(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    """Open the rounds truly, by a J that is nearly the digest, which begins with 00."""
    forger, transform, n = _forger(yoo, stream), yoo.transform, yoo.parameters.rounds
    entries = transform.entries(forger.runs, [round.order for round in forger.rounds])
    while (J := transform.digest(forger.public, message := stream.take(8), entries))[0]:
        pass
    for where, near in forgeries.near_misses(
        J, fits=lambda near: positions(near, n) != positions(J, n)
    ):
        rounds = []
        for run, (_, order, hashes), bit in zip(
            forger.runs, entries, positions(near, n), strict=True
        ):
            response = yoo.identification.respond(run, c := order ^ bit)
            rounds.append(Round(run.commitment, order, c, hashes[1 - c], response))
        plain = forger.format.encode(rounds, False)
        has_both_forms = is_small(yoo) or where == f"byte {len(J) - 1}"
        for signature in [plain, yoo.compress(plain)] if has_both_forms else [plain]:
            comment = f"the rounds are opened by a J that is the digest but for {where}"
            yield forger.case(comment, NEAR_MISS, signature, message=message)


def twins(yoo: Yoo, case: Case) -> Iterator[Case]:
    """Yield a valid signature that only the digest refuses, or a round that only j2 does."""
    if not case.valid:
        return
    if "j2" in case.inputs:
        real, imaginary = case.inputs["j2"]
        yield changed(case, "j2 is another", TWIN, j2=((real + 1) % yoo.parameters.p, imaginary))
        return
    marks = [TWIN, *(flag for flag in case.flags if flag == "Compressed")]
    if case.inputs["message"]:
        yield forgeries.message_twin(case, "OtherMessage", *marks)
    else:
        first_hash = 8 * (HEADER_BYTES + 1 + 4 * yoo.parameters.field_bytes)
        signature = flipped(case.inputs["signature"], first_hash)
        yield changed(case, "a hash is another", "FlippedBit", *marks, signature=signature)


def _malformed(case: Case) -> Iterator[Case]:
    signature = case.inputs["signature"]
    yield changed(case, "one byte more", "WrongLength", signature=signature + b"\0")
    reserved = flipped(signature, 8 * HEADER_BYTES + 2)
    yield changed(case, "a reserved bit is set", "FlippedBit", signature=reserved)


def _wrong_first_round(forger: Forger, challenge: int) -> bytes:
    run = forger.runs[0]
    real, imaginary = run.commitment.j2
    wrong = _committed(run, j2=((real + 1) % forger.yoo.parameters.p, imaginary))
    return forger.with_run(0, wrong, challenge)


def _special_inputs(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    """The digest and the rounds can be checked in either order, so each special input has both."""
    honest = {
        "an empty message": (b"", b""),
        "a message with zero bytes": (b"", PADDED),
        **{comment: (secret, MESSAGE) for comment, secret in public_zero_secrets(yoo)},
    }
    for number, (name, (secret, message)) in enumerate(honest.items()):
        forger = _forger(yoo, stream, secret, message)
        wrong = _wrong_first_round(forger, number % 2)
        valid, invalid = [forger.plain], [wrong]
        valid += [forger.compressed] if is_small(yoo) else []
        invalid += [yoo.compress(wrong)] if is_small(yoo) or not number else []
        controls = [forger.case(name, "Control", signature) for signature in valid]
        yield from forgeries.twins_of(controls, partial(twins, yoo))
        for signature in invalid:
            yield forger.case(f"{name}; but round 0 has a wrong j2", "WrongRound", signature)


def _elements(yoo: Yoo, secret: bytes, run: Run) -> dict[str, Pair]:
    key = decode_public(yoo.public_key(secret), yoo.parameters)
    named = {f"the key's x number {k}": x for k, x in enumerate(key)}
    return {**run.commitment._asdict(), "x(psi(S))": run.psi_S, **named}


def _unreduced(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    """Add its modulus to each value. In a toy that value is 0, as a failed decoder leaves it."""
    parameters, N2, N3 = yoo.parameters, 2**yoo.parameters.e2, 3**yoo.parameters.e3
    pairs = [(draw_signer(yoo, stream).secret, 0)]
    if N2 * N3 <= _MAX_SEARCHED_RUNS:
        pairs = [(encode(s, parameters.secret_bytes), r) for s, r in product(range(N3), range(N2))]
    signers = [(secret, yoo.identification.commit(secret, r)) for secret, r in pairs]
    if parameters.e2 % 8:
        forger = Forger(yoo, stream, signers[0])
        run = forger.runs[0]._replace(r=N2)
        yield from _in_both_ways(forger, "r = 0 is written as 2^e2", 0, run)
    values, shown = [_elements(yoo, *signer) for signer in signers], None
    for name, part in product(values[0], (0, 1)):
        best = max(
            range(len(values)), key=lambda k: (not values[k][name][part], not any(values[k][name]))
        )
        A = plus_p(values[best][name], parameters.p, part)
        if not A:
            continue
        forger = Forger(yoo, stream, signers[best])
        run, half = forger.runs[0], ("real", "imaginary")[part]
        comment = f"p is added to the {half} part of {name}"
        if best != shown:
            shown = best
            yield forger.case(
                f"an honest signature, before {name} is changed", "Control", forger.plain
            )
        if name in run.commitment._fields:
            yield from _in_both_ways(forger, comment, part, _committed(run, **{name: A}))
        elif name == "x(psi(S))":
            yield from _in_both_ways(forger, comment, 1, run._replace(psi_S=A))
        else:
            key = [A if each == name else x for each, x in values[best].items() if "key" in each]
            public = encode_elements(key, parameters)
            yield forger.case(
                f"{comment}, and not hashed", "InvalidKey", forger.plain, public=public
            )
            yield forger.rehashed(f"{comment}, and hashed", "InvalidKey", public=public)


def _in_both_ways(forger: Forger, comment: str, challenge: int, run: Run) -> Iterator[Case]:
    """Change the last round with that challenge. The rounds before it have the value unchanged."""
    number = forger.last_with(challenge)
    response = forger.yoo.identification.respond(run, challenge)
    round = forger.rounds[number]._replace(commitment=run.commitment, response=response)
    yield forger.case(f"{comment}, and not hashed", "OutOfRange", forger.with_round(number, round))
    yield forger.case(
        f"{comment}, and hashed", "OutOfRange", forger.with_run(number, run, challenge)
    )


def _state(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    """The first four change the end of each input. Where no file holds it, the message is long."""
    message = MESSAGE if is_small(yoo) else messages.long_message(stream)
    forger, size = _forger(yoo, stream, message=message), 2 * yoo.parameters.field_bytes
    plain, case, public = forger.plain, forger.case, forger.public
    valid = case("the honest signature", "Control", plain)
    other_end, other_start = forgeries.other_messages(valid, "OtherMessage")
    unreduced = public[:-1] + b"\xff"
    ones = plain[: HEADER_BYTES + 1] + b"\xff" * size + plain[HEADER_BYTES + 1 + size :]
    cases = [
        other_end,
        case("the key ends with FF", "InvalidKey", plain, public=unreduced),
        forger.rehashed("the key ends with FF, and is hashed so", "InvalidKey", public=unreduced),
        forger.flipped(plain, 8 * (len(plain) - 1), "the last response"),
        other_start,
        case("the key's first bit", "FlippedBit", plain, public=flipped(public, 0)),
        forger.flipped(plain, 0, "the header"),
        forger.flipped(plain, 8 * (HEADER_BYTES + 1), "the first commitment"),
        case("the first A1 is all ones", "OutOfRange", ones),
        case("one byte fewer", "WrongLength", plain[:-1]),
    ]
    return forgeries.after_valid(valid, cases if _is_quick(yoo) else cases[:4])


def _long_messages(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    forger = _forger(yoo, stream)
    short = forger.case("the honest signature", "Control", forger.plain)
    return forgeries.long_messages(
        short, lambda message: forger.rehashed("", "Control", message=message), stream
    )


def _long_wrong_round(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    forger = _forger(yoo, stream, message=messages.long_message(stream))
    yield forger.case("round 0 has a wrong j2", "WrongRound", _wrong_first_round(forger, 1))


def _long_signature(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    (secret, _, seed), message = draw_signer(yoo, stream), messages.long_message(stream)
    inputs = {"secret": secret, "message": message, "seed": seed}
    flags = [LONG_MESSAGE] + ["Slow"] * (not is_small(yoo))
    yield Case(f"a message of {len(message)} bytes", inputs, flags)


def groups(yoo: Yoo) -> list[Group]:
    """Whole signatures are stored for small sets only."""
    small, is_quick, rounds = is_small(yoo), _is_quick(yoo), partial(_single_rounds, yoo)
    words = Group("check_round", "near misses in each word", partial(rounds, WORD), stored=False)
    lower = [
        Group("check_round", "near misses", partial(rounds, _step(yoo))),
        *([] if is_quick else [words]),
        Group("sign", "a long message", partial(_long_signature, yoo), stored=is_quick),
    ]
    if not leaves_nothing_to_chance(yoo):
        return lower
    whole: dict[str, Callable[[Yoo, Stream], Iterator[Case]]] = {
        "near misses in a round": _rounds,
        "near misses of the digest": _digests,
        "special keys and messages, with one fault": _special_inputs,
        "unreduced values": _unreduced,
        "forgeries directly after their signature": _state,
        "long messages": _long_messages,
    }
    stored = [Group("verify", name, partial(f, yoo), stored=small) for name, f in whole.items()]
    long = partial(_long_wrong_round, yoo)
    unstored = Group("verify", "a long message and a wrong round", long, stored=False)
    return [*lower, *stored, unstored, forgeries.malformed_twins(yoo.parameters, _malformed)]
