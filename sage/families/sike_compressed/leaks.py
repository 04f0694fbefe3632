"""The secrets that `isokat leaks` compares, for compressed SIKE."""

from isokat.families.sike.leaks import SikeSecrets


class CompressedSikeSecrets(SikeSecrets):
    """Compression searches for a basis on a curve that the secret fixes, and that is published."""

    left_out = {
        "keygen": "compression branches on the public key that it makes",
        "encapsulate": "compression branches on the ciphertext that it makes",
    }
