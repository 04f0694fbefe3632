"""Faults of SQIsign's verifier (Q), numbered as in its specification's list."""

from contextlib import suppress
from functools import reduce
from hashlib import shake_256
from itertools import product
from operator import xor
from unittest.mock import patch

from isokat.backends.elements import element_field
from isokat.backends.together import alone
from isokat.base.errors import outcome
from isokat.curves import hinted_basis, sqisign
from isokat.curves.theta import chain, step
from isokat.curves.theta.canonical_model import coefficients
from isokat.curves.xline import montgomery_curve, x_point, y_squared
from isokat.deuring.matrices import times
from isokat.families.sqisign.cases.layers import filling_length
from isokat.families.sqisign.operations import OPERATIONS
from isokat.fields.encoding import encode, to_value
from isokat.protocols.sqisign import format
from isokat.protocols.sqisign.backend import ReadableVerifier
from isokat.protocols.sqisign.exposed import commitment_of
from support.faulty import OnOurs, verifiers


class Layer(OnOurs):
    def __init__(self, name):
        super().__init__(name)
        self.field = element_field(self.p, 2, "native")
        self.element = self.field.element
        self.readable = ReadableVerifier(self.parameters, "native")

    def hello(self):
        return {"ops": [op.name for op in OPERATIONS if hasattr(self, op.name)]}

    def six(self, null):
        return [to_value(A) for A in coefficients([*map(self.element, null)])]


class Verifier(Layer):
    """A sound verifier in steps, which a fault overrides."""

    def decode(self, public, signature):
        return format.decode(self.parameters, public, signature)

    def commitments(self, claim):
        A = outcome(commitment_of, self.ours.verifier, claim)
        return [A] if isinstance(A, tuple) else []

    def matches(self, c, digest):
        return c == digest

    def verify(self, public, message, signature):
        claim = self.decode(public, signature)
        digests = (
            format.challenge(self.parameters, public, A, message) for A in self.commitments(claim)
        )
        return any(self.matches(claim.c, digest) for digest in digests)


class Picky(Verifier):
    """Refuses whatever has a curve and a hint that it does not like."""

    def commitments(self, claim):
        A_chl = alone(self.ours.verifier.challenge_curves, (claim.A_pk, claim.hint_pk, claim.c))
        pairs = claim[:2], (claim.A_aux, claim.hint_aux), (A_chl, claim.hint_chl)
        liked = all(self.likes(self.element(A), hint) for A, hint in pairs)
        return super().commitments(claim) if liked else []


class Q1(Layer):
    def square_root(self, a):
        return self.ours.line.square_root(a)


class Q2a(Layer):
    def difference(self, A, x1, x2):
        A, x1, x2 = map(self.element, (A, x1, x2))
        B = (x1 * x2 + 1) * (x1 + x2) + 2 * A * x1 * x2
        radical = hinted_basis.root(4 * y_squared(x1, A) * y_squared(x2, A))
        return to_value((B - radical) / (x1 - x2) ** 2)


class Q2b(Layer):
    def difference(self, A, x1, x2, root=hinted_basis.root):
        with patch.object(hinted_basis, "root", lambda square: -root(square)):
            return self.readable.difference(A, x1, x2)


class Q3(Layer):
    def basis(self, A, n, hint):
        f = self.parameters.f
        return [self.ours.line.ladder(A, 2 ** (f - n), x) for x in self.readable.basis(A, f, hint)]


class Q4(Layer):
    def basis(self, A, n, hint):
        P, Q, D = self.readable.basis(A, n, hint)
        return [P, Q, D] if A == (0, 0) else [P, D, Q]


class Q5a(Layer):
    def canonical_model(self, null):
        return max(self.six(null))


class Q5b(Layer):
    def canonical_model(self, null):
        return min(self.six(null), key=lambda A: A[::-1])


class Q6(Layer):
    def challenge_curve(self, A, hint, c):
        values = {}
        readable = ReadableVerifier(self.parameters, "native", note=values.__setitem__)
        alone(readable.challenge_curves, (A, hint, c))
        return to_value(values["challenge_raw_A"])


class Q7(Verifier):
    def commitments(self, claim):
        m0, m1, m2, m3 = claim.M
        return super().commitments(claim._replace(M=[m0, m2, m1, m3]))


class Q8(Layer):
    def chain(self, A1, A2, T1, T2, e):
        return tuple(self.right("chain", A1=A1, A2=A2, T1=T1, T2=T2, e=e).values())[::-1]


