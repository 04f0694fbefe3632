"""All that the tools know of each scheme, in a folder that is named after its family.

Each part has the same name in every folder: docs/adding-a-scheme.md lists them. `FAMILY` hands
them to the engines, which find it by `isokat.base.plugins.family_part`.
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
from isokat.kat.identification.typed import TypedKey
from isokat.kat.leaks.classes import Secrets
from isokat.kat.nist import RspFormat
from isokat.kat.readers import Reader
from isokat.kat.table import OperationTable
from isokat.protocols.signatures import Signer


@dataclass(frozen=True, kw_only=True)
class Family:
    """A family's parts. None declares one absent, and leaving one out is an error.

    A part that is added later has a default, so that a user's own family goes on working.
    """

    table: OperationTable
    """For `generate`, `verify`, `serve` and `crosscheck`."""
    rules: type[Rules]
    """The policies and diagnoses of `crosscheck`."""
    checks: Checks | None
    """For `isokat check`."""
    encodings: Callable[[Any], Sequence[Encoding]] | None
    """Other projects' bytes for the keys of a set."""
    identify: Callable[[Any, TypedKey, TypedKey], Findings] | None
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
    library: type[Binding] | None = None
    """The C functions that `--library` calls. Their `interface` needs no cross-checker."""
    leaks: type[Secrets] | None = None
    """The secrets that `isokat leaks` compares. It needs `library`."""
