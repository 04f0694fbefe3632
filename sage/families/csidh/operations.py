"""CSIDH's operations, from the lowest layer up."""

from collections.abc import Sequence

from isokat.families.csidh.trace import action_trace
from isokat.kat import layers
from isokat.kat.operations import by_batch, by_method, verdict, with_algorithm
from isokat.kat.table import Operation, Values
from isokat.kat.wire import INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.keys import TwoTorsionKey

_CURVE, _ALPHA, _KEY = {"A": INTEGER}, {"alpha": INTEGER}, {"exponents": list_of(SMALL_INTEGER)}


def _actions(csidh: CSIDH, inputs: Sequence[Values]) -> list[Values]:
    """Each algorithm takes its cases together, so that they can share the lanes."""
    outputs: dict[int, Values] = {}
    for algorithm in dict.fromkeys(given.get("algorithm") for given in inputs):
        scheme = with_algorithm(csidh, algorithm)
        own = {i: given for i, given in enumerate(inputs) if given.get("algorithm") == algorithm}
        images = scheme.actions((given["A"], given["exponents"]) for given in own.values())
        outputs |= {i: {"A": A} for i, A in zip(own, images, strict=True)}
    return [outputs[i] for i in range(len(inputs))]


def _two_torsion_action(csidh: CSIDH, alpha: int, exponents: list[int]) -> Values:
    p = csidh.parameters.p
    image = csidh.action_with_two_torsion(TwoTorsionKey(alpha, p), exponents)
    return {"A": image.A, "alpha": image.X * pow(image.Z, -1, p) % p}


OPERATIONS = (
    *layers.field_operations(INTEGER),
    layers.ladder_operation(INTEGER),
    layers.isogeny_operation(INTEGER),
    by_method("two_torsion", _CURVE, _ALPHA),
    verdict("validate", _CURVE),
    by_batch(
        "action", _CURVE | _KEY, _CURVE, _actions, optional={"algorithm": TEXT}, trace=action_trace
    ),
    Operation("two_torsion_action", _ALPHA | _KEY, _CURVE | _ALPHA, _two_torsion_action),
)
