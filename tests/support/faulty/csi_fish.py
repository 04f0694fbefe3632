"""Faults of CSI-FiSh (H): what the authors' verifier lets through, and the paper's conventions."""

from contextlib import suppress
from hashlib import shake_256

from isokat.base.byte_strings import cut
from isokat.base.errors import RefusedError
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import Challenge, CsiFishFormat, Tree, expand
from support.faulty import OnOurs, verifiers


def _with_format(name, kind):
    fish = CSIFiSh(name)
    fish._format = kind(fish.parameters, fish.class_number)
    return fish


class H1:
    class Lenient(CsiFishFormat):
        def read_responses(self, data):
            return [int.from_bytes(piece, "big") for piece in cut(data, self.response_bytes)]

    def __init__(self, name):
        self.verify = _with_format(name, self.Lenient).verify


class H2a(OnOurs):
    def verify(self, public, message, signature):
        """Stop reading after the last response."""
        return self.ours.verify(public, message, signature[: 32 + self.parameters.t])


class H2b(OnOurs):
    def verify(self, public, message, signature):
        """Read the nodes from the end, and leave what is before them."""
        end = 3 * self.parameters.t
        forms = signature, signature[:end] + signature[end + 16 :]
        return any(self.ours.verify(public, message, form) for form in forms)


class H3:
    class Reducing(CsiFishFormat):
        def read_curves(self, data):
            return [A % self.parameters.p for A in super().read_curves(data)]

    def __init__(self, name):
        self.verify = _with_format(name, self.Reducing).verify


class H4:
    def __init__(self, name):
        fish = CSIFiSh(name)
        fish._read_key = fish._format.read_curves
        self.verify = fish.verify


class H5(OnOurs):
    def verify(self, public, message, signature):
        """Keep the first round of each curve, and compare no other with it."""
        seen, t = {}, self.parameters.t
        try:
            self.ours.require_valid(public, message, signature, note=seen.__setitem__)
        except RefusedError as error:
            if "earlier round" not in str(error):
                return False
        tree = Tree(self.parameters.d, public[16:])
        rounds = list(zip(seen["challenges"], seen["curves"], strict=True))
        leaves = {i: tree.leaf(i, A.to_bytes(2, "little")) for (i, _), A in reversed(rounds)}
        return tree.root(leaves, cut(signature[3 * t :], 16)) == public[:16]


class _Signing:
    def __init__(self, name):
        self.sign = _with_format(name, self.Changed).sign


class H6(_Signing):
    class Changed(CsiFishFormat):
        def digest(self, message, commitments):
            parts = message, self.write_curves(commitments)
            return shake_256(b"".join(shake_256(part).digest(32) for part in parts)).digest(32)


class H7(_Signing):
    class Changed(CsiFishFormat):
        def challenges(self, digest):
            """Challenge 0 is the start curve, so there are 2S - 1."""
            S = self.parameters.curves
            values = (i + S * (sign < 0) for i, sign in super().challenges(digest))
            centred = (value % (2 * S - 1) - (S - 1) for value in values)
            return [Challenge(max(abs(c) - 1, 0), (c > 0) - (c < 0)) for c in centred]


class H8(_Signing):
    class Changed(CsiFishFormat):
        def write_responses(self, responses):
            return super().write_responses(-r % self.h for r in responses)


class H9(_Signing):
    class Changed(CsiFishFormat):
        def digest(self, message, commitments):
            return expand(self.write_curves(commitments) + message, 32)


class H10:
    def __init__(self, name):
        pass

    def node(self, position, key, content):
        return expand(content + (position + 1).to_bytes(2, "little") + key, 16)


class H11(OnOurs):
    def class_action(self, A, n):
        return self.ours.actions([(A, -n)])[0]


class H12(OnOurs):
    def verify(self, public, message, signature):
        return self.ours.verify(public, message.partition(b"\0")[0], signature)


class H13(OnOurs):
    def sign(self, secret, message, seed):
        return self.ours.sign(secret, message[:1024], seed)


class H14(OnOurs):
    def forgives(self, message, given, found):
        return given[0] == found[0]

    def verify(self, public, message, signature):
        name, given = (
            ("root", public[:16]) if self.parameters.is_merkle else ("digest", signature[:32])
        )
        seen = {}
        with suppress(RefusedError):
            self.ours.require_valid(public, message, signature, note=seen.__setitem__)
        return name in seen and (given == seen[name] or self.forgives(message, given, seen[name]))


class H15(H14):
    def forgives(self, message, given, found):
        return given[:4] + given[8:] == found[:4] + found[8:]


class H16(H14):
    def forgives(self, message, given, found):
        return not message


class H17:
    class Careless(CsiFishFormat):
        def read_responses(self, data):
            values = (int.from_bytes(piece, "big") for piece in cut(data, self.response_bytes))
            return [r - self.h if self.h <= r < 2 * self.h else 0 for r in values]

    def __init__(self, name):
        self.verify = _with_format(name, self.Careless).verify


class H18a(verifiers.ShortLength):
    pass


class H18b(verifiers.ShortLengthSigner):
    pass


class H19a(verifiers.Caching):
    pass


class H19b(verifiers.Caching):
    def remembered(self, public, message, signature):
        return public[:16], message, signature
