"""The class group of a set: its forms, its structure and relations, and the CSI-FiSh figures."""

from functools import partial
from math import prod

from isokat import _sage
from isokat.base.standing import Standing
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep, Options
from isokat.class_groups import csi_fish, forms
from isokat.class_groups.lattice import Lattice, Row, length
from isokat.class_groups.structure import is_known, is_published
from isokat.protocols.class_group import ClassGroup
from isokat.protocols.csidh import CSIDH

MAX_RELATION_WORK = 2**21
"""A relation is walked if the degrees of its isogenies, each at least 256, add up to no more."""

_EULER_TOLERANCE = 0.01


def group_steps(csidh: CSIDH, options: Options) -> list[CheckStep]:
    """Return what can be checked at the set's size."""
    group = ClassGroup(csidh.parameters)
    steps: list[CheckStep] = [partial(_frobenius, csidh, group)]
    if is_published(group.discriminant):
        steps.append(partial(published_checks, csi_fish.figures()))
        if options.slow:
            steps.append(partial(reduction_check, csi_fish.figures()))
    elif is_known(group.discriminant):
        steps.append(partial(_computed_structure, group))
    if is_known(group.discriminant):
        steps.append(partial(_relations, csidh, group))
    return steps


def _frobenius(csidh: CSIDH, group: ClassGroup) -> list[Check]:
    """The factors of the principal ideal (pi - 1) give a relation, at any size."""
    parameters, D = csidh.parameters, group.discriminant
    norm = prod(map(pow, parameters.primes, parameters.powers))
    holds = forms.key_form(D, parameters.primes, parameters.powers) == forms.ideal_form(D, norm)
    name = f"the ideals are forms of discriminant {'-p' if D % 2 else '-4p'}"
    evidence = f"their product is {'' if holds else 'not '}the class of (norm, pi - 1)"
    found = [proved(name, holds, "composition", evidence)]
    if parameters.cofactor == 4:  # the factor of norm 4 has order 3
        relation = tuple(3 * power for power in parameters.powers)
        found += _walk(csidh, "the cube of the product of the ideals", relation)
    return found


def _walk(csidh: CSIDH, what: str, relation: Row) -> list[Check]:
    """Apply a relation in two parts, of which the first must move the curve if its class does."""
    parameters, D = csidh.parameters, forms.discriminant(csidh.parameters)
    pairs = zip(relation, parameters.primes, strict=True)
    if sum(abs(e) * max(ell, 256) for e, ell in pairs) > MAX_RELATION_WORK:
        return []
    first = next(i for i, e in enumerate(relation) if e)
    step = [(i == first) * (1 if e > 0 else -1) for i, e in enumerate(relation)]
    midway = csidh.action(parameters.start, step)
    should_move = forms.key_form(D, parameters.primes, step) != forms.principal_form(D)
    rest = [e - s for e, s in zip(relation, step, strict=True)]
    passed = (
        (midway != parameters.start) == should_move
        and csidh.validate(midway)
        and csidh.action(midway, rest) == parameters.start
    )
    evidence = (
        f"{length(relation)} isogenies {'return' if passed else 'do not return'} to the start"
    )
    return [proved(f"{what} acts trivially", passed, "isogenies", evidence)]


@_sage.own_random_state()
def _computed_structure(group: ClassGroup) -> list[Check]:
    second = tuple(map(int, _sage.pari(group.discriminant).quadclassunit()[1]))
    agrees = second == group.invariants
    shape = " x ".join(f"Z/{d}" for d in group.invariants)
    index = group.class_number // group.generated_order
    generated = "it" if index == 1 else f"a subgroup of index {index}"
    evidence = f"{shape}; the set's ideals generate {generated}"
    if not agrees:
        evidence = f"{shape}, but quadclassunit gives {second}"
    certified = group.standing is Standing.PROVED
    method = f"PARI's bnfinit{' with bnfcertify' if certified else ''}, against quadclassunit"
    condition = "" if certified else "GRH"
    return [Check("class group structure", agrees, group.standing, method, evidence, condition)]


def _relations(csidh: CSIDH, group: ClassGroup) -> list[Check]:
    D, primes, basis = group.discriminant, csidh.parameters.primes, group.relations
    neutral = sum(forms.key_form(D, primes, row) == forms.principal_form(D) for row in basis)
    shortest = min(basis, key=length)
    walked = _walk(csidh, "the shortest basis relation", shortest)
    evidence = f"{neutral} of {len(basis)} basis vectors give the principal form"
    if not walked:
        evidence += f"; the shortest, of {length(shortest)} isogenies, is too long to walk"
    holds = neutral == len(basis)
    return [proved("relations", holds, "composition", evidence), *walked]


def published_checks(published: csi_fish.Figures) -> list[Check]:
    """Prove that the 74 ideals generate a cyclic group of order h, with the stored relations.

    That no other class exists is not proved: the Euler product only makes it probable.
    """
    h, factors, D = published.class_number, published.factors, -4 * published.p
    g, one = forms.ideal_form(D, 3), forms.principal_form(D)

    factored = prod(factors) == h and all(map(check_prime, factors))
    has_order_h = factored and g**h == one and all(g ** (h // q) != one for q in factors)
    logarithms = published.logarithms
    right = sum(g**n == forms.ideal_form(D, ell) for ell, n in logarithms.items())
    sums = (sum(map(int.__mul__, row, logarithms.values())) for row in published.basis)
    is_basis = not any(s % h for s in sums) and Lattice(published.basis).determinant == h
    ratio = forms.estimate_class_number(D) / h
    return [
        proved(
            "CSI-FiSh: the factors of h",
            factored,
            "primality proofs",
            " * ".join(map(str, factors)),
        ),
        proved(
            "CSI-FiSh: the ideal above 3 has order h",
            has_order_h,
            "powers of its form",
            "h kills it and no h / q does" if has_order_h else "that is not shown",
        ),
        proved(
            "CSI-FiSh: the logarithms",
            right == len(logarithms),
            "powers of that form",
            f"{right} of {len(logarithms)} give their ideal",
        ),
        proved(
            "CSI-FiSh: our basis spans all relations",
            is_basis,
            "logarithms and determinant",
            "each row sums to 0 modulo h, and the index is h" if is_basis else "it does not",
        ),
        Check(
            "CSI-FiSh: h is the whole class number",
            abs(ratio - 1) < _EULER_TOLERANCE,
            Standing.PROBABLE,
            "Euler product below 10^6",
            f"{ratio:.6f} h, where a larger group would have at least 3h classes",
        ),
    ]


def reduction_check(published: csi_fish.Figures) -> list[Check]:
    """Reduce the lattice again. The basis may depend on the library; the lattice may not."""
    same = Lattice(published.basis).equals(Lattice(csi_fish.reduce_afresh(published)))
    evidence = f"it spans {'the stored' if same else 'another'} lattice"
    method = f"BKZ with blocks of {csi_fish.BLOCK_SIZE}"
    return [proved("CSI-FiSh: a fresh reduction", same, method, evidence)]
