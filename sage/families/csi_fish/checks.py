"""The checks of a CSI-FiSh set: its class group, its short vectors and a signature."""

from functools import partial

from isokat.base.randomness import Stream
from isokat.base.standing import Standing
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep, Options
from isokat.class_groups import forms
from isokat.class_groups.lattice import Lattice, length
from isokat.class_groups.short_vectors import short_vectors
from isokat.class_groups.structure import structure
from isokat.parameters.families.csi_fish import GROUPS, CsiFishParameters
from isokat.protocols.csi_fish import CSIFiSh

_SAMPLES = 8


def checks(parameters: CsiFishParameters, options: Options) -> list[CheckStep]:
    """Return the steps. `isokat check` on the CSIDH set covers the action itself."""
    return [
        lambda: [check_prime(parameters.p)],
        partial(_class_group, parameters),
        partial(_signature, CSIFiSh(parameters, backend=options.backend)),
    ]


def notes(parameters: CsiFishParameters) -> list[str]:
    """State the odds of a forgery, which are a fact and no verdict."""
    bits = parameters.t * (parameters.d + 1)
    return [
        f"A guess at the challenges is right once in 2^{bits}, and takes 2^{parameters.k} hashes.",
        f"`isokat check {parameters.group}` checks the action and the class number.",
    ]


def _class_group(parameters: CsiFishParameters) -> list[Check]:
    group, short = GROUPS[parameters.group], short_vectors(parameters.group)
    D, h = forms.discriminant(group), short.order
    g, one = forms.ideal_form(D, group.primes[0]), forms.principal_form(D)
    form_of = partial(forms.key_form, D, group.primes)

    primes, rest = structure(D, group.primes).class_number_primes, h
    for q in primes:
        while rest % q == 0:
            rest //= q
    has_order = rest == 1 and g**h == one
    has_order = has_order and all(check_prime(q) and g ** (h // q) != one for q in primes)
    relations = sum(form_of(row) == one for row in short.basis)
    is_basis = relations == len(short.basis) and Lattice(short.basis).determinant == h
    stream = Stream("check", parameters.name)
    vectors = {n: short.of_power(n) for n in (stream.below(h) for _ in range(_SAMPLES))}
    agree = sum(form_of(vector) == g**n for n, vector in vectors.items())
    mean = sum(map(length, vectors.values())) // len(vectors)
    return [
        proved(
            "the ideal above 3 has order h",
            has_order,
            "quadratic forms",
            f"h has {h.bit_length()} bits, and each of its prime factors was tried",
        ),
        proved(
            "the stored basis spans the relations",
            is_basis,
            "quadratic forms, and its determinant against h",
            f"{relations} of {len(short.basis)} rows are relations",
        ),
        Check(
            "short vectors lie in their classes",
            agree == len(vectors),
            Standing.PROBABLE,
            "quadratic forms",
            f"{agree} of {len(vectors)} random classes, with {mean} isogenies on average",
        ),
    ]


def _signature(fish: CSIFiSh) -> list[Check]:
    secret, public = fish.keygen("check")
    signature = fish.sign(secret, b"check", "check")
    verdicts = fish.verify_many((public, message, signature) for message in (b"check", b"other"))
    name, evidence = "a signature verifies for its message alone", f"{len(signature)} bytes"
    return [Check(name, verdicts == [True, False], Standing.PROBABLE, "one signature", evidence)]
