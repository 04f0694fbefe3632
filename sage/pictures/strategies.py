"""A strategy as the triangle of De Feo, Jao and Plut."""

from typing import Any

from isokat.base.errors import InputError, LimitError
from isokat.base.integers import as_integer
from isokat.curves.strategy import Strategy, optimal_strategy
from isokat.pictures.canvas import BLUE, FAINT, INK, ORANGE, Axes, Picture, legend, listed, panels

MAX_STEPS = 512

_MAX_DOTTED = 40

Node = tuple[int, int]
"""The kernel's generator after (isogenies, multiplications)."""

Edge = tuple[Node, Node]


def edges(strategy: Strategy) -> tuple[list[Edge], list[Edge]]:
    """Return the strategy's multiplications and its evaluations."""
    multiplications, evaluations, kept = [], [], [0]
    for i, step in enumerate(strategy):
        for b in step.splits:
            multiplications += [((i, m), (i, m + 1)) for m in range(kept[-1], kept[-1] + b)]
            kept.append(kept[-1] + b)
        kept.pop()
        evaluations += [((i, m), (i + 1, m)) for m in kept]
    return multiplications, evaluations


def _draw(axes: Axes, strategy: Strategy) -> None:
    def plot(nodes: list[Node], *style: str, **options: Any) -> None:
        axes.plot([i - m for i, m in nodes], [-i - m for i, m in nodes], *style, **options)

    n = strategy.steps
    is_dotted = n <= _MAX_DOTTED
    if is_dotted:
        plot([(i, m) for i in range(n) for m in range(n - i)], ".", color=FAINT)
    for kind, colour in zip(edges(strategy), (BLUE, ORANGE), strict=True):
        for edge in kind:
            plot(list(edge), color=colour, linewidth=2.2 if is_dotted else 0.8)
    plot([(i, n - 1 - i) for i in range(n)], "o", color=INK, markersize=min(6, 120 / n))
    axes.set_aspect(1.5)
    axes.axis("off")


def strategy_triangle(
    strategy: Any = 16, *, multiply: float = 31, evaluate: float = 16, cores: Any = (1, 4)
) -> Picture:
    """Draw a `Strategy`, or the optimal one for a number of steps, on each number of `cores`.

    The default prices are the products in F_p of a tripling and of evaluating a 3-isogeny.

    >>> strategy_triangle(4, multiply=3, evaluate=2, cores=1)
    Picture: a chain of 4 isogenies; 1 core: cost 20
    """
    steps = strategy.steps if isinstance(strategy, Strategy) else as_integer(strategy, "steps")
    if steps > MAX_STEPS:
        raise LimitError(f"the chain is too long to draw: the limit is {MAX_STEPS} steps")
    try:
        multiply, evaluate = float(multiply), float(evaluate)
    except (TypeError, ValueError):
        raise InputError("multiply and evaluate are prices, and must be numbers") from None
    counts = [as_integer(k, "cores") for k in listed(cores, "numbers of cores")]
    figure, row = panels(len(counts), 4.8 * len(counts), 4.9)
    verdicts = []
    for axes, k in zip(row, counts, strict=True):
        is_given = isinstance(strategy, Strategy)
        chosen = strategy if is_given else optimal_strategy(steps, multiply, evaluate, k)
        _draw(axes, chosen)
        verdicts.append(f"{k} core{'s' * (k > 1)}: cost {chosen.cost(multiply, evaluate, k):g}")
        work = f"{chosen.multiplications} multiplications, {chosen.evaluations} evaluations"
        rounds = f" in {chosen.cost(0, 1, k)} rounds" if k > 1 else ""
        axes.set_title(f"{verdicts[-1]}\n{work}{rounds}", size=11)
    entries: list[tuple[str, dict[str, Any]]] = [
        (f"multiply by the degree (price {multiply:g})", {"color": BLUE, "lw": 3}),
        (f"evaluate an isogeny (price {evaluate:g})", {"color": ORANGE, "lw": 3}),
        ("kernel of one step", {"color": INK, "marker": "o", "linestyle": ""}),
    ]
    legend(figure, entries, 3 if len(counts) > 1 else 1)
    return Picture(figure, "; ".join([f"a chain of {steps} isogenies", *verdicts]))
