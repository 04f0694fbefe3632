"""One module for each `--format` of `generate`, named after it. Each has

- `supports(parameters)`, which tells whether the format can hold the set;
- `file_name(parameters, encoding)`;
- `write(order)`, which writes that file through `order.open()`.
"""

from isokat.kat.encoding import encoding_for
from isokat.parameters import ParameterSet


def stem(parameters: ParameterSet, encoding: str | None) -> str:
    """Return `<set>`, or `<set>.<encoding>`."""
    name = parameters.name
    return name if encoding is None else f"{name}.{encoding_for(parameters, encoding).name}"
