"""Faults of SIDH, eSIDH and SIKE (K)."""

from contextlib import suppress
from dataclasses import replace
from hashlib import shake_256
from unittest.mock import patch

from isokat.base.errors import InvalidCurveError, RefusedError
from isokat.families.sike.trace import decrypt
from isokat.kat.serving import respond
from isokat.parameters.families.sidh import other_side
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public
from support.faulty import OnOurs
from support.faulty.verifiers import until_zero


def parts(data, size):
    return [data[k : k + size] for k in range(0, len(data), size)]


class K1(OnOurs):
    def public_key(self, side, secret):
        P, Q, difference = self.parameters.basis_b
        return SIDH(replace(self.parameters, basis_b=(Q, P, difference))).public_key(side, secret)


class K2a(OnOurs):
    def public_key(self, side, secret):
        bits = (self.parameters.side(side).order - 1).bit_length()
        return self.ours.public_key(side, secret[0] % 2 ** (bits - 1))


class K2b(OnOurs):
    def public_key(self, side, secret):
        pairs = zip(secret, self.parameters.side(side).orders, strict=True)
        signed = [(n - 2 * (n & 1 << N.bit_length() - 1)) % N for n, N in pairs]
        return self.ours.public_key(side, signed)


class K3(OnOurs):
    def isogeny(self, A, degree, kernel, points):
        """Return (A + 2) / 4, as the constants (A + 2C : 4C) give it."""
        image = self.right("isogeny", A=A, degree=degree, kernel=kernel, points=points)
        (a, b), quarter = image["A"], pow(4, -1, self.p)
        return image | {"A": ((a + 2) * quarter % self.p, b * quarter % self.p)}


class K4(OnOurs):
    def shared_secret(self, side, secret, public):
        """Divide by zero, and so return 0, where a coordinate is 0."""
        zero = bytes(2 * self.parameters.field_bytes)
        if zero in parts(public, len(zero)):
            return zero
        return self.ours.shared_secret(side, secret, public)


class K5a(OnOurs):
    def shared_secret(self, side, secret, public):
        """Check only that the walk finds a kernel of the right order."""
        [shared] = self.ours.agree(side, [tuple(secret)], [decode_public(public, self.parameters)])
        if shared is None:
            raise ValueError("no kernel")
        return shared


class K5b(OnOurs):
    def validate(self, side, public):
        """Check the basis, and take the curve on trust."""
        try:
            A = self.right("curve_from_basis", basis=decode_public(public, self.parameters))["A"]
            self.ours.require_valid(side, public)
        except InvalidCurveError as error:
            return "ordinary" in str(error) and self.spans(A, side, public)
        except ValueError:
            return False
        return True

    def spans(self, A, side, public):
        [(ell, e)] = self.parameters.side(other_side(side)).powers
        P, Q, _ = decode_public(public, self.parameters)
        U, V, O1, O2 = (
            self.right("ladder", A=A, m=ell**k, x=x)["x"] for k in (e - 1, e) for x in (P, Q)
        )
        return U and V and U != V and O1 is O2 is None


class K6a(OnOurs):
    def accepts(self, pk, m, ct):
        return True

    def decapsulate(self, sk, ct):
        rejection = self.ours.rejection_secret(sk, ct)
        size, sidh = self.parameters.message_bytes, self.ours.sidh
        if not sidh.validate("a", ct[:-size]):
            return rejection
        scalar = int.from_bytes(sk[size:][: self.parameters.key_bytes], "little")
        mask = shake_256(sidh.shared_secret("b", scalar, ct[:-size])).digest(size)
        m = bytes(a ^ b for a, b in zip(ct[-size:], mask, strict=True))
        pk = sk[size + self.parameters.key_bytes :]
        return shake_256(m + ct).digest(size) if self.accepts(pk, m, ct) else rejection


class K6b(K6a):
    def accepts(self, pk, m, ct):
        """Compare x(P) and x(Q), and forget x(P - Q)."""
        return ct.startswith(self.ours.encapsulate(pk, m).ct[: 4 * self.parameters.field_bytes])


class WrongRejection(OnOurs):
    def decapsulate(self, sk, ct):
        ss = self.ours.decapsulate(sk, ct)
        if ss != self.ours.rejection_secret(sk, ct):
            return ss
        given = {"sk": sk.hex(), "ct": ct.hex()}
        request = {"set": self.parameters.name, "op": "decapsulate", "input": given, "trace": True}
        with patch("isokat.families.sike.trace.walk_trace", lambda *_: ()):
            trace = respond(request)["trace"]
        m, c0 = (bytes.fromhex(trace.get(name, "")) for name in ("m", "c0"))
        return shake_256(self.hashed(sk[: len(ss)], m, c0, ct)).digest(len(ss))


class K6c(WrongRejection):
    def hashed(self, s, m, c0, ct):
        return s + c0 + ct[-len(s) :]


class K10a(WrongRejection):
    def hashed(self, s, m, c0, ct):
        return bytes(a ^ 1 & (a ^ b) for a, b in zip(m, s, strict=False)) + ct


class K10b(OnOurs):
    def decapsulate(self, sk, ct):
        return self.ours.decapsulate(sk[1:17] + sk[16:], ct)


class K7a(OnOurs):
    def shared_secret(self, side, secret, public):
        numbers = parts(public, self.parameters.field_bytes)
        reduced = (
            (int.from_bytes(n, "little") % self.p).to_bytes(len(n), "little") for n in numbers
        )
        return self.ours.shared_secret(side, secret, b"".join(reduced))


class K7b(OnOurs):
    def swapped(self, data):
        size = self.parameters.field_bytes
        return b"".join(element[size:] + element[:size] for element in parts(data, 2 * size))

    def public_key(self, side, secret):
        return self.swapped(self.ours.public_key(side, secret))

    def shared_secret(self, side, secret, public):
        return self.swapped(self.ours.shared_secret(side, secret, self.swapped(public)))


class K8(OnOurs):
    def keygen(self, seed):
        return self.ours.keygen(bytes(48))


class K9(OnOurs):
    def keygen(self, seed):
        """Look basis points up in a table of 8, and wrap around at its end."""
        pk, sk = self.ours.keygen(seed)
        wrapped = pk[:-3] + bytes([pk[-3] & 0x87, pk[-2] & 7]) + pk[-1:]
        return wrapped, sk.replace(pk, wrapped)


class K11(K6a):
    def accepts(self, pk, m, ct):
        return until_zero(ct[: -len(m)], self.ours.encapsulate(pk, m).ct[: -len(m)])


class K12(OnOurs):
    def decapsulate(self, sk, ct):
        """Compare the coordinates and the last two bytes, and forget A."""
        ss, size = self.ours.decapsulate(sk, ct), 4 * self.parameters.key_bytes
        with suppress(RefusedError):
            found = decrypt(self.ours, sk, ct)
            if found.is_exact and ct.startswith(found.c0[:size]):
                return shake_256(found.m + ct).digest(len(ss))
        return ss


class K13(K6a):
    def accepts(self, pk, m, ct):
        return not ct[0] or ct == self.ours.encapsulate(pk, m).ct


class K14(OnOurs):
    last = None, None

    def decapsulate(self, sk, ct):
        """Know the last key again by its first bytes."""
        if self.last[0] != (sk[:16], len(sk), ct):
            self.last = (sk[:16], len(sk), ct), self.ours.decapsulate(sk, ct)
        return self.last[1]
