"""SQIsign's groups of test cases."""

from functools import partial

from isokat.families.sqisign.cases import (
    chains,
    forgeries,
    layers,
    near_misses,
    signatures,
    signing,
)
from isokat.families.sqisign.cases.samples import sample_group
from isokat.kat.forgeries import with_twins
from isokat.kat.table import Group, RandomGroup
from isokat.protocols.sqisign import SQIsign


def groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    """Return the groups."""
    found = [g for part in (layers, chains, signatures, forgeries) for g in part.groups(sqisign)]
    found += [
        sample_group(sqisign, "awkward messages", signatures.messages),
        *near_misses.groups(sqisign),
        *signing.groups(sqisign),
    ]
    return with_twins(found, "verify", partial(near_misses.twins, sqisign))
