"""From the arguments of Sage's `E.isogeny` to legs, which end on the curve and map that Sage gives.

Sage reaches a `codomain` or `model` by the first isomorphism that it finds from its own image
curve, and that fixes the sign. So the legs go by way of that very curve.
"""

from math import prod
from typing import Any, NamedTuple

from isokat import _sage
from isokat.base.errors import InputError, RefusedError, brief, unknown
from isokat.base.integers import Factors, as_integer, as_scalar, multiply_out
from isokat.isogenies.kernels import KernelPoints, KernelPolynomial, KernelX, read_kernel
from isokat.isogenies.legs import Leg, require_expandable
from isokat.isogenies.models import isomorphism, read_field
from isokat.isogenies.quotients import Quotients

_MODELS = "montgomery", "short_weierstrass", "sage"
_ALGORITHMS = "factored", "traditional", "velusqrt"


class IsogenyOptions(NamedTuple):
    """What `Isogeny` is given, beside the curve and the kernel."""

    degree: Any = None
    codomain: Any = None
    model: str | None = None
    algorithm: str | None = None
    velu_sqrt_bound: Any = None
    backend: str | None = None

    @property
    def as_sage(self) -> bool:
        return self.codomain is not None or self.model is not None


def legs_for(E: Any, K: Any, options: IsogenyOptions) -> list[Leg]:
    """Return the legs of `Isogeny(E, K, ...)`."""
    _check(E, options)
    if K is None:
        return _between(E, options)
    kernel = read_kernel(E, K)
    try:
        return _legs(E, kernel, options)
    except RefusedError:
        if not (isinstance(kernel, KernelPolynomial) and kernel.otherwise):
            raise
    return _legs(E, kernel.otherwise, options)


def _check(E: Any, options: IsogenyOptions) -> None:
    F, codomain = read_field(E), options.codomain
    if codomain is not None and options.model is not None:
        raise InputError("give a codomain or a model, not both")
    if codomain is not None and not (hasattr(codomain, "a1") and codomain.base_ring() == F):
        raise InputError(f"the codomain must be a Sage curve over E's field, not {brief(codomain)}")
    if options.model is not None and options.model not in _MODELS:
        raise unknown("model", options.model, _MODELS)
    if options.algorithm is not None and options.algorithm not in _ALGORITHMS:
        raise unknown("algorithm", options.algorithm, _ALGORITHMS)
    if options.degree is not None and (n := as_scalar(options.degree, "the degree")) < 1:
        raise InputError(f"the degree must be positive, not {brief(n)}")


def _legs(E: Any, kernel: Any, options: IsogenyOptions) -> list[Leg]:
    path, model = Quotients(E, options.backend, as_velu=options.as_sage), options.model
    if isinstance(kernel, KernelX):
        path.by_x(kernel.x, options.degree)
    elif isinstance(kernel, KernelPolynomial):
        path.by_polynomial(kernel.h)
    elif _by_generators(path, kernel, options):
        model = None
    degree = prod(leg.degree for leg in path.legs)
    if options.degree is not None and degree != as_scalar(options.degree, "the degree"):
        raise RefusedError(
            f"the kernel does not have the order {brief(options.degree)}: "
            f"its order is {brief(degree)}"
        )
    if options.codomain is not None:
        _move_to(path, options.codomain)
    elif model not in (None, "sage"):
        _move_to(path, _in_model(path.curve, model))
    return path.finished()


def _by_generators(path: Quotients, kernel: KernelPoints, options: IsogenyOptions) -> bool:
    """Take them in Sage's order. Tell whether its square-root Velu has reached the model itself."""
    is_alone, degree = len(kernel.points) == 1, options.degree
    hints = [n or (degree and as_scalar(degree, "the degree")) for n in kernel.orders]
    path.points = list(kernel.points)
    path.by_whole_torsion(hints)
    for hint in hints:
        order = path.order(path.points[0], degree if is_alone else None, hint)
        large = _by_square_root(path, kernel, order, options)
        if is_alone and large == [order] and options.algorithm != "factored":
            _square_root_step(path, path.points.pop(), order, options.model)
            return True
        rest = prod(map(multiply_out, large))
        small = tuple((ell, e) for ell, e in order if rest % ell)
        path.by_point(rest * path.points[0] if large else path.points.pop(0), small)
        for step in large:
            rest //= multiply_out(step)
            K = rest * path.points[0] if rest > 1 else path.points.pop(0)
            _square_root_step(path, K, step, None)
    return False


def _by_square_root(
    path: Quotients, kernel: KernelPoints, order: Factors, options: IsogenyOptions
) -> list[Factors]:
    """Return the degrees that Sage takes by square-root Velu, whose images are other models."""
    E, algorithm = path.domain, options.algorithm
    if not options.as_sage or E.base_ring().characteristic() <= 3 or algorithm == "traditional":
        return []
    if algorithm == "velusqrt":
        return [order] if order else []
    if algorithm is None and kernel.orders == [None]:
        return []
    default = _sage.load("sage.schemes.elliptic_curves.hom_velusqrt")._velu_sqrt_bound.get()
    bound = options.velu_sqrt_bound or default
    if bound != _sage.Infinity:
        bound = as_integer(bound, "velu_sqrt_bound")
    return [((ell, 1),) for ell, e in order if ell > bound for _ in range(e)]


def _square_root_step(path: Quotients, K: Any, order: Factors, model: str | None) -> None:
    """Sage starts from a short model, and reaches a curve with a2 != 0 before the model."""
    path.points.insert(0, K)
    _move_to(path, path.curve.short_weierstrass_model())
    path.by_point(path.points.pop(0), order)
    path.follow(isomorphism(path.curve, 1, 1, 0, 0))
    _move_to(path, _in_model(path.curve, "short_weierstrass" if model in (None, "sage") else model))


def _in_model(E: Any, model: str | None) -> Any:
    try:
        return _sage.load("sage.schemes.elliptic_curves.ell_field").compute_model(E, model)
    except (ValueError, ArithmeticError):
        raise RefusedError(f"Sage finds no {model} model of the image over its field") from None


def _move_to(path: Quotients, codomain: Any) -> None:
    try:
        onto = path.curve.isomorphism_to(codomain)
    except ValueError:
        is_twist = path.curve.j_invariant() == codomain.j_invariant()
        cause = "it is a twist" if is_twist else "it has another j-invariant"
        raise RefusedError(f"the codomain is not isomorphic to the image: {cause}") from None
    path.follow(onto)


def _between(E: Any, options: IsogenyOptions) -> list[Leg]:
    """Let Sage find the kernel of the normalised isogeny of this degree to the codomain."""
    if options.codomain is None or options.degree is None:
        raise InputError("without a kernel, both the codomain and the degree are needed")
    require_expandable(degree := as_scalar(options.degree, "the degree"))
    try:
        theirs = E.isogeny(None, options.codomain, _sage.ZZ(degree))
    except (ValueError, NotImplementedError, ArithmeticError) as error:
        raise RefusedError(f"Sage finds no kernel from the codomain and degree: {error}") from None
    path = Quotients(E, options.backend, as_velu=True)
    path.by_polynomial(theirs.kernel_polynomial())
    ontos = path.curve.isomorphisms(options.codomain)
    path.follow(next(w for w in ontos if w.u == theirs.scaling_factor()))
    return path.finished()
