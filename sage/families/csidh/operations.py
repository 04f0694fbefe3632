"""CSIDH's operations, from the lowest layer up."""

from collections.abc import Sequence
from functools import partial

from isokat.backends.line import Line, prime_line
from isokat.families.csidh.trace import action_trace
from isokat.kat import layers
from isokat.kat.table import Operation, Values
from isokat.kat.wire import BOOLEAN, INTEGER, SMALL_INTEGER, TEXT, list_of
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.keys import TwoTorsionKey

_EXPONENTS = list_of(SMALL_INTEGER)


def line_of(csidh: CSIDH) -> Line[int]:
    """Return the lower layers on the scheme's backend."""
    return prime_line(csidh.parameters.p, csidh.backend)


def _action(csidh: CSIDH, A: int, exponents: list[int], algorithm: str | None = None) -> Values:
    return _actions(csidh, [{"A": A, "exponents": exponents, "algorithm": algorithm}])[0]


def _actions(csidh: CSIDH, inputs: Sequence[Values]) -> list[Values]:
    """Each algorithm takes its cases together, so that they can share the lanes."""
    outputs: dict[int, Values] = {}
    for algorithm in dict.fromkeys(given.get("algorithm") for given in inputs):
        scheme = csidh
        if algorithm is not None:
            scheme = CSIDH(csidh.parameters, backend=csidh.backend, algorithm=algorithm)
        own = {i: given for i, given in enumerate(inputs) if given.get("algorithm") == algorithm}
        images = scheme.actions((given["A"], given["exponents"]) for given in own.values())
        outputs |= {i: {"A": A} for i, A in zip(own, images, strict=True)}
    return [outputs[i] for i in range(len(inputs))]


def _two_torsion_action(csidh: CSIDH, alpha: int, exponents: list[int]) -> Values:
    p = csidh.parameters.p
    image = csidh.action_with_two_torsion(TwoTorsionKey(alpha, p), exponents)
    return {"A": image.A, "alpha": image.X * pow(image.Z, -1, p) % p}


OPERATIONS = (
    *layers.field_operations(INTEGER, line_of),
    layers.ladder_operation(INTEGER, line_of),
    layers.isogeny_operation(INTEGER, partial(layers.odd_isogeny, line_of)),
    Operation(
        "two_torsion",
        {"A": INTEGER},
        {"alpha": INTEGER},
        lambda csidh, A: {"alpha": csidh.two_torsion(A)},
    ),
    Operation(
        "validate",
        {"A": INTEGER},
        {"valid": BOOLEAN},
        lambda csidh, A: {"valid": csidh.validate(A)},
        explain=lambda csidh, A: csidh.require_valid(A),
    ),
    Operation(
        "action",
        {"A": INTEGER, "exponents": _EXPONENTS},
        {"A": INTEGER},
        _action,
        optional={"algorithm": TEXT},
        batch=_actions,
        trace=action_trace,
    ),
    Operation(
        "two_torsion_action",
        {"alpha": INTEGER, "exponents": _EXPONENTS},
        {"A": INTEGER, "alpha": INTEGER},
        _two_torsion_action,
    ),
)
