"""The authors' reading of a secret key's bytes, which a port of their code may declare."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from isokat.base.errors import RefusedError
from isokat.curves.dctidh_layout import Choice
from isokat.kat.encoding import Encoding
from isokat.kat.table import Values
from isokat.parameters.families.dctidh import DctidhParameters
from isokat.protocols.dctidh.keys import decode_secret, encode_secret


@dataclass(frozen=True)
class AuthorsSigns(Encoding):
    """A secret becomes the bytes from which the authors' program applies the same exponents.

    Such a program has no input `signs`, so no request names them. A malformed key stays as it is.
    """

    parameters: DctidhParameters

    ops: ClassVar[Collection[str]] = ("exponents", "validate", "public_key", "shared_secret")
    key_fields: ClassVar[Collection[str]] = ()

    def encode_input(self, given: Values) -> Values:
        plain = {name: value for name, value in given.items() if name != "signs"}
        if given.get("signs") == "authors":
            return plain
        return self._converted(plain, self.parameters.layout.for_authors_program)

    def decode_input(self, given: Values) -> Values:
        if "signs" in given:
            return given
        return self._converted(given, self.parameters.layout.as_authors_apply)

    def _converted(
        self, given: Values, convert: Callable[[Sequence[Choice]], list[Choice]]
    ) -> Values:
        if "secret" not in given:
            return given
        try:
            key = decode_secret(given["secret"], self.parameters)
        except RefusedError:
            return given
        return {**given, "secret": encode_secret(convert(key), self.parameters)}


def encodings(parameters: DctidhParameters) -> list[Encoding]:
    """Return the one encoding. For a hardened set it changes no key."""
    program = (
        "AndHell/hardenedCTIDH cd7c509" if parameters.hardened else "PaZeZeVaAt/dCTIDH ec5df98"
    )
    return [AuthorsSigns("authors", f"secret keys as {program} applies them", parameters)]
