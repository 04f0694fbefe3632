"""SQIsign's operations, from the lowest layer up."""

from dataclasses import replace
from functools import partial

from isokat.families.sqisign import trace
from isokat.families.sqisign.operations import signing, verifying
from isokat.kat.operations import KEYGEN, SIGN, VERIFY, verifications
from isokat.protocols.sqisign import SQIsign

OPERATIONS = (
    *verifying.LAYERS,
    *signing.LAYERS,
    replace(KEYGEN, trace=partial(trace.noted, SQIsign.keygen)),
    replace(SIGN, trace=partial(trace.noted, SQIsign.sign)),
    replace(VERIFY, batch=verifications, trace=trace.verification),
)
