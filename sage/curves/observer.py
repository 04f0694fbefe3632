"""How a class-group action tells what it is doing, so that it can be traced and counted."""

from contextlib import AbstractContextManager, nullcontext


class Observer:
    """Is told of each step of a walk. This one ignores them."""

    def step(self, kind: str, size: int) -> AbstractContextManager[None]:
        """Enclose an "outer" or "inner" multiplication by `size`, or an "isogeny" of that size."""
        return nullcontext()

    def failed(self, ell: int) -> None:
        """Note that the kernel point for l came out as infinity. CTIDH gives a batch's number."""

    def next_round(self) -> None:
        """Note that a round of CTIDH begins. The other walks begin theirs by sampling."""


UNOBSERVED = Observer()