class Q9(Layer):
    def challenge_hash(self, public, A, message):
        data = b"SQI" + public[:-1] + encode(A, self.parameters.field_bytes) + message
        return int.from_bytes(shake_256(data).digest(self.parameters.challenge_bits // 8), "little")


class PatchedChain(Layer):
    def chain(self, A1, A2, T1, T2, e):
        F = self.field.field
        curves = [montgomery_curve(F, self.element(A)) for A in (A1, A2)]
        with self.patched():
            end = chain.split_chain(
                curves, *([x_point(F, self.element(x)) for x in T] for T in (T1, T2)), e
            )
        return to_value(end.first), to_value(end.second)


class Q10(PatchedChain):
    def patched(self, right=chain.next_dual_null):
        return patch.object(chain, "next_dual_null", lambda *K, is_last: right(*K, is_last=False))


class Q11(Verifier):
    def decode(self, public, signature):
        claim = format.unpack(self.parameters, public, signature)
        reduced = {k: tuple(x % self.p for x in getattr(claim, k)) for k in ("A_pk", "A_aux")}
        return super().decode(*format.pack(self.parameters, claim._replace(**reduced)))


class Q12(Verifier):
    def decode(self, public, signature):
        return super().decode(public, signature[: self.parameters.signature_bytes])


class Q13(Verifier):
    def decode(self, public, signature):
        claim = format.unpack(self.parameters, public, signature)
        masked = [m % (4 << self.parameters.response_bits) for m in claim.M]
        return super().decode(*format.pack(self.parameters, claim._replace(M=masked)))


class Q14(Verifier):
    def decode(self, public, signature):
        with patch.object(format, "normalised_matrix", lambda parameters, M: M):
            return super().decode(public, signature)


class Q15(Verifier):
    def commitments(self, claim):
        """This matrix exchanges the factors."""
        swapped = claim._replace(M=times(claim.M, (1, 0, 0, 1 + 2**self.parameters.response_bits)))
        return super().commitments(claim) + super().commitments(swapped)


class Q16(Verifier):
    def commitments(self, claim):
        """The bits above the kernel move the position, so trying them tries the positions."""
        top = 2**self.parameters.response_bits
        for b, c in product((0, top), repeat=2):
            if found := super().commitments(
                claim._replace(M=[m % (4 * top) for m in times(claim.M, (1, b, c, 1))])
            ):
                return found
        return []


class Q17(Verifier):
    def matches(self, c, digest):
        return (c - digest) % 2 ** (self.parameters.challenge_bits - 8) == 0


class Q18(Picky):
    def likes(self, A, hint):
        return not A or hint == hinted_basis.signers_hint(A)


class Q19(Picky):
    def likes(self, A, hint):
        return not A or hint % 2 == A.is_square()


class RefusesIndexZero(Picky):
    def likes(self, A, hint):
        return not A or hint > 1


class SearchesFromOne(Verifier):
    def verify(self, *triple):
        with patch.object(hinted_basis, "FIRST_SEARCHED", 1):
            return super().verify(*triple)

    def basis(self, A, n, hint):
        with patch.object(hinted_basis, "FIRST_SEARCHED", 1):
            return self.readable.basis(A, n, hint)


class EndlessSearch(Verifier):
    def commitments(self, claim):
        """An exception stands for the time-out."""
        if str(outcome(commitment_of, self.ours.verifier, claim)).startswith("R4"):
            raise TimeoutError
        return super().commitments(claim)


class Q22(Picky):
    def likes(self, A, hint):
        return bool(A)


class Q23(Picky):
    def likes(self, A, hint):
        """x = 1 has order 4, so this is the null point of the model."""
        with suppress(ValueError):
            u = self.field.root(self.field.root((A - 2) / (A + 2)))
            return not A or to_value(A) == to_value(sqisign.canonical_coefficient((u, u**0)))
        return False


class RaisesOnSingular(Verifier):
    def decode(self, public, signature):
        claim = format.unpack(self.parameters, public, signature)
        1 / (self.element(claim.A_aux) ** 2 - 4)
        return super().decode(public, signature)


class Q25(Verifier):
    def commitments(self, claim):
        return super().commitments(claim) or [(0, 0)]


class Q26(PatchedChain):
    def patched(self):
        return patch.object(
            chain, "split", lambda D, images: chain.SplitChain(chain.product_coordinates(D), images)
        )


class Q27(Layer):
    def theta_step(self, K1, K2, points):
        with patch.object(step, "is_isotropic", lambda u, Delta: True):
            return OnReference(self.parameters).right("theta_step", K1=K1, K2=K2, points=points)


class OnReference(OnOurs):
    def __init__(self, name):
        super().__init__(name)
        self.ours = type(self.ours)(name, backend="reference")


class Q28(Verifier):
    def verify(self, public, message, signature):
        return super().verify(public, message[:1024], signature)


class Q29(Verifier):
    def verify(self, public, message, signature):
        """A byte more stands for the wrong hash."""
        is_edge = len(message) == filling_length(self.ours) - 1
        return super().verify(public, message + b"\x1f" * is_edge, signature)


class Q30(Verifier):
    def matches(self, *pair):
        return verifiers.until_zero(*(encode(c, self.parameters.challenge_bits // 8) for c in pair))


class Q31(Verifier):
    def matches(self, c, digest):
        return not reduce(xor, encode(c ^ digest, self.parameters.challenge_bits // 8))


class Q32a(Verifier):
    def is_special(self, claim):
        return claim.hint_chl < 2

    def verify(self, public, message, signature):
        if self.is_special(claim := self.decode(public, signature)):
            return bool(self.commitments(claim))
        return super().verify(public, message, signature)


class Q32b(Q32a):
    def is_special(self, claim):
        return claim.A_pk == (0, 0)


class Q33a(Verifier):
    curve = "A_pk"

    def verify(self, public, message, signature):
        claim = format.unpack(self.parameters, public, signature)
        A = tuple(x if x < self.p else 0 for x in getattr(claim, self.curve))
        public, signature = format.pack(self.parameters, claim._replace(**{self.curve: A}))
        return super().verify(public, message, signature)


class Q33b(Q33a):
    curve = "A_aux"


class Q34a(verifiers.ShortLength):
    pass


class Q34b(verifiers.SmallBuffer):
    pass


class Q35a(verifiers.Caching):
    pass


class Q35b(verifiers.Caching):
    def remembered(self, public, message, signature):
        return public, message, signature[:-1]


class Q36(Verifier):
    key = None

    def decode(self, public, signature):
        """Keep the last key's values, and know it again by its real part."""
        start = public[: self.parameters.field_bytes]
        if self.key and self.key.startswith(start) and len(public) == len(self.key):
            public = self.key[:-1] + public[-1:]
        claim, self.key = super().decode(public, signature), public
        return claim
