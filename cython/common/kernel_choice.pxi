# Which kernel a field gets: the best that the CPU has, unless ISOKAT_KERNEL names one.

from os import environ

from isokat.base.errors import InputError

KERNELS = ("portable", "mulx", "ifma")


def available_kernels():
    """Return the kernels that this CPU can run, slowest first."""
    runs = (True, field_mulx_digits(1), field_ifma_digits(1))
    return tuple(name for name, can_run in zip(KERNELS, runs) if can_run)


def best_kernel():
    """Return the best kernel that may be used."""
    available = available_kernels()
    name = environ.get("ISOKAT_KERNEL") or available[-1]
    if name not in available:
        raise InputError(f"ISOKAT_KERNEL is {name!r}, but this CPU has {', '.join(available)}")
    return name


cdef str init_kernel(field *F, p, bint batch):
    """Fill in F, and return its kernel's name. IFMA serves batches, and MULX single elements."""
    cdef size_t bits = p.bit_length()
    allowed = best_kernel()
    cdef size_t mulx_digits = 0 if allowed == "portable" else field_mulx_digits(bits)
    F.limbs = mulx_digits or (bits + 63) // 64
    if batch and allowed == "ifma":
        set_constants(F, p, field_ifma_digits(bits), 52)
        field_init_ifma(F)
        return "ifma"
    set_constants(F, p, F.limbs, 64)
    if mulx_digits:
        field_init_mulx(F)
        return "mulx"
    field_init_portable(F)
    return "portable"


cdef int set_constants(field *F, p, size_t digits, digit_bits) except -1:
    radix = 1 << digit_bits
    F.digits = digits
    F.p_negated_inverse = pow(-p, -1, radix)
    set_digits(F.p, p, digits, digit_bits)
    set_digits(F.p_plus_one, p + 1, digits, digit_bits)
    set_digits(F.twice_p, 2 * p, digits, digit_bits)
    return set_digits(F.r_squared, (1 << 2 * digits * digit_bits) % p, digits, digit_bits)


cdef int set_digits(limb *r, value, size_t digits, digit_bits) except -1:
    cdef size_t i
    mask = (1 << digit_bits) - 1
    for i in range(digits):
        r[i] = value & mask
        value >>= digit_bits
    return 0
