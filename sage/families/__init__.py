"""All that the tools know of each scheme, in a folder that is named after its family.

Each folder's `FAMILY` lists its parts. `isokat.base.plugins.family_part` finds them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.benchmarks.running import Contest
from isokat.checks.searching import Search
from isokat.checks.steps import Checks
from isokat.kat.crosscheck.library.binding import Binding
from isokat.kat.crosscheck.rules import Rules
from isokat.kat.encoding import Encoding
from isokat.kat.identification import Findings
from isokat.kat.identification.typed import Key
from isokat.kat.nist import RspFormat
from isokat.kat.readers import Reader
from isokat.kat.table import OperationTable
from isokat.protocols.signatures import Signer


@dataclass(frozen=True, kw_only=True)
class Family:
    """A family's parts. None declares one absent, and leaving one out is an error."""

    table: OperationTable
    """For `generate`, `verify`, `serve` and `crosscheck`."""
    rules: type[Rules]
    """The policies and diagnoses of `crosscheck`."""
    library: type[Binding] | None
    """The C functions that `--library` calls. Their `interface` needs no cross-checker."""
    checks: Checks | None
    """For `isokat check`."""
    encodings: Callable[[Any], Sequence[Encoding]] | None
    """Other projects' bytes for the keys of a set."""
    identify: Callable[[Any, Key, Key], Findings] | None
    """Takes the scheme, a secret and a public key, for `isokat identify`."""
    search: Search | None
    """For `isokat search`."""
    rsp: RspFormat | None
    """NIST's known-answer files."""
    signer: Signer | None
    """For `isokat signature`."""
    readers: Sequence[Reader] | None
    """Other projects' files that `verify` reads."""
    contests: Callable[[], Sequence[Contest]] | None
    """For `isokat bench`."""
