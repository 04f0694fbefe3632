"""The break of SIDH: side b's secret from its public key, by Kani's lemma.

If gamma is an endomorphism of E_6 with u^2 3^(b-k) + deg gamma = 2^n, then the secret isogeny, less
its last k steps, lies inside a chain of n (2,2)-isogenies whose kernel the public key gives.

See Castryck and Decru, "An Efficient Key Recovery Attack on SIDH" (IACR ePrint 2022/975), and Maino
et al., "A Direct Key Recovery Attack on SIDH" (IACR ePrint 2023/640).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from isokat import _sage
from isokat.backends.batching import Batch
from isokat.backends.line import quadratic_line
from isokat.backends.sidh import Combination, Isogenies, Walk
from isokat.backends.theta import Product, chains_for
from isokat.backends.torsion_groups import TorsionGroup
from isokat.backends.torsion_loops import TorsionBasis
from isokat.base.errors import InputError, LimitError, RefusedError
from isokat.base.progress import Progress, silent
from isokat.curves.theta import SplitChain
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.encoding import Pair, coordinates
from isokat.fields.plain import PlainField
from isokat.protocols.sidh.compression import require_found
from isokat.protocols.sidh.keys import encode_elements
from isokat.protocols.sidh.scheme import SIDH

MAX_GUESSED_STEPS = 10
_MAX_MULTIPLIER = 64
_MAX_LENGTHS = 16
_MAX_FACTORED_BITS = 200
_TRIAL_DIVISION = 2**20
_CHUNK = 32
_START = (6, 0)


class NormEquation(NamedTuple):
    """2^n = u^2 3^(b-k) + x^2 + 4 y^2."""

    k: int
    n: int
    u: int
    x: int
    y: int


def _difficulty(c: int) -> int | None:
    """Return the bits of c that are left to factor, or None if c is plainly no sum of squares."""
    primes, powers = _sage.pari(c).factor(_TRIAL_DIVISION)
    if any(q % 4 == 3 and m % 2 for q, m in zip(primes, powers, strict=True)):
        return None
    return sum(int(q).bit_length() for q in primes if not q.ispseudoprime())


@lru_cache(maxsize=16)
def norm_equation(a: int, b: int) -> NormEquation | None:
    """Return a solution with the least k, among those that PARI finds in seconds."""
    for k in range(1 + b % 2, min(b, MAX_GUESSED_STEPS + 1), 2):
        candidates = [
            (bits, n, u, c)
            for u in range(1, _MAX_MULTIPLIER, 2)
            for n in range(max(2, (u * u * 3 ** (b - k)).bit_length()), a - 1)[-_MAX_LENGTHS:]
            if u % 3 and (bits := _difficulty(c := 2**n - u * u * 3 ** (b - k))) is not None
        ]
        for bits, n, u, c in sorted(candidates):
            if bits <= _MAX_FACTORED_BITS and (xy := _sage.pari.Qfb(1, 0, 4).qfbsolve(c, 2)):
                return NormEquation(k, n, u, abs(int(xy[0])), abs(int(xy[1])))
    return None


def _gamma(p: int, x_R: Pair, x: int, y: int) -> Pair:
    """Return x([x]R + [y]iota(R)) on E_6, where iota^2 = -4."""
    F = PlainField(p, 2)
    E = WeierstrassCurve(F(6), F(1), F(0))
    R = s, t = F(x_R), E.y_squared(F(x_R)).sqrt()
    X, Y = 8 - t**2 / s**2, F.gen() * t * (1 - s**2) / s**2
    iota_R = (Y**2 / (4 * X**2), Y * (32 - X**2) / (8 * X**2)) if X else None
    image = E.add(E.multiply(x, R), E.multiply(y, iota_R))
    real, imaginary = coordinates(image[0]) if image else (0, 0)
    return real, imaginary


class _Attack:
    """The steps of the attack on one set."""

    def __init__(self, sidh: SIDH, equation: NormEquation) -> None:
        self.sidh, self.equation, self.p = sidh, equation, sidh.parameters.p
        self.a, self.b, self.k = sidh.parameters.e2, sidh.parameters.e3, equation.k
        self.line = quadratic_line(self.p, sidh.backend)
        self.chains = chains_for(self.p, sidh.backend)

    def scaled(self, A: Pair, m: int, xs: Sequence[Pair]) -> list[Pair]:
        return [self.line.ladder(A, m, x) or (0, 0) for x in xs]

    def basis(self, A: Pair, e: int) -> list[Pair]:
        """Return x(U), x(V) and x(U - V) for a basis of E_A[3^e]."""
        torsion = TorsionGroup(self.p, 3, self.b, self.sidh.backend)
        found = require_found(torsion.bases([A], Batch(self.p, self.sidh.backend))[0])
        return self.scaled(A, 3 ** (self.b - e), found.basis[1:])

    def products(self, A: Pair, key: Sequence[Pair]) -> Iterator[list[Product]]:
        """Yield E' x E_6 and the kernel, for each isogeny rho of degree 3^k from E_A to an E'."""
        (k, n, u, x, y), (U, V, D) = self.equation, self.basis(A, self.k)
        scale, starts = 2 ** (self.a - n - 2), self.sidh.parameters.basis_a[:2]
        gammas = self.scaled(_START, scale, [_gamma(self.p, R, x, y) for R in starts])
        images = self.scaled(A, scale * u * pow(3, -k, 2**self.a), key[:2])
        kernels = [Combination((U, V, D), t) for t in range(3**k)]
        kernels += [Combination((V, U, D), t) for t in range(0, 3**k, 3)]
        isogenies = Isogenies(self.p, self.sidh.backend)
        for start in range(0, len(kernels), _CHUNK):
            ends = isogenies.walks([Walk(A, K, images) for K in kernels[start:][:_CHUNK]], 3, k)
            yield [
                Product(rho.A, _START, *zip(rho.points, gammas, strict=True)) for rho in ends if rho
            ]

    def residues(self, product: Product) -> Iterator[int]:
        """Yield the secret modulo 3^(b-k), if the guess is right."""
        e, field = self.b - self.k, self.chains.field
        pushing = product._replace(points=self.basis(product.A1, e)[:2])
        [split] = self.chains.chains([pushing], self.equation.n)
        try:
            images = split.on_first(field.element(_START)) if isinstance(split, SplitChain) else []
        except RefusedError:
            return
        basis = TorsionBasis(_START, *self.scaled(_START, 3**self.k, self.sidh.parameters.basis_b))
        torsion, batch = TorsionGroup(self.p, 3, e, "reference"), Batch(self.p, "reference")
        for x in (field.value(P.affine()) for P in images if P.Z):
            if torsion.have_full_order([(_START, x)], batch)[0]:
                [[(v, w)]] = torsion.coordinates([basis], [[x]], batch)
                if v % 3:
                    yield w * pow(v, -1, 3**e) % 3**e
                return

    def completed(self, residue: int, public: bytes) -> int | None:
        """Try the 3^k secrets with that residue against the key."""
        secrets = range(residue, 3**self.b, 3 ** (self.b - self.k))
        for start in range(0, len(secrets), _CHUNK):
            tried = secrets[start:][:_CHUNK]
            if public in (keys := self.sidh.public_keys("b", tried)):
                return tried[keys.index(public)]
        return None


def _attack_on(sidh: Any) -> _Attack:
    scheme = getattr(sidh, "sidh", sidh)
    scheme = scheme if isinstance(scheme, SIDH) else SIDH(scheme)
    parameters = scheme.parameters
    if [ell for ell, _ in parameters.odd_powers] != [3]:
        raise InputError(f"cannot attack {parameters.name}: side b's degree must be a power of 3")
    if parameters.start not in (6, _START):
        raise InputError(f"cannot attack {parameters.name}: the start curve must be A = 6")
    if (equation := norm_equation(parameters.e2, parameters.e3)) is None:
        raise LimitError(
            f"cannot attack {parameters.name}: 2^{parameters.e2} and 3^{parameters.e3} give no "
            f"norm equation with at most {MAX_GUESSED_STEPS} steps guessed"
        )
    return _Attack(scheme, equation)


def recover_sidh_secret(sidh: Any, public: Any, *, progress: Progress = silent) -> int:
    """Return a secret of side b that has this public key, as is proved by recomputing the key.

    `sidh` is an `SIDH`, a `SIKE` or a set. It must start at A = 6, with degrees 2^a and 3^b.
    """
    attack = _attack_on(sidh)
    key = attack.sidh.require_valid("b", public)
    real, imaginary = coordinates(attack.sidh.curve("b", public).a2(), attack.sidh.i)
    A, wanted = (real, imaginary), encode_elements(key, attack.sidh.parameters)
    done, total = 0, 4 * 3 ** (attack.k - 1)
    for products in attack.products(A, key):
        ends = attack.chains.chains(products, attack.equation.n)
        for product in (
            x for x, end in zip(products, ends, strict=True) if isinstance(end, SplitChain)
        ):
            for residue in attack.residues(product):
                if (secret := attack.completed(residue, wanted)) is not None:
                    return secret
        progress(done := done + len(products), total)
    raise RefusedError("no secret of side b has this public key")
