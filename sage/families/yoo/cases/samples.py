"""What several groups of cases share: a signer, and a round that is wrong in one way."""

from collections.abc import Iterator
from typing import NamedTuple

from isokat.backends.line import quadratic_line
from isokat.backends.sidh import Isogenies, Walk
from isokat.base.randomness import Stream
from isokat.families.yoo.operations import MAX_STORED_BYTES
from isokat.fields.encoding import Pair, byte_length
from isokat.kat.table import Case
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.identification import Commitment, Run

MESSAGE = b"isokat"


class SignerKeys(NamedTuple):
    """A key pair, and a seed to sign with."""

    secret: bytes
    public: bytes
    seed: bytes


class WrongRun(NamedTuple):
    """A run that fails the named challenge."""

    comment: str
    flag: str
    challenge: int
    run: Run


def draw_signer(yoo: Yoo, stream: Stream) -> SignerKeys:
    """Return a random signer."""
    return SignerKeys(*yoo.keygen(stream.take(32)), stream.take(32))


def is_small(yoo: Yoo) -> bool:
    """Tell whether whole signatures are stored."""
    return yoo.transform.format.signature_bytes(yoo.parameters.rounds) <= MAX_STORED_BYTES


def plus_p(value: Pair, p: int, part: int = 0) -> Pair | None:
    """Return the element with p added to its real or imaginary part, if its bytes have room."""
    larger = value[0] + p * (part == 0), value[1] + p * (part == 1)
    return larger if byte_length(larger[part]) <= byte_length(p) else None


def round_case(yoo: Yoo, public: bytes, comment: str, flag: str, challenge: int, run: Run) -> Case:
    """Return a case of `check_round`, which is invalid unless it is a control."""
    response = yoo.transform.format.encode_response(yoo.identification.respond(run, challenge))
    inputs = {"public": public, **run.commitment._asdict(), "challenge": challenge}
    return Case(comment, inputs | {"response": response}, [flag], valid=flag == "Control")


def wrong_runs(yoo: Yoo, run: Run) -> Iterator[WrongRun]:
    """Spoil an honest run in each way that a round's test must notice."""
    p, e2, e3 = yoo.parameters.p, yoo.parameters.e2, yoo.parameters.e3
    (A1, j2), r, psi_S = run
    line = quadratic_line(p, yoo.backend)

    def committed(A: Pair, j: Pair) -> Run:
        return run._replace(commitment=Commitment(A, j))

    other_j2 = committed(A1, line.add(j2, (1, 0)))
    yield WrongRun("j2 is wrong, under challenge 0", "WrongRound", 0, other_j2)
    yield WrongRun("j2 is wrong, under challenge 1", "WrongRound", 1, other_j2)
    if any(A1):
        negated = committed(line.subtract((0, 0), A1), j2)
        yield WrongRun("A1 is negated, which keeps its j-invariant", "WrongRound", 0, negated)
    yield WrongRun("E1 is singular", "WrongRound", 1, committed((2, 0), j2))
    if e2 % 8:
        yield WrongRun("r + 2^e2", "OutOfRange", 0, run._replace(r=r + 2**e2))
    if unreduced := plus_p(psi_S, p):
        yield WrongRun("x(psi(S)) + p", "OutOfRange", 1, run._replace(psi_S=unreduced))
    yield WrongRun("the kernel point is (0, 0)", "WrongOrder", 1, run._replace(psi_S=(0, 0)))
    tripled = line.ladder(A1, 3, psi_S) or (0, 0)
    yield WrongRun("[3]psi(S)", "WrongOrder", 1, run._replace(psi_S=tripled))
    for image in filter(None, Isogenies(p, yoo.backend).walks([Walk(A1, tripled)], 3, e3 - 1)):
        short = committed(A1, image.j)._replace(psi_S=tripled)
        yield WrongRun("[3]psi(S), with j2 of its quotient", "WrongOrder", 1, short)
    shifted = run._replace(psi_S=line.invert(psi_S))
    yield WrongRun("psi(S) + (0, 0), of order 2 * 3^e3", "WrongOrder", 1, shifted)
