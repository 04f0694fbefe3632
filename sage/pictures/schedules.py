"""The steps of CSIDH actions in order, as the counting field records them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from isokat.base.errors import InputError
from isokat.parameters.registry import SetLike
from isokat.pictures.canvas import BLUE, ORANGE, SKY, Axes, Picture, legend, listed, panels
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.counting import CountedStep, count_action

MAX_KEYS = 12

_KINDS = {
    "outer": ("clear the cofactor", BLUE),
    "inner": ("make a kernel point", SKY),
    "isogeny": ("isogeny of that degree, real or dummy", ORANGE),
}
_MAX_OUTLINED = 100
_MAX_LABELLED_PRIMES = 6


def _draw(axes: Axes, y: int, trace: Sequence[CountedStep]) -> None:
    widths = [step.cost.in_products() for step in trace]
    spans = list(zip(accumulate(widths, initial=0), widths, strict=False))
    is_short = len(trace) <= _MAX_OUTLINED
    colours = [_KINDS[step.kind][1] for step in trace]
    outline = {"edgecolor": "white", "linewidth": 0.6 * is_short, "antialiased": is_short}
    axes.broken_barh(spans, (y - 0.34, 0.68), facecolors=colours, **outline)
    for step, (left, width) in zip(trace, spans, strict=True):
        if is_short and step.kind == "isogeny":
            axes.text(left + width / 2, y, str(step.size), ha="center", va="center", size=9)
    axes.annotate(
        f"{sum(widths):,.0f}", (sum(widths), y), (4, 0), textcoords="offset points", va="center"
    )


def action_schedules(
    parameters: SetLike = "csidh-toy",
    keys: Any = None,
    *,
    algorithms: Any = ("meyer-reith", "onuki"),
) -> Picture:
    """Draw each key's steps under each algorithm, with points that never lack a kernel.

    Without `keys`, it takes the zero key and three seeded ones that every algorithm accepts.

    >>> action_schedules("csidh-toy", [[1, 0, 0], [2, -2, 2]])
    Picture: csidh-toy, 2 keys; meyer-reith: 2 schedules; onuki: 1 schedule
    """
    schemes = [CSIDH(parameters, algorithm=name) for name in listed(algorithms, "algorithms")]
    if any(csidh.algorithm is None for csidh in schemes):
        raise InputError("name each algorithm, such as meyer-reith or onuki")
    given = _common_keys(schemes) if keys is None else listed(keys, "keys", MAX_KEYS)
    secrets = [[csidh.read_secret(key) for key in given] for csidh in schemes]
    size = 5.3 * len(schemes), 1.7 + 0.5 * len(given)
    figure, row = panels(len(schemes), *size, sharex=True, sharey=True)
    verdicts = []
    for axes, csidh, own in zip(row, schemes, secrets, strict=True):
        traces = [count_action(csidh, key, failures=[]).trace for key in own]
        for y, trace in enumerate(traces):
            _draw(axes, y, trace)
        distinct = len(set(traces))
        verdicts.append(f"{csidh.algorithm}: {distinct} schedule{'s' * (distinct > 1)}")
        axes.set_title(f"{'Constant' if csidh.schedule else 'Variable'} time, {verdicts[-1]}")
        axes.set_xlabel("products and squarings so far")
        axes.tick_params(left=False)
    is_toy = len(secrets[0][0]) <= _MAX_LABELLED_PRIMES
    labels = [f"key {key if is_toy else y + 1}" for y, key in enumerate(secrets[0])]
    row[0].set_yticks(range(len(labels)), labels)
    row[0].set(xlim=(0, 1.1 * row[0].get_xlim()[1]), ylim=(len(labels) - 0.5, -0.5))
    legend(figure, [(label, {"color": colour, "lw": 8}) for label, colour in _KINDS.values()])
    subject = f"{schemes[0].parameters.name}, {len(labels)} keys"
    return Picture(figure, "; ".join([subject, *verdicts]))


def _common_keys(schemes: Sequence[CSIDH]) -> list[list[int]]:
    spaces = zip(*(csidh.key_space for csidh in schemes), strict=True)
    limits = [(max(r[0] for r in ranges), min(r[-1] for r in ranges)) for ranges in spaces]
    drawn = [schemes[0].random_secret(seed=f"schedule {k}") for k in range(3)]
    return [[0] * len(limits)] + [
        [min(max(e, low), high) for e, (low, high) in zip(key, limits, strict=True)]
        for key in drawn
    ]
