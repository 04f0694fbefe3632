"""The signature's traces: the walks of a key and of a round, and a verifier's hashes."""

from isokat.families.sidh.trace import walk_trace
from isokat.kat.table import Trace
from isokat.kat.wire import PAIR
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.unruh import positions


def keygen_trace(yoo: Yoo, seed: bytes) -> Trace:
    """Yield the secret and its walk."""
    s, side = yoo.identification.read_secret(yoo.random_secret(seed)), yoo.parameters.side("b")
    yield "secret", hex(s)
    yield from walk_trace(yoo.parameters.p, side, side.basis, [s])


def commit_trace(yoo: Yoo, secret: bytes, r: int) -> Trace:
    """Yield the walk psi, and the image of the secret's kernel."""
    run, side = yoo.identification.commit(secret, r), yoo.parameters.side("a")
    yield from walk_trace(yoo.parameters.p, side, side.basis, [r])
    yield "psi_S", PAIR.write(run.psi_S)


def verify_trace(yoo: Yoo, public: bytes, message: bytes, signature: bytes) -> Trace:
    """Yield each round's challenge and response hash, the digest, and the positions it picks."""
    rounds, _ = yoo.transform.format.decode(yoo.decompress(signature))
    entries = yoo.transform.opened_entries(rounds)
    for number, (round, entry) in enumerate(zip(rounds, entries, strict=True)):
        yield f"round{number}.challenge", round.challenge
        yield f"round{number}.hash", entry.hashes[round.challenge].hex()
    yield "digest", (digest := yoo.transform.digest(public, message, entries)).hex()
    yield "positions", positions(digest, len(rounds))
