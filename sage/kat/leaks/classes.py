"""What a family tells `isokat leaks`: which secrets to compare, and on which public inputs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from isokat.base.randomness import Stream
from isokat.kat.library.calling import Function
from isokat.kat.library.interface import Bound, Specimen


class SecretClass(NamedTuple):
    """One secret. `draw(stream, n)` returns n independent calls with it, and their answers."""

    name: str
    draw: Callable[[Stream, int], Sequence[Specimen]]

    @classmethod
    def fixed(cls, name: str, specimen: Specimen) -> "SecretClass":
        """Return a class whose public input is always the same."""
        return cls(name, lambda stream, n: [specimen] * n)


class Comparison(NamedTuple):
    """Classes whose public inputs have one law, so that only a secret can tell them apart.

    Each of the `classes` is called so many times, and each of the `singles` once. All are compared
    with the first class. It `is_degenerate` if no honest key is like those others. It `is_drawn`
    if the function draws a secret that we cannot choose: its one class must then have one count.
    Secrets that `may_be_refused` lie outside some libraries' key spaces, so a refusal is no leak.
    """

    public: str
    classes: Sequence[SecretClass]
    calls: int
    singles: Sequence[SecretClass] = ()
    is_degenerate: bool = False
    is_drawn: bool = False
    may_be_refused: bool = False


class Secrets:
    """A family's classes for one library. `key_space` is the user's choice, if there is one."""

    ops: ClassVar[Sequence[str]]
    """The operations that have a secret."""

    left_out: ClassVar[Mapping[str, str]] = MappingProxyType({})
    """Those among them whose branches may follow a value that is not secret, with the reason."""

    advice: ClassVar[str] = "`isokat crosscheck` may say why"
    """What to do about a wrong answer."""

    def __init__(self, bound: Bound, key_space: Any = None) -> None:
        self.bound, self.key_space = bound, key_space

    def comparisons(self, function: Function, stream: Stream, calls: int) -> Iterator[Comparison]:
        """Yield the degenerate ones last. The one that needs most has `calls` in each class."""
        raise NotImplementedError
