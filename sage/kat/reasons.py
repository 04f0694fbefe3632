"""Whether a negative case is wrong for the reason that its flags state."""

import re
from typing import Any

from isokat.base.errors import RefusedError
from isokat.kat.compare import Difference
from isokat.kat.table import Operation, family_of
from isokat.kat.wire import Json, read_fields


def misstated_reasons(
    scheme: Any, operation: Operation, test: Json, reply: Json
) -> list[Difference]:
    """Compare each flag that names a fault with the cause that we find. `reply` is our answer."""
    causes = family_of(scheme.parameters).causes
    stated = [flag for flag in test.get("flags", ()) if flag in causes]
    cause = _cause(scheme, operation, test["input"], reply) if stated else ""
    return [
        Difference("flags", f"one for its fault ({cause})" if cause else "none for a fault", flag)
        for flag in stated
        if not re.search(causes[flag], cause)
    ]


def _cause(scheme: Any, operation: Operation, given: Json, reply: Json) -> str:
    if "refused" in reply or operation.explain is None:
        return str(reply.get("refused", ""))
    try:
        operation.explain(
            scheme, **read_fields(given, "input", operation.inputs, operation.optional)
        )
    except RefusedError as error:
        return str(error)
    return ""
