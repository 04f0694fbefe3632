from collections.abc import Callable, Sequence

class ClassAction:
    def __init__(
        self, p: int, primes: Sequence[int], factors: Sequence[tuple[int, int]]
    ) -> None: ...
    def act(
        self,
        A: int,
        two_torsion: tuple[int, int] | None,
        exponents: Sequence[int],
        step_name: str,
        sample: Callable[[], int],
    ) -> tuple[int, tuple[int, int] | None]: ...
    def act_fastest(
        self, curves: Sequence[int], keys: Sequence[Sequence[int]], sample: Callable[[], int]
    ) -> list[int]: ...
    def is_supersingular(self, A: int) -> bool: ...
