from collections.abc import Callable, Iterator, Mapping
from typing import Protocol

class _Batching(Protocol):
    def rounds(self, left: Mapping[int, int]) -> Iterator[list[int]]: ...

class ConstantTimeAction:
    def __init__(self, p: int, points: int) -> None: ...
    def act(
        self,
        A: int,
        exponents: Mapping[int, int],
        bounds: Mapping[int, int],
        batching: _Batching,
        sample: Callable[[], int],
    ) -> int: ...

class FieldLoop:
    def __init__(self, p: int, *, batch: bool = False) -> None: ...
    def repeat_products(self, count: int) -> None: ...
    def run(self, operation: str, x: int, times: int) -> int: ...
