"""The claims of Costello, Hisil and Smith (2014) about their curve: slides 19 to 24 and 32."""

from functools import partial

from isokat.checks.steps import CheckStep, Options
from isokat.families.xline.checks import formulas, security, structure
from isokat.parameters.families.xline import MAX_BITS, XLineParameters


def checks(parameters: XLineParameters, options: Options) -> list[CheckStep]:
    """Return the steps. A set with a shorter p than the slides' makes no claim to security."""
    steps: list[CheckStep] = [
        partial(structure.primes, parameters),
        partial(structure.construction, parameters),
        partial(structure.orders_and_eigenvalues, parameters),
        partial(structure.decompositions, parameters),
        partial(structure.scalar_multiplication, parameters, options.backend),
        formulas.proofs,
    ]
    if parameters.p.bit_length() == MAX_BITS:
        steps += [
            partial(security.generic_attacks, parameters),
            partial(security.transfers, parameters),
            partial(security.endomorphism_ring, parameters),
            partial(security.class_number, parameters, slow=options.slow),
        ]
    return steps
