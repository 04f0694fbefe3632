"""SQIsign's keys have one format. Those of earlier versions are named by their sizes."""

from isokat.base.errors import InputError, InvalidKeyError
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.typed import TypedKey
from isokat.protocols.sqisign import SQIsign
from isokat.protocols.sqisign.format import secret_bytes, version_remark
from isokat.protocols.sqisign.old_secrets import is_old


def search(sqisign: SQIsign, secret: TypedKey, public: TypedKey) -> Findings:
    """Sign with the secret, since the copy of the public key that it holds proves nothing."""
    if not (isinstance(secret, bytes) and isinstance(public, bytes)):
        raise InputError("SQIsign's keys are bytes, not lists of numbers")
    sizes = {"secret": len(secret), "public": len(public)}
    usual = secret_bytes(sqisign.parameters), sqisign.parameters.public_bytes
    for (name, size), length in zip(sizes.items(), usual, strict=True):
        if size != length and not (name == "secret" and is_old(secret)):
            remark = version_remark(**sizes) or version_remark(**{name: size})
            raise InputError(f"the {name} key has {size} bytes, not {length}{remark}")
    try:
        signature = sqisign.sign(secret, b"", seed="identify")
    except InvalidKeyError as error:
        return Findings([], [f"The secret does not sign ({error})."])
    if not sqisign.verify(public, b"", signature):
        return Findings([], ["The secret is sound, and belongs to another public key."])
    if is_old(secret):
        return Findings([Match([], "a seed, as isokat 0.1.0 wrote it", "SQIsign 3.0")])
    return Findings([Match([], "SQIsign 3.0", "SQIsign 3.0")])
