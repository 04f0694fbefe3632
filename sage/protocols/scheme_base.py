"""What the classes of all schemes share."""

from functools import partial
from typing import Any, ClassVar


class SchemeBase:
    """A scheme holds native loops, so it is shown and pickled as the call that makes it again."""

    _options: ClassVar[tuple[str, ...]] = ()
    """The keywords beside `backend`. Each is an attribute too."""

    def __reduce__(self: Any) -> tuple[Any, ...]:
        keywords = {name: getattr(self, name) for name in ("backend", *self._options)}
        return partial(self.__class__, **keywords), (self.parameters,)

    def __repr__(self: Any) -> str:
        keywords = {name: getattr(self, name) for name in ("backend", *self._options)}
        short = (f", {name}={x!r}" for name, x in keywords.items() if isinstance(x, str | int))
        return f"{type(self).__name__}({self.parameters.name!r}{''.join(short)})"
