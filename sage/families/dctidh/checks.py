"""The checks of a dCTIDH set."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from math import comb, log2, prod

from isokat.base.errors import IsokatError
from isokat.base.randomness import Stream
from isokat.base.standing import Standing
from isokat.checks.identities import x_line_proofs
from isokat.checks.primality import check_prime
from isokat.checks.proofs import GenericIsogeny, Identity, indeterminates, prove
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep, Options
from isokat.curves.dctidh_layout import Choice, Layout
from isokat.curves.matryoshka import matryoshka
from isokat.curves.xline import DoublingConstants, XPoint, to_coefficient
from isokat.parameters.families.dctidh import DctidhParameters, require_sound_shape
from isokat.protocols.dctidh.backend import seeded_action, slot_results
from isokat.protocols.dctidh.keys import random_key

_EXHAUSTIVE_KEYS = 2000
_EXHAUSTIVE_BITS = 64
_SAMPLED_KEYS = 2


def checks(parameters: DctidhParameters, options: Options) -> list[CheckStep]:
    """Check the prime, the shape, the base seed, the formulas, the action and its schedule.

    What rests on a failed check is left out.
    """
    foundation = [check_prime(parameters.p), _shape(parameters)]
    if all(foundation):
        foundation.append(_base_seed(parameters, options.backend))
    steps: list[CheckStep] = [partial(list, foundation)]
    if not all(foundation):
        return steps
    return [*steps, x_line_proofs, _matryoshka_proofs, partial(_action, parameters)]


def notes(parameters: DctidhParameters) -> list[str]:
    """State the size of the key space, which is a fact and no verdict."""
    layout = parameters.layout
    keys, encodings = log2(layout.key_space()), log2(_encodings(layout))
    return [f"Key space: 2^{keys:.2f} vectors of exponents, in 2^{encodings:.2f} secret keys."]


def _shape(parameters: DctidhParameters) -> Check:
    evidence = (
        "the batched primes multiply to more than 2 sqrt(p), each has a chain within its batch's "
        "length, and the strategy reaches every slot"
    )
    passed = True
    try:
        require_sound_shape(parameters)
    except IsokatError as error:
        passed, evidence = False, str(error)
    return proved("batches, chains and strategy", passed, "search", evidence)


def _base_seed(parameters: DctidhParameters, backend: str) -> Check:
    u = parameters.base_seed
    is_good = seeded_action(parameters, backend).is_good(0, u % parameters.p)
    evidence = f"the points of u = {u} on A = 0 {'have' if is_good else 'lack'} full order"
    return proved("the base seed is good", is_good, "product tree", evidence)


def _matryoshka_proofs() -> Iterator[Check]:
    a, k, x = indeterminates("a k x")
    curve, one = DoublingConstants(a + 2, 0 * a + 4), 0 * a + 1

    def identities(ell: int, hi: int, truth: GenericIsogeny) -> list[Identity]:
        image, [P] = matryoshka(curve, XPoint(k, one), ell, [XPoint(x, one)], lo=3, hi=hi)
        return [(to_coefficient(image), truth.image_coefficient), (P, truth.image_x(x))]

    for ell, hi in (3, 5), (5, 5), (5, 7):
        truth, name = GenericIsogeny(ell, a, k), f"degree {ell} in a Matryoshka of degree {hi}"
        yield prove(name, "Velu", partial(identities, ell, hi, truth), modulo=truth.relation)


def _encodings(layout: Layout) -> int:
    directions: int = (3 - layout.hardened) ** len(layout.slots)
    return directions * prod(comb(len(batch.primes), batch.slots) for batch in layout.batches)


def every_key(layout: Layout) -> Iterator[list[Choice]]:
    """Yield every secret key of a toy set."""
    signs = (1, -1) if layout.hardened else (1, -1, 0)
    for chosen in product(*(combinations(b.primes, b.slots) for b in layout.batches)):
        primes = [ell for part in chosen for ell in part]
        for directions in product(signs, repeat=len(primes)):
            yield list(map(Choice, primes, directions))


def _action(parameters: DctidhParameters) -> Iterator[Check]:
    """Run the readable pass from the start curve: on every key of a toy set, or on a few."""
    layout, u = parameters.layout, parameters.base_seed % parameters.p
    if _encodings(layout) <= _EXHAUSTIVE_KEYS and parameters.p.bit_length() <= _EXHAUSTIVE_BITS:
        keys, standing, method = list(every_key(layout)), Standing.PROVED, "every secret key"
    else:
        keys = [random_key(layout, Stream("dctidh check", n)) for n in range(_SAMPLED_KEYS)]
        standing, method = Standing.PROBABLE, "random keys"
    plain, schedule = seeded_action(parameters, "native"), list(layout.schedule())
    right = constant = 0
    log: list[object] = []
    for key in keys:
        log.clear()
        *_, last = slot_results(
            parameters, "reference", 0, u, key, note=lambda _, run: log.append(run)
        )
        right += int(last.curve.affine()) == plain.act(0, u, key)
        constant += log == schedule
    steps = f"run the same {len(schedule)} chains and isogenies"
    for name, number, claim in (
        ("from A = 0, one pass is the plain action", right, "reach the same curve"),
        ("the schedule is constant", constant, steps),
    ):
        yield Check(name, number == len(keys), standing, method, f"{number} of {len(keys)} {claim}")
