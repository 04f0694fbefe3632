"""The claims of slides 23 and 24. They take the orders and eigenvalues as checked."""

from collections.abc import Iterator, Mapping
from math import log2, pi, prod
from typing import Any

from isokat import _sage
from isokat.base.standing import Standing
from isokat.checks.results import Check, proved
from isokat.class_groups.forms import estimate_class_number
from isokat.parameters.families.xline import XLineParameters

_RHO_BITS = 120
_DISCRIMINANT_BITS = 100
_CLASS_NUMBER_BOUND = 10**7
_EMBEDDING_BOUND = 10**5
_FORMS = 40

# The large prime factors of N - 1 and N' - 1 for chs-127, from which its exact degrees follow.
_FACTORS = (
    (469594267, 1621700657, 4950835130603, 999523878630381787, 7681637025077649172009327),
    (621133, 161248755587, 592187063911, 1339957375447433, 7588340088056758568819821902937),
)

# Slide 24, by the discriminant of chs-127.
_CLASS_NUMBERS = {
    -1326738258877334366473143369586370233960: {2: 7, 31: 1, 37517: 1, 146099: 1, 505117: 1}
}


def _trace(parameters: XLineParameters) -> int:
    return parameters.p**2 + 1 - 4 * parameters.N


def _discriminant(parameters: XLineParameters) -> int:
    return 16 * parameters.u**2 - 8 * parameters.p


def generic_attacks(parameters: XLineParameters) -> Iterator[Check]:
    """Check the cost of Pollard's rho on both curves, and the trace."""
    bits = [log2(pi * N / 4) / 2 for N in (parameters.N, parameters.N_twist)]
    yield proved(
        f"twist security: both subgroups cost rho more than 2^{_RHO_BITS} additions",
        min(bits) > _RHO_BITS,
        "sqrt(pi N / 4)",
        f"2^{bits[0]:.1f} on E and 2^{bits[1]:.1f} on E', with cofactors 4 and 8",
    )
    t = _trace(parameters)
    yield proved(
        "E and E' are ordinary and not anomalous",
        t % parameters.p and t % parameters.p not in (1, parameters.p - 1),
        "the trace p^2 + 1 - 4N",
        f"{t} is not 0, 1 or -1 modulo p",
    )


def transfers(parameters: XLineParameters) -> Iterator[Check]:
    """Check the embedding degrees and the Weil restrictions."""
    p, t = parameters.p, _trace(parameters)
    T = _sage.PolynomialRing(_sage.QQ, "T").gen()
    curves = ("E", "N", parameters.N, t), ("E'", "N'", parameters.N_twist, -t)
    for (name, symbol, N, trace), factors in zip(curves, _FACTORS, strict=True):
        yield _embedding_degree(f"{name} has a large embedding degree", symbol, p**2, N, factors)
        yield proved(
            f"the Weil restriction of {name} to F_p is simple",
            (T**4 - trace * T**2 + p**2).is_irreducible(),
            "its characteristic polynomial",
            "T^4 - t T^2 + p^2 is irreducible over Q",
        )


def _embedding_degree(name: str, symbol: str, q: int, N: int, factors: tuple[int, ...]) -> Check:
    """Give the order of q modulo N exactly if `factors` belong to N - 1, and else a lower bound."""
    if (N - 1) % prod(factors) or not all(_sage.pari(r).isprime() for r in factors):
        power, degree = q % N, 1
        while power != 1 and degree <= _EMBEDDING_BOUND:
            power, degree = power * q % N, degree + 1
        evidence = f"it is at least {degree}"
        return proved(name, degree > _EMBEDDING_BOUND, f"powers of p^2 mod {symbol}", evidence)
    degree = N - 1
    for r in (*map(int, _sage.ZZ((N - 1) // prod(factors)).prime_divisors()), *factors):
        while degree % r == 0 and pow(q, degree // r, N) == 1:
            degree //= r
    evidence = f"it is ({symbol} - 1) / {(N - 1) // degree}"
    return proved(name, degree > _EMBEDDING_BOUND, f"the factors of {symbol} - 1", evidence)


def endomorphism_ring(parameters: XLineParameters) -> Iterator[Check]:
    """psi has degree 2p, and its trace is so much smaller than N that the eigenvalue fixes it."""
    p, u, D = parameters.p, parameters.u, _discriminant(parameters)
    eigenvalue, factors = parameters.decomposition.eigenvalue, _sage.ZZ(D).factor(proof=True)
    squarefree = prod(int(r) for r, e in factors if e % 2)
    fundamental = -squarefree if squarefree % 4 == 3 else -4 * squarefree
    is_root = (eigenvalue**2 + 4 * u * eigenvalue + 2 * p) % parameters.N == 0
    yield proved(
        "End(E) = Z[psi], the maximal order",
        is_root and fundamental == D,
        "psi^2 + 4u psi + 2p = 0",
        f"its discriminant is {factors}",
    )
    yield proved(
        f"the CM discriminant has at least {_DISCRIMINANT_BITS} bits",
        _trace(parameters) ** 2 - 4 * p**2 == (2 * u) ** 2 * D
        and fundamental.bit_length() >= _DISCRIMINANT_BITS,
        "t^2 - 4p^2 without its square factors",
        f"{fundamental.bit_length()} bits",
    )


def class_number(parameters: XLineParameters, *, slow: bool) -> Iterator[Check]:
    """Check the stored class number, or with `slow` recompute it. Other sets need `slow`."""
    D = _discriminant(parameters)
    factors = _CLASS_NUMBERS.get(D, {})
    stored = prod(r**e for r, e in factors.items())
    if factors:
        yield proved(
            "the class number is above 10^7",
            stored > _CLASS_NUMBER_BOUND and _has_subgroup(D, factors),
            "powers of prime forms",
            f"they generate a subgroup whose order is a multiple of {stored}",
        )
    name = f"the class number is {stored}" if factors else "the class number is above 10^7"
    if slow:
        with _sage.own_random_state():
            h = int(_sage.pari.quadclassunit(D)[0])
        passed = h == stored if factors else h > _CLASS_NUMBER_BOUND
        method = "PARI's quadclassunit"
        yield Check(name, passed, Standing.CONDITIONAL, method, f"it gives {h}", condition="GRH")
    elif factors:
        ratio = estimate_class_number(D) / stored
        method = "Euler product below 10^6 (--slow recomputes the stored number)"
        evidence = f"it gives {ratio:.4f} times as much, where a larger group would give at least 2"
        yield Check(name, abs(ratio - 1) < 0.05, Standing.PROBABLE, method, evidence)


def _has_subgroup(D: int, factors: Mapping[int, int]) -> bool:
    """Prove that each prime power divides the class number. Only small primes may be repeated."""
    pari, h = _sage.pari, prod(r**e for r, e in factors.items())
    split = [q for q in _sage.prime_range(1000) if pari.kronecker(D, q) == 1][:_FORMS]
    forms = [pari.qfbprimeform(D, q) for q in split]
    identity = forms[0] ** 0
    if any(form**h != identity for form in forms):
        return False
    for r, e in factors.items():
        parts = [form ** (h // r**e) for form in forms]
        if e == 1 and all(part == identity for part in parts):
            return False
        if e > 1 and _order_generated(parts, identity) % r**e:
            return False
    return True


def _order_generated(generators: list[Any], identity: Any) -> int:
    group = {str(identity): identity}
    for generator in generators:
        coset = [element * generator for element in group.values()]
        while str(coset[0]) not in group:
            group |= {str(element): element for element in coset}
            coset = [element * generator for element in coset]
    return len(group)
