"""The signature's keys are those of SIDH's side b."""

from isokat.families.sidh import identify as sidh
from isokat.kat.identification import Findings
from isokat.kat.identification.typed import TypedKey
from isokat.protocols.sidh import SIDH
from isokat.protocols.yoo import Yoo


def search(yoo: Yoo, secret: TypedKey, public: TypedKey) -> Findings:
    """Search as for SIDH, and keep the matches of side b."""
    matches, notes = sidh.search(SIDH(yoo.parameters, backend=yoo.backend), secret, public)
    return Findings([match for match in matches if match.secret.startswith("side b")], notes)
