"""What a family says of its C functions: their names, their arguments and some right answers."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations
from typing import ClassVar, NamedTuple

from isokat.kat.library.calling import Call, Convention, Function, Returned, Success
from isokat.kat.library.field.names import FieldName
from isokat.kat.library.host import Host
from isokat.kat.table import Scheme

_NOTHING = "(?!)"
_DERANDOMISED = re.compile("derand|_seed_key")


class Role(NamedTuple):
    """A kind of function, which answers the operation `op` and has `words` in its name.

    `orders` and `successes` are those of its conventions, the usual one first. `in_place` pairs an
    output with an input that callers often make one buffer. A role `is_inner` if it is a step of
    another, so that nothing is lost if it cannot be called.
    """

    op: str
    words: str
    orders: Sequence[str]
    successes: Sequence[Success] = (Success.ZERO, Success.ONE, Success.VOID)
    in_place: Sequence[tuple[str, str]] = ()
    is_inner: bool = False


def in_any_order(*blocks: str) -> list[str]:
    """Return every order of some groups of arguments, the given one first.

    >>> in_any_order("m mlen", "pk")
    ['m mlen pk', 'pk m mlen']
    """
    return [" ".join(order) for order in permutations(blocks)]


class Specimen(NamedTuple):
    """A call that must succeed, with a test of its outputs, and like calls that must not.

    For a verdict, its first input is one that even a wrong function reads to the end.
    """

    call: Call
    is_right: Callable[[Returned], bool] = lambda returned: True
    forgeries: Sequence[Call] = ()

    def is_met_by(self, returned: Returned) -> bool:
        """Tell whether a call succeeded, harmed nothing and gave the right outputs."""
        return returned.succeeded and not returned.damage and self.is_right(returned)

    @classmethod
    def giving(cls, call: Call, **outputs: bytes) -> "Specimen":
        """Return a sample that has one right answer."""
        return cls(call, lambda returned: returned.outputs == outputs)


@dataclass
class Bound:
    """A library's functions for one set, in the order of their roles.

    `tried` also has those that are not checked, under their usual conventions. `unchecked` has an
    operation, if it is known, and a clause for all that may be the set's and cannot be called.
    `field_names` are the functions that may be the field's, and `field_problems` the failed links.
    """

    interface: "Interface"
    hosts: list[Host] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tried: list[Function] = field(default_factory=list)
    unchecked: list[tuple[str | None, str]] = field(default_factory=list)
    field_names: list[tuple[Host, Sequence[FieldName]]] = field(default_factory=list)
    field_problems: list[str] = field(default_factory=list)

    def with_role(self, *roles: str) -> list[Function]:
        """Return the functions that have one of the roles."""
        return [function for function in self.functions if function.role in roles]

    def beside(self, function: Function, *roles: str) -> list[Function]:
        """Return those in a function's image: of its own implementation, if it has any."""
        near = [other for other in self.with_role(*roles) if other.host is function.host]
        return [other for other in near if other.stem == function.stem] or near

    def give_up(self, function: Function, why: str) -> None:
        """Leave a function unchecked."""
        self.functions = [other for other in self.functions if other is not function]
        clause = f"{function.name} was not checked, since {why}. --symbols chooses the functions"
        self.unchecked.append((self.interface.roles[function.role].op, clause))


class Interface:
    """A family's C functions on one set. `layout` is the user's choice of an encoding."""

    usual_names: ClassVar[str]
    """For the message that none was found."""

    roles: ClassVar[Mapping[str, Role]]
    """A name has the first role whose words it holds. Functions are probed in this order too."""

    own_words: ClassVar[str]
    """A pattern for the words that tie a name to the scheme, in lower case."""

    standard_words: ClassVar[str] = _NOTHING
    """Likewise for a published interface, such as `crypto_kem`."""

    other_words: ClassVar[str] = _NOTHING
    """Likewise for words that rule a name out, beside those of `names`."""

    open_ended: ClassVar[Sequence[str]] = ()
    """The arguments whose size only the library knows."""

    def __init__(self, scheme: Scheme, layout: str | None = None) -> None:
        self.scheme, self.layout = scheme, layout

    def is_for_set(self, words: str) -> bool | None:
        """Tell whether a name or a path, in lower case, names our set or another, or neither."""
        return None

    def is_fixed(self, words: str) -> bool:
        """Tell whether a name is a standard's, which leaves no doubt about the convention."""
        return bool(re.search(self.standard_words, words)) and not _DERANDOMISED.search(words)

    def conventions(self, role: str, words: str, bound: Bound) -> Iterator[Convention]:
        """Yield the ways to call a function with these words in its name, the likeliest first."""
        orders, successes = self.roles[role].orders, self.roles[role].successes
        if self.is_fixed(words):
            orders = [x for x in orders if x.replace(" ctx ctxlen", "") == orders[0]]
            successes = successes[:1]
        for order in orders:
            order += " coins" if _DERANDOMISED.search(words) else ""
            yield from (Convention(order, success) for success in successes)

    def is_usual(self, words: str, convention: Convention) -> bool:
        """Tell whether to assume a convention before others, if none gives a right answer."""
        return True

    def samples(self, function: Function, bound: Bound) -> Sequence[Specimen]:
        """Return two samples in the function's convention, or none if it cannot be given any."""
        raise NotImplementedError

    def review(self, bound: Bound) -> None:
        """Add what follows from all the functions together."""


class NoInterface(Interface):
    """That of a family whose protocol has no C functions that we know."""

    usual_names = "fp_mul, and the protocol of this set has no C interface"
    roles = {}
    own_words = _NOTHING
