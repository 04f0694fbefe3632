"""The signature's keys and messages with a zero byte at either end."""

from collections.abc import Iterator
from functools import lru_cache, partial

from isokat.base.randomness import Stream
from isokat.families.yoo.cases.samples import MESSAGE, is_small
from isokat.families.yoo.operations import compression_of
from isokat.kat.table import Case, Group, Values
from isokat.kat.zero_bytes import FLAG, has_zero_byte_cases, with_zero_bytes, zero_byte_groups
from isokat.protocols.yoo import Yoo

PADDED = b"\0" + MESSAGE + b"\0"


def groups(yoo: Yoo) -> list[Group]:
    """Return the groups. Whole signatures are too long to store as inputs."""
    if not has_zero_byte_cases(yoo.parameters):
        return []
    comment, ops = "keys with zero bytes", "keygen compress_key decompress_key commit check_round"
    return [
        *zero_byte_groups(yoo, ops, comment, _lower),
        Group("sign", comment, partial(_signature, yoo)),
        Group("verify", comment, partial(_verifications, yoo), stored=is_small(yoo)),
    ]


@lru_cache(maxsize=4)
def _signers(yoo: Yoo) -> list[tuple[str, Values]]:
    def candidate(stream: Stream) -> tuple[dict[str, bytes], Values]:
        secret, public = yoo.keygen(seed := stream.take(32))
        keys = {"secret": secret, "public": public}
        keys["compressed"] = compression_of(yoo).compress("b", public)
        return keys, {"seed": seed, **keys}

    return with_zero_bytes(yoo.parameters, "keys", candidate)


def _lower(yoo: Yoo, op: str, stream: Stream) -> Iterator[Case]:
    for comment, keys in _signers(yoo):
        r = 256 * stream.below(2 ** max(0, yoo.parameters.e2 - 16))
        round = yoo.identification.commit(keys["secret"], r).commitment._asdict()
        round |= {"challenge": 0, "response": yoo.transform.format.encode_response(r)}
        inputs = {
            "keygen": {"seed": keys["seed"]},
            "compress_key": {"side": "b", "public": keys["public"]},
            "decompress_key": {"side": "b", "compressed": keys["compressed"]},
            "commit": {"secret": keys["secret"], "r": r},
            "check_round": {"public": keys["public"], **round},
        }
        yield Case(comment, inputs[op], [FLAG])


def _signature(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    secret = (b"\0" + stream.take(yoo.parameters.secret_bytes))[:-2] + b"\0"
    inputs = {"secret": secret, "message": PADDED, "seed": PADDED}
    yield Case(
        "every input begins and ends with 00", inputs, [FLAG] + ["Slow"] * (not is_small(yoo))
    )


def public_zero_secrets(yoo: Yoo) -> list[tuple[str, bytes]]:
    """Return a comment and the secret of each public key that has a zero byte at an end."""
    signers = _signers(yoo) if has_zero_byte_cases(yoo.parameters) else []
    return [(comment, keys["secret"]) for comment, keys in signers if "public" in comment]


def _verifications(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    for comment, secret in public_zero_secrets(yoo):
        signature = yoo.sign(secret, PADDED, stream.take(32))
        inputs = {"public": yoo.public_key(secret), "message": PADDED, "signature": signature}
        yield Case(comment, inputs, [FLAG])
