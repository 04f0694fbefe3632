"""Write a C header, which also compiles as C++: a table of cases for each operation."""

import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO, Any

from isokat.fields.encoding import byte_length
from isokat.kat.answers import other_answer
from isokat.kat.encoding import operation_in
from isokat.kat.selection import Order, selected_vectors
from isokat.kat.table import Operation, Scheme, table_of
from isokat.kat.wire import Codec, Json
from isokat.kat.writers import stem
from isokat.parameters import ParameterSet

_TERMS = """Copy them freely.
 * SPDX-License-Identifier: CC0-1.0
 *
 * Run each case `repeats` times: a faulty program passes some by chance.
 * A case with `policy` set has two right verdicts: to accept it, and to refuse it.
 * Where a table has alt_ members, either all the out_ values or all the alt_ values are right. */
"""

_TYPES = """\
#include <stddef.h>
#include <stdint.h>

#ifndef ISOKAT_HEADER_VERSION
#define ISOKAT_HEADER_VERSION 1

typedef enum {
    ISOKAT_NONE,    /* left out, or the point at infinity */
    ISOKAT_NUMBER,  /* number; a truth value is 0 or 1 */
    ISOKAT_NUMBERS, /* numbers[length] */
    ISOKAT_INTEGER, /* bytes[length], little-endian, times the sign in number */
    ISOKAT_BYTES,   /* bytes[length] */
    ISOKAT_TEXT,    /* bytes[length], then a zero */
    ISOKAT_LIST     /* items[length]; an element of F_p^2 is real, imaginary */
} isokat_kind;

typedef struct isokat_value {
    isokat_kind kind;
    int32_t number;
    size_t length;
    const uint8_t *bytes;
    const int32_t *numbers;
    const struct isokat_value *items;
} isokat_value;

#endif
"""


def supports(parameters: ParameterSet) -> bool:
    """The format holds every set."""
    return True


def file_name(parameters: ParameterSet, encoding: str | None) -> str:
    """Return `<set>.h`, or `<set>.<encoding>.h`."""
    return f"{stem(parameters, encoding)}.h"


def write(order: Order) -> None:
    """Write the arrays of all the values, and then a table for each operation."""
    parameters, name = order.parameters, order.path.stem
    prefix = "isokat_" + re.sub(r"\W", "_", name).lower()
    operation = partial(operation_in, parameters, order.key_format)
    with order.open() as file, ExitStack() as stack:
        file.write(f"/* Known answers for {name}, written by isokat. {_TERMS}")
        file.write(f"#ifndef {prefix.upper()}_H\n#define {prefix.upper()}_H\n\n{_TYPES}\n")
        file.write(f"#define {prefix.upper()}_SEED {_literal(order.case_seed)}\n\n")
        arrays = _Arrays(file, prefix, byte_length(parameters.p))
        rows: dict[str, IO[str]] = {}  # the tables follow all the arrays that they point to
        for group, test in selected_vectors(order):
            if (op := group["op"]) not in rows:
                rows[op] = stack.enter_context(TemporaryFile("w+"))  # noqa: SIM115
            rows[op].write(_row(arrays, order.scheme, operation(op), test))
        for op, table in rows.items():
            _write_table(file, f"{prefix}_{op}", operation(op), table)
        file.write("\n#endif\n")


def _literal(text: str) -> str:
    """Return a string literal in which no byte can end it or start a trigraph."""
    characters = (
        chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}"
        for byte in text.encode(errors="surrogatepass")
    )
    return f'"{"".join(characters)}"'


def _value(kind: str, number: int = 0, length: int = 0, **pointers: str) -> str:
    members = ", ".join(pointers.get(name, "0") for name in ("bytes", "numbers", "items"))
    return f"{{ISOKAT_{kind}, {number}, {length}, {members}}}"


class _Arrays:
    """Turns values into initialisers, and writes the arrays that those point to."""

    def __init__(self, file: IO[str], prefix: str, integer_length: int) -> None:
        self._file, self._prefix, self._integer_length = file, prefix, integer_length
        self._count = 0

    def fields(self, codecs: Mapping[str, Codec], written: Json) -> Iterator[str]:
        for name, codec in codecs.items():
            value = codec.read(written[name], name) if name in written else None
            yield self._initialiser(value, written.get(name))

    def _initialiser(self, value: Any, written: Any) -> str:
        """`written` is the value's JSON, which tells a small number from a large integer."""
        if value is None:
            return _value("NONE")
        if isinstance(written, int):
            return _value("NUMBER", int(written))
        if isinstance(value, int):
            length = max(self._integer_length, (value.bit_length() + 7) // 8)
            data = self._array("uint8_t", abs(value).to_bytes(length, "little"))
            return _value("INTEGER", -1 if value < 0 else 1, length, bytes=data)
        if isinstance(value, bytes) and re.fullmatch("[0-9a-f]*", written):
            content = bytes.fromhex(written)
            return _value("BYTES", 0, len(content), bytes=self._array("uint8_t", content or [0]))
        if isinstance(written, str):
            text = written.encode()
            return _value("TEXT", 0, len(text), bytes=self._array("uint8_t", text + b"\0"))
        if written and all(isinstance(item, int) for item in written):
            return _value("NUMBERS", 0, len(written), numbers=self._array("int32_t", written))
        items = [self._initialiser(*pair) for pair in zip(value, written, strict=True)]
        pointer = self._array("isokat_value", items) if items else "0"
        return _value("LIST", 0, len(items), items=pointer)

    def _array(self, ctype: str, items: Any) -> str:
        self._count += 1
        name = f"{self._prefix}_{self._count}"
        self._file.write(f"static const {ctype} {name}[] = {{{','.join(map(str, items))}}};\n")
        return name


def _row(arrays: _Arrays, scheme: Scheme, operation: Operation, test: Json) -> str:
    is_valid = test["result"] == "valid"
    members = [
        str(test["tcId"]),
        _literal(test["comment"]),
        _literal(" ".join(test["flags"])),
        str(int("refused" in test)),
        *arrays.fields({**operation.inputs, **operation.optional}, test["input"]),
        *arrays.fields(operation.outputs, test.get("output", {})),
        str(table_of(scheme.parameters).attempts(test["flags"], is_valid)),
        str(int(test.get("mayRefuse", False) or test.get("mayAccept", False))),
    ]
    if operation.other_form:
        other = other_answer(scheme, operation, test["input"], test)
        members += arrays.fields(operation.outputs, other["output"] if other else {})
    return f"    {{{', '.join(members)}}},\n"


def _write_table(file: IO[str], name: str, operation: Operation, rows: IO[str]) -> None:
    fields = [f"in_{field}" for field in (*operation.inputs, *operation.optional)]
    fields += [f"out_{field}" for field in operation.outputs]
    others = ", ".join(f"alt_{field}" for field in operation.outputs)
    last = f"    isokat_value {others};\n" if operation.other_form else ""
    file.write(
        "\ntypedef struct {\n    long id;\n    const char *comment, *flags;\n    int refused;\n"
        f"    isokat_value {', '.join(fields)};\n    int repeats, policy;\n"
        f"{last}}} {name}_case;\n\n"
        f"static const {name}_case {name}[] = {{\n"
    )
    rows.seek(0)
    copyfileobj(rows, file)
    file.write(f"}};\n#define {name.upper()}_COUNT (sizeof {name} / sizeof {name}[0])\n")
