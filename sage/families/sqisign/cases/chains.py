"""The cases of one theta step and of the whole chain, which show what the hash would hide."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.backends.theta import Product
from isokat.base.randomness import Stream
from isokat.curves.sqisign import combination
from isokat.curves.theta.chain import glue
from isokat.curves.theta.structure import H, double, normalised, surface
from isokat.curves.xline import montgomery_curve, multiply, x_point
from isokat.deuring.matrices import Matrix, times
from isokat.families.sqisign.cases.samples import Sample, sample_of
from isokat.kat.table import Case, Group, Values
from isokat.protocols.sqisign import SQIsign


def _product(sample: Sample, M: Matrix) -> Product:
    """Return the curves and the kernel of the sample, with another matrix."""
    claim, field, n = sample.claim, sample.field, sample.parameters.response_bits + 2
    verifier, F = sample.sqisign.verifier, field.field
    basis = [x_point(F, field.element(x)) for x in verifier.basis(sample.A_chl, n, claim.hint_chl)]
    E = montgomery_curve(F, field.element(sample.A_chl))
    aux = verifier.basis(claim.A_aux, n, claim.hint_aux)
    T1, T2 = (
        [field.value(combination(M[k], M[k + 2], basis, n, E).affine()), aux[k]] for k in (0, 1)
    )
    return Product(sample.A_chl, claim.A_aux, T1, T2)


def _second_step(sample: Sample, M: Matrix) -> Values:
    """Glue, and return the next kernel with two points of order 32."""
    (A1, A2, T1, T2, _), field = _product(sample, M), sample.field
    F, scale = field.field, 2 ** (sample.parameters.response_bits - 4)
    curves = [montgomery_curve(F, field.element(A)) for A in (A1, A2)]
    U1, U2 = (
        [multiply(scale, x_point(F, field.element(x)), E) for x, E in zip(T, curves, strict=True)]
        for T in (T1, T2)
    )
    Delta, points, _ = glue(curves, U1, U2, 4, ())
    on = surface(H(Delta))
    vectors = *(double(double(P, on), on) for P in points), *points
    K1, K2, *rest = ([*map(field.value, normalised(v))] for v in vectors)
    return {"K1": K1, "K2": K2, "points": rest}


def _steps(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    sample = sample_of(sqisign)
    M, p = sample.claim.M, sqisign.parameters.p
    yield Case("the second step of a signature", given := _second_step(sample, M))
    yield Case("another kernel", _second_step(sample, times(M, (1, 4, 0, 1))))
    factor = stream.below(p), stream.below(p)
    scaled = {key: [sqisign.line.multiply(factor, x) for x in given[key]] for key in ("K1", "K2")}
    yield Case("in another scale, with no points", scaled | {"points": []})
    skew = _second_step(sample, times(M, (5, 0, 0, 1)))
    yield Case("the first column is multiplied by 5", skew, ["NotIsotropic"], valid=False)
    for name in "K1", "K2":
        zero = {**given, name: [given[name][1]] * 4}
        yield Case(f"three of HS({name}) are 0", zero, ["ThetaZero"], valid=False)


def _chains(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    sample, e = sample_of(sqisign), sqisign.parameters.response_bits

    def case(comment: str, M: Matrix, flags: Sequence[str] = (), valid: bool = True) -> Case:
        A1, A2, T1, T2, _ = _product(sample, M)
        return Case(comment, {"A1": A1, "A2": A2, "T1": T1, "T2": T2, "e": e}, flags, valid)

    M = sample.claim.M
    yield case("the chain of a signature", M)
    yield case(
        "the first column is multiplied by 1 + 2^e", times(M, (1 + 2**e, 0, 0, 1)), ["Alias"]
    )
    yield case("the second is, which exchanges the factors", times(M, (1, 0, 0, 1 + 2**e)))
    for comment, flag, changed in sample.changed_matrices():
        yield case(comment, changed, [flag], valid=False)
    yield case("the columns are equal", times(M, (1, 1, 0, 0)), ["Matrix"], valid=False)


def groups(sqisign: SQIsign) -> list[Group]:
    """Return the groups."""
    return [
        Group("theta_step", "a step between Jacobians", partial(_steps, sqisign)),
        Group("chain", "from a product to a product", partial(_chains, sqisign)),
    ]
