"""The rows of `make bench`: what we and a peer each compute, and on which inputs."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from importlib.resources import files
from typing import Any, NamedTuple
from unittest.mock import patch

from isokat.base.randomness import Stream
from isokat.native import core
from isokat.protocols import CSIDH, DCTIDH, SIDH, SIKE, CSIFiSh, SQIsign, XLineDH, Yoo
from isokat.protocols.sqisign.format import decode


class Trial(NamedTuple):
    """One round: our call, the peer's inputs, and how our result looks as the peer's outputs.

    Where the peer is "isokat", `baseline` is the other call of ours.
    """

    ours: Callable[[], Any]
    inputs: Sequence[bytes]
    as_outputs: Callable[[Any], list[bytes]] | None
    baseline: Callable[[], Any] | None = None


class Work(NamedTuple):
    """`trial(stream, keys)` prepares a round of `size` items; `keys` draws highctidh's keys."""

    title: str
    peer: str
    request: str
    target: float
    size: int
    trial: Callable[[Stream, Callable[[int], list[bytes]]], Trial]
    p: int
    needs_ifma: bool = False
    ifma_target: float | None = None
    kernel: str | None = None


def _scaled(p: int, curves: Sequence[Any]) -> list[bytes]:
    length = 8 * ((p.bit_length() + 63) // 64)
    return [((int(A) << 8 * length) % p).to_bytes(length, "little") for A in curves]


def _each(function: Callable[[Any], Any], items: Sequence[Any]) -> Callable[[], list[Any]]:
    return lambda: [function(item) for item in items]


def _csidh_keys(csidh: CSIDH, size: int, batch: bool, stream: Stream, _: Any) -> Trial:
    keys = [csidh.random_secret(stream.take(16)) for _ in range(size)]
    nibbles = [bytes.fromhex("".join(f"{e & 15:x}" for e in key)) for key in keys]
    ours = partial(csidh.public_keys, keys) if batch else _each(csidh.public_key, keys)
    return Trial(ours, nibbles, partial(_scaled, csidh.parameters.p))


def _validation(csidh: CSIDH, size: int, stream: Stream, _: Any) -> Trial:
    curves = csidh.public_keys(csidh.random_secret(stream.take(16)) for _ in range(size))
    inputs = _scaled(csidh.parameters.p, curves)
    return Trial(_each(csidh.validate, curves), inputs, lambda valid: [bytes([v]) for v in valid])


def _large_action(csidh: CSIDH, size: int, _: Stream, keys: Callable[[int], list[bytes]]) -> Trial:
    inputs = keys(size)
    exponents = [memoryview(key).cast("b").tolist() for key in inputs]
    return Trial(_each(csidh.public_key, exponents), inputs, partial(_scaled, csidh.parameters.p))


def _ctidh_action(ctidh: CSIDH, size: int, stream: Stream, _: Any) -> Trial:
    keys = [ctidh.random_secret(stream.take(16)) for _ in range(size)]
    inputs = [bytes(e % 256 for e in key) for key in keys]
    return Trial(_each(ctidh.public_key, keys), inputs, partial(_scaled, ctidh.parameters.p))


def _dctidh_secret(dctidh: DCTIDH, stream: Stream, keys: Callable[[int], list[bytes]]) -> Trial:
    secret, other = (dctidh.random_secret(stream.take(16)) for _ in range(2))
    return Trial(partial(dctidh.shared_secret, secret, dctidh.public_key(other)), keys(1), None)


def _constant_time_keys(csidh: CSIDH, size: int, batch: bool, stream: Stream, _: Any) -> Trial:
    """The peer takes as many actions, on keys of its own range."""
    inputs = _csidh_keys(CSIDH("csidh-512"), size, False, stream, None).inputs
    keys = [csidh.random_secret(stream.take(16)) for _ in range(size)]
    ours = partial(csidh.public_keys, keys) if batch else _each(csidh.public_key, keys)
    return Trial(ours, inputs, None)


def _fish_signing(fish: CSIFiSh, stream: Stream, _: Any) -> Trial:
    inputs = _csidh_keys(CSIDH("csidh-512"), 13, False, stream, None).inputs
    secret = stream.take(16)
    return Trial(partial(fish.sign, secret, b"message", stream.take(8).hex()), inputs, None)


def _kem_operation(sike: SIKE, name: str, size: int, batch: bool, stream: Stream, _: Any) -> Trial:
    """The peer makes as many public keys."""
    seeds = [stream.take(48) for _ in range(size)]
    keys = sike.keygens(seeds)
    sent = [(pk, stream.take(sike.parameters.message_bytes)) for pk, _ in keys]
    received = [(sk, ct) for (_, sk), (ct, _) in zip(keys, sike.encapsulations(sent), strict=True)]
    operations: dict[str, tuple[Any, Any, Any]] = {
        "keygen": (sike.keygen, sike.keygens, seeds),
        "encapsulate": (lambda pair: sike.encapsulate(*pair), sike.encapsulations, sent),
        "decapsulate": (lambda pair: sike.decapsulate(*pair), sike.decapsulations, received),
    }
    one, many, items = operations[name]
    inputs = [stream.below(2**217).to_bytes(28, "little") for _ in range(size)]
    return Trial(partial(many, items) if batch else _each(one, items), inputs, None)


def _kem_exchanges(compressed: SIKE, plain: SIKE, size: int, stream: Stream, _: Any) -> Trial:
    def exchange(sike: SIKE, seed: bytes) -> bytes:
        pk, sk = sike.keygen(seed)
        return sike.decapsulate(sk, sike.encapsulate(pk).ct)

    seeds = [stream.take(48) for _ in range(size)]
    ours, baseline = (_each(partial(exchange, sike), seeds) for sike in (compressed, plain))
    return Trial(ours, [], None, baseline)


def _sqisign_verifying(sqisign: SQIsign, size: int, batch: bool, stream: Stream, _: Any) -> Trial:
    """Draw from the valid stored signatures. Those of a batch differ in c, and so share no work."""
    path = files("isokat.vectors") / f"{sqisign.parameters.name}.json"
    groups = json.loads(path.read_text())["testGroups"]
    cases = [case for group in groups if group["op"] == "verify" for case in group["tests"]]
    valid = [case["input"] for case in cases if case.get("output") == {"valid": True}]
    names = "public", "message", "signature"
    stored = [[bytes.fromhex(given[name]) for name in names] for given in valid]
    by_c = {decode(sqisign.parameters, triple[0], triple[2]).c: triple for triple in stored}
    pool, first = [*by_c.values()], stream.below(len(by_c))
    triples = [pool[(first + k) % len(pool)] for k in range(size)]
    one_by_one = _each(lambda triple: sqisign.verify(*triple), triples)

    def in_batches() -> list[bool]:
        return [x for k in range(0, size, 8) for x in sqisign.verify_many(triples[k : k + 8])]

    return Trial(
        in_batches if batch else one_by_one,
        [data for triple in triples for data in triple],
        lambda verdicts: [bytes([verdict]) for verdict in verdicts],
    )


def _sqisign_keys(sqisign: SQIsign, size: int, stream: Stream, _: Any) -> Trial:
    roots = [stream.take(48) for _ in range(size)]
    return Trial(_each(sqisign.keygen, roots), roots, lambda keys: [secret for secret, _ in keys])


def _sqisign_signing(sqisign: SQIsign, size: int, stream: Stream, _: Any) -> Trial:
    secret, _ = sqisign.keygen(stream.take(48))
    pairs = [(stream.take(32), stream.take(48)) for _ in range(size)]
    ours = _each(lambda pair: sqisign.sign(secret, *pair), pairs)
    return Trial(ours, [secret, *(data for pair in pairs for data in pair)], list)


def kernel_forced(kernel: str | None) -> AbstractContextManager[Any]:
    """Give that kernel, if any, to the fields that are made inside."""
    return patch.dict(os.environ, {"ISOKAT_KERNEL": kernel} if kernel else {})


def _kernel_gain(slow: SIDH, sidh: SIDH, size: int, stream: Stream, _: Any) -> Trial:
    secrets = [stream.below(2**217) for _ in range(size)]
    ours, baseline = (_each(partial(each.public_key, "b"), secrets) for each in (slow, sidh))
    return Trial(ours, [], None, baseline)


def _sidh_keys(sidh: SIDH, size: int, batch: bool, stream: Stream, _: Any) -> Trial:
    secrets = [[stream.below(2**217)] for _ in range(size)]
    one_by_one = _each(partial(sidh.public_key, "b"), secrets)
    ours = partial(sidh.public_keys, "b", secrets) if batch else one_by_one
    return Trial(ours, [n.to_bytes(28, "little") for [n] in secrets], list)


def _signing(yoo: Yoo, stream: Stream, _: Any) -> Trial:
    secret = yoo.random_secret(stream.take(16))
    inputs = [stream.below(2**378).to_bytes(48, "little") for _ in range(250)]
    return Trial(partial(yoo.sign, secret, b"message", stream.take(16)), inputs, None)


def _exchange(dh: XLineDH, size: int, stream: Stream, _: Any) -> Trial:
    secrets = [dh.random_secret(stream.take(16)) for _ in range(size)]
    pairs = list(zip(secrets, dh.public_keys(reversed(secrets)), strict=True))
    return Trial(
        lambda: [dh.shared_secret(secret, public) for secret, public in pairs],
        [stream.take(32) for _ in range(size)],
        None,
    )


def works() -> list[Work]:
    """Return the rows."""
    csidh, large, sidh = CSIDH("csidh-512"), CSIDH("ctidh-2048"), SIDH("sidh-p434")
    yoo, dh = Yoo("yoo-p751"), XLineDH("chs-127", algorithm="djb")
    ctidh, dctidh = CSIDH("ctidh-512", algorithm="ctidh"), DCTIDH("dctidh-2048-205")
    fish, kems = CSIFiSh("csi-fish-simple-256"), (SIKE("sike-p434-compressed"), SIKE("sike-p434"))
    levels = {"I": SQIsign("sqisign-1"), "III": SQIsign("sqisign-3"), "V": SQIsign("sqisign-5")}
    with kernel_forced("portable"):
        portable = SIDH("sidh-p434")
    with kernel_forced("mulx" if "mulx" in core.available_kernels() else None):
        mulx = SIDH("sidh-p434")
    return [
        Work("CSIDH-512 action, one key", "CIRCL", "csidh-512", 0.5, 8,
             partial(_csidh_keys, csidh, 8, False), csidh.parameters.p),
        Work("CSIDH-512 action, `public_keys` of 64", "CIRCL", "csidh-512", 0.2, 64,
             partial(_csidh_keys, csidh, 64, True), csidh.parameters.p, needs_ifma=True),
        Work("CSIDH-512 validation", "highctidh", "validate", 1.0, 32,
             partial(_validation, csidh, 32), csidh.parameters.p),
        Work("2,048-bit action, on highctidh's keys", "highctidh", "action", 0.5, 4,
             partial(_large_action, large, 4), large.parameters.p),
        Work("CTIDH-512 action, by its algorithm", "highctidh", "small_action", 1.1, 4,
             partial(_ctidh_action, ctidh, 4), ctidh.parameters.p, ifma_target=0.5),
        Work("dCTIDH-2048 shared secret, against a validated action", "highctidh", "exchange", 1.15,
             1, partial(_dctidh_secret, dctidh), dctidh.parameters.p, ifma_target=0.5),
        *(Work(f"`{name}`, {'per key in a batch of 64' if size == 64 else 'one key'}, against an "
               "action", "CIRCL", "csidh-512", target, size,
               partial(_constant_time_keys, CSIDH("csidh-512", algorithm=name), size, size == 64),
               csidh.parameters.p, needs_ifma=True)
          for name, size, target in (
              ("onuki", 4, 1.0), ("dummy-free", 4, 2.0), ("onuki", 64, 0.5), ("mcr", 64, 0.75))),
        Work("CSI-FiSh signing, 256 curves, against 13 actions", "CIRCL", "csidh-512", 0.5, 1,
             partial(_fish_signing, fish), csidh.parameters.p, ifma_target=0.25),
        *(Work(f"SIKE p434 {name}{', in batches of 64' * batch}, against a p434 key", "CIRCL",
               "sidh-p434", target, 64, partial(_kem_operation, kems[1], name, 64, batch),
               sidh.parameters.p, needs_ifma=True)
          for batch, targets in ((False, (0.29, 0.55, 0.49)), (True, (0.13, 0.27, 0.24)))
          for name, target in zip(("keygen", "encapsulate", "decapsulate"), targets, strict=True)),
        Work("Compressed SIKE p434 exchange, against a plain one", "isokat", "", 2.2, 8,
             partial(_kem_exchanges, *kems, 8), sidh.parameters.p),
        Work("SIDH p434 public key, side b", "CIRCL", "sidh-p434", 1.0, 32,
             partial(_sidh_keys, sidh, 32, False), sidh.parameters.p, ifma_target=0.45),
        Work("SIDH p434 public key, side b, a batch of 256", "CIRCL", "sidh-p434", 0.3, 256,
             partial(_sidh_keys, sidh, 256, True), sidh.parameters.p, needs_ifma=True),
        Work("SIDH p434 on the portable kernel, against MULX", "isokat", "", 2.0, 32,
             partial(_kernel_gain, portable, mulx, 32), sidh.parameters.p, kernel="portable"),
        *(Work(f"SQIsign verification, level {level}{', in batches' * batch}", "sqisign-verify",
               each.parameters.name, target, size, partial(_sqisign_verifying, each, size, batch),
               each.parameters.p, needs_ifma=batch)
          for batch, size, target in ((False, 8, 1.0), (True, 32, 0.35))
          for level, each in levels.items()),
        *(Work(f"SQIsign {title}, level {level}", "sqisign-rs", f"{each.parameters.name} {op}", 1.0,
               8, partial(trial, each, 8), each.parameters.p)
          for title, op, trial in (("key generation", "keygen", _sqisign_keys),
                                   ("signing", "sign", _sqisign_signing))
          for level, each in levels.items()),
        Work("`yoo-p751` signing, against 250 p751 keys", "CIRCL", "sidh-p751", 1.0, 1,
             partial(_signing, yoo), yoo.parameters.p, needs_ifma=True),
        Work("`chs-127` shared secret, DJB chain", "X25519", "exchange", 1.0, 1000,
             partial(_exchange, dh, 1000), dh.parameters.p),
    ]  # fmt: skip
