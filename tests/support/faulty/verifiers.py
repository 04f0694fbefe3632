"""Faults that any verifier of signatures can have. Each family plants them under its own names."""

from support.faulty import OnOurs


def until_zero(a, b):
    """Compare as strncmp does."""
    return a.partition(b"\0")[:2] == b.partition(b"\0")[:2]


class ShortLength(OnOurs):
    def verify(self, public, message, signature):
        return self.ours.verify(public, message[: len(message) % 2**16], signature)


class SmallBuffer(OnOurs):
    def verify(self, public, message, signature):
        return self.ours.verify(public, message[:4096], signature)


class ShortLengthSigner(OnOurs):
    def sign(self, secret, message, seed):
        return self.ours.sign(secret, message[: len(message) % 2**16], seed)


class Caching(OnOurs):
    """Accepts at once what it accepted in the call before, but for the message's last byte."""

    last = None

    def remembered(self, public, message, signature):
        return public, message[:-1], signature

    def verify(self, *inputs):
        is_valid = self.remembered(*inputs) == self.last or self.ours.verify(*inputs)
        self.last = self.remembered(*inputs) if is_valid else None
        return is_valid
