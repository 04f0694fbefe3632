"""Times highctidh's C functions for peers.py, which describes the lines."""

import ctypes
import json
import sys
import time
from base64 import b64decode, b64encode

from highctidh import ctidh

large = ctidh(2048)
library_512, library_2048 = (ctypes.CDLL(ctidh(size)._lib._name) for size in (512, 2048))


def validate(public: bytes) -> bytes:
    return bytes([library_512.highctidh_512_validate(public) & 1])


def action(secret: bytes) -> bytes:
    """The bare action from A = 0: highctidh's `csidh` would validate that curve first."""
    public = ctypes.create_string_buffer(large.pk_size)
    library_2048.highctidh_2048_action(public, bytes(large.pk_size), secret)
    return public.raw


def small_action(secret: bytes) -> bytes:
    public = ctypes.create_string_buffer(64)
    library_512.highctidh_512_action(public, bytes(64), secret)
    return public.raw


def exchange(secret: bytes) -> bytes:
    """Validate a curve other than A = 0, and act on it."""
    shared = ctypes.create_string_buffer(large.pk_size)
    library_2048.highctidh_2048_csidh(shared, OTHER_KEY, secret)
    return shared.raw


def secret_key(_: bytes) -> bytes:
    return bytes(large.generate_secret_key())


OTHER_KEY = action(secret_key(b""))
WORKS = {work.__name__: work for work in (validate, action, small_action, exchange, secret_key)}

for line in sys.stdin:
    request = json.loads(line)
    work = WORKS[request["work"]]
    inputs, start = list(map(b64decode, request["inputs"])), time.process_time()
    outputs = list(map(work, inputs))
    seconds = time.process_time() - start
    reply = {"seconds": seconds, "outputs": [b64encode(data).decode() for data in outputs]}
    print(json.dumps(reply), flush=True)
