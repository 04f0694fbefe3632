"""The planted faults: their classes, and their rows in the manual."""

import re
from functools import cache

from isokat.base.plugins import plugins
from isokat.kat import encoding_for, stored_vectors
from isokat.kat.crosscheck.in_process import InProcess
from isokat.kat.crosscheck.peers import PeerSession
from isokat.kat.table import DEFAULT_REPEATS, scheme_for
from isokat.kat.transcoding import in_encoding
from isokat.parameters import lookup
from support.paths import ROOT

FAULT = r"[A-Z]\d+[a-c]?"
CLASSES = {
    name: value
    for module in plugins("support.faulty")
    for name, value in vars(module).items()
    if re.fullmatch(FAULT, name)
}
ROWS = [
    [cell.strip() for cell in line.replace("`", "").split("|")[1:-1]]
    for line in (ROOT / "docs" / "faults.md").read_text().splitlines()
    if re.match(rf"\| {FAULT} \|", line)
]


def encoding_of(fault, name):
    return InProcess(CLASSES[fault](name)).hello()["output"].get("encoding")


@cache
def whole_file(name, encoding):
    vectors, scheme = stored_vectors(name), scheme_for(lookup(name), "native")
    return list(in_encoding(scheme, encoding_for(name, encoding), vectors) if encoding else vectors)


def failing(fault, name, vectors):
    """Run a file's cases in order, as a device would, and yield the numbers of those that fail."""
    peer = InProcess(CLASSES[fault](name))
    scheme, hello = scheme_for(lookup(name), "native"), peer.hello()["output"]
    session = PeerSession(peer, scheme, hello, {}, name, DEFAULT_REPEATS)
    for vector in vectors:
        trial = session.encoded_trial(str(vector.test["tcId"]), vector)
        if session.offers(trial.op) and session.admits(trial) and session.observe(trial).failed:
            yield vector.test["tcId"]
