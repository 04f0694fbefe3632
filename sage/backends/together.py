"""Running code that is written for one input on many, so that its slow steps come in batches."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol, TypeVar

from isokat.base.errors import RefusedError, unrefused

T = TypeVar("T", bound=Hashable)
Result = TypeVar("Result")


BatchStep = Callable[[Sequence[T]], Sequence[Result | RefusedError]]
"""Returns a result or a refusal for each item of a batch."""


class Runner(Protocol):
    """`run(step, x)` is `step([x])[0]`, which is raised if it is a refusal."""

    def __call__(self, step: BatchStep[T, Result], x: T, /) -> Result: ...


def alone(step: BatchStep[T, Result], x: T, /) -> Result:
    """The `Runner` for a single input."""
    return unrefused(step([x])[0])


class _Waiting(Exception):
    """The code needs a step that is not computed yet."""


def together(function: Callable[..., Result], inputs: Sequence[Sequence[Any]]) -> list[Result]:
    """Return `function(run, *arguments)` for each input. The function must have no side effects.

    Each call goes as far as its first unknown step. Those steps are then computed in batches, and
    the calls start again. A step is computed once for equal items.

    >>> def squares(xs):
    ...     print("a batch:", xs)
    ...     return [x * x for x in xs]
    >>> together(lambda run, x: run(squares, run(squares, x) + 1), [[2], [3]])
    a batch: [2, 3]
    a batch: [5, 10]
    [25, 100]
    """
    known: dict[tuple[Any, Hashable], Any] = {}
    wanted: dict[Any, dict[Hashable, None]] = {}
    results: dict[int, Result] = {}

    def run(step: Any, x: Hashable) -> Any:
        if (step, x) not in known:
            wanted.setdefault(step, {})[x] = None
            raise _Waiting
        return unrefused(known[step, x])

    while len(results) < len(inputs):
        for index, arguments in enumerate(inputs):
            if index not in results:
                try:
                    results[index] = function(run, *arguments)
                except _Waiting:
                    continue
        while wanted:
            step, xs = wanted.popitem()
            known.update(zip(((step, x) for x in xs), step(list(xs)), strict=True))
    return [results[index] for index in range(len(inputs))]
