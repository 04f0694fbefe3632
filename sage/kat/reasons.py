"""Whether a negative case is wrong for the reason that its flags state."""

import re
from functools import partial

from isokat.base.errors import RefusedError, outcome
from isokat.kat.compare import Difference
from isokat.kat.table import Operation, Scheme, table_of
from isokat.kat.wire import Json


def misstated_reasons(
    scheme: Scheme, operation: Operation, test: Json, reply: Json
) -> list[Difference]:
    """Compare each flag that names a fault with the cause that we find. `reply` is our answer."""
    flags = table_of(scheme.parameters).flags
    causes = {name: flag.cause for name, flag in flags.items() if flag.cause}
    stated = [flag for flag in test.get("flags", ()) if flag in causes]
    cause = _cause(scheme, operation, test["input"], reply) if stated else ""
    return [
        Difference("flags", f"one for its fault ({cause})" if cause else "none for a fault", flag)
        for flag in stated
        if not re.search(causes[flag], cause)
    ]


def _cause(scheme: Scheme, operation: Operation, given: Json, reply: Json) -> str:
    if "refused" in reply or operation.explain is None:
        return str(reply.get("refused", ""))
    result = outcome(partial(operation.explain, scheme, **operation.read_input(given)))
    return str(result) if isinstance(result, RefusedError) else ""
