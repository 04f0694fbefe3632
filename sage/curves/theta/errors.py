"""Why `split_chain` stops, in the order in which it can, and why a kernel gives no product."""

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


class SplittingError(ChainError):
    reason = "the chain does not split in the fixed position"


class SingularFactorError(ChainError):
    reason = "the null point gives a singular curve"


class NotIsotropicError(RefusedError):
    """The Weil pairing of the product is not trivial on the kernel."""


class DoesNotSplitError(RefusedError):
    """The kernel is isotropic, but the quotient is no product of two curves over their field."""


def does_not_split(instead: str = "a Jacobian") -> DoesNotSplitError:
    """Return the refusal of an isotropic kernel, which says what the quotient is."""
    return DoesNotSplitError(
        f"the kernel is isotropic, but the quotient does not split: it is {instead}"
    )
