"""Why a chain stops, in the order in which it can."""

from isokat.base.errors import RefusedError


class ChainError(RefusedError):
    """Each kind has one `reason`, on both backends."""

    reason: str

    def __str__(self) -> str:
        return self.reason


class KernelError(ChainError):
    reason = "the kernel's points lack the order, or are dependent on one curve"


class GluingError(ChainError):
    reason = "the gluing is degenerate"


class StepError(ChainError):
    reason = "a step meets a zero, or its kernel is not isotropic"


class DoesNotSplitError(ChainError):
    reason = "the chain does not split in the fixed position"


class SingularFactorError(ChainError):
    reason = "the null point gives a singular curve"
