"""Faults of the signature's verifier (G)."""

from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import HEADER_BYTES
from support.faulty import OnOurs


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
