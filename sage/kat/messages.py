"""Messages on which a signature's hashing goes wrong, though short ones pass."""

from isokat.base.randomness import Stream

LONGEST = 3300
"""The bytes of the longest message in NIST's files."""

WRAP = 2**16
"""A length of 16 bits wraps around here, so each set also signs a message that is longer."""


def long_message(stream: Stream) -> bytes:
    """Return a message to be signed that is a little longer than `WRAP`."""
    return stream.take(WRAP + 33)


def awkward_messages(stream: Stream, filling: int) -> dict[str, bytes]:
    """Return messages by their comments. One of `filling` bytes ends a block of SHAKE."""
    return {
        "both bits of SHAKE's padding share a byte": stream.take(filling - 1),
        "a long message with a zero byte": b"1\0" + stream.take(LONGEST - 2),
    }
