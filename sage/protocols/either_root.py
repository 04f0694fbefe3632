"""Answering for a field with another modulus, where its two roots of -1 give the same answer."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from isokat.base.errors import RefusedError, UnnamedRootError
from isokat.fields.quadratic import imaginary_unit

Method = TypeVar("Method", bound=Callable[..., Any])


def under_either_root(method: Method) -> Method:
    """Let a method of a scheme without an `i` try both roots, and answer or refuse if they agree.

    The scheme is made again as it is for a pickle. The arguments are read up to three times.
    """

    @wraps(method)
    def tried(scheme: Any, *arguments: Any, **keywords: Any) -> Any:
        try:
            return method(scheme, *arguments, **keywords)
        except UnnamedRootError as error:
            if scheme.i is not None:
                raise
            (make, given), root = scheme.__reduce__(), imaginary_unit(error.field)
            answers, refusals = [], []
            for i in root, -root:
                try:
                    answers.append(method(make(*given, i=i), *arguments, **keywords))
                except RefusedError as refusal:
                    refusals.append(refusal)
            if not answers:
                raise refusals[0] from None
            if refusals or answers[0] != answers[1]:
                raise
            return answers[0]

    return cast(Method, tried)
