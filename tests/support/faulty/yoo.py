"""Faults of the signature's verifier (G)."""

from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import HEADER_BYTES
from isokat.protocols.yoo.unruh import positions
from support.faulty import OnOurs, verifiers


class G1(OnOurs):
    def verify(self, public, message, signature):
        """Skip the magic and the version."""
        return self.ours.verify(public, message, b"YOO\x01"[: len(signature)] + signature[4:])


class G2(OnOurs):
    def verify(self, public, message, signature):
        """Stop reading after the last round."""
        ends = len(signature), max(HEADER_BYTES, len(signature) - 1)
        return any(self.ours.verify(public, message, signature[:end]) for end in ends)


class G3(OnOurs):
    def positions(self, digest):
        return self.right("positions", digest=digest[:-1] + bytes(len(digest[-1:])))


class _Unbound(Yoo):
    def _require_challenge(self, public, message, rounds):
        pass


class _StopsEarly(Yoo):
    def _require_rounds(self, public, rounds, batch):
        super()._require_rounds(public, rounds[:-1], batch)


class G4a:
    def __init__(self, name):
        self.verify = _Unbound(name).verify


class G4b:
    def __init__(self, name):
        self.verify = _StopsEarly(name).verify


class G5(OnOurs):
    def check_round(self, public, A1, j2, challenge, response):
        if challenge == 0:
            r = int.from_bytes(response, "little") % 2**self.parameters.e2
            response = r.to_bytes(len(response), "little")
        commitment = {"A1": A1, "j2": j2, "challenge": challenge}
        return self.right("check_round", public=public, response=response, **commitment)


class G6(OnOurs):
    def hello(self):
        return {"ops": ["check_round"]}

    def check_round(self, public, A1, j2, challenge, response):
        """Compare only the real part of j2."""
        given = {"public": public, "A1": A1, "challenge": challenge, "response": response}
        others = (
            (j2[0], j2[1] ^ bit) for bit in (0, *(1 << k for k in range(self.p.bit_length())))
        )
        return any(self.right("check_round", j2=j, **given)["valid"] for j in others)


class _SkipsAByte(Yoo):
    def _require_challenge(self, public, message, rounds):
        J = self.transform.digest(public, message, self.transform.opened_entries(rounds))
        bits = enumerate(zip(rounds, positions(J, len(rounds)), strict=True))
        if any(each.order ^ each.challenge != bit for i, (each, bit) in bits if i // 8 != 3):
            raise ValueError("another digest")


class G7:
    def __init__(self, name):
        self.verify = _SkipsAByte(name).verify


class G8(verifiers.ShortLengthSigner):
    def hello(self):
        return {"ops": ["sign"]}


class G9(verifiers.Caching):
    def remembered(self, public, message, signature):
        return message, signature
