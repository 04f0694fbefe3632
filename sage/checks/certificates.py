"""PARI/GP scripts that prove a curve supersingular, with none of our code."""

from string import Template
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, InvalidCurveError, RefusedError
from isokat.checks.levels import Location, locate
from isokat.checks.primality import lucas_witness
from isokat.checks.supersingularity import (
    by_isogeny_walk,
    order_margin,
    order_witness,
    quadratic_extension,
    read_curve,
)
from isokat.fields.ring import Element

CERTIFICATE_VERSION = 1
WALK_CERTIFICATE_VERSION = 2

# GP exits with 0 after an error unless `recover` is off, and at the end of its input. So all that
# follows is one expression: a failed step cannot reach quit(0), and a cut is a syntax error.
_SCRIPT = Template(r"""default(recover, 0);
({if(1, \\ isokat certificate, format $version. Test: gp -q -f < FILE | grep -x verified
\\ A match means: p is prime, and y^2 = x^3 + A x^2 + x is supersingular over F_p and lies $place.
p = $p;
A = $A;
witness = $x; \\ the x-coordinate of a point of large order, on the curve or its twist
lucas = $t; \\ the trace of a unit of large order modulo p

\\ For coprime numbers Q, raise g to the product of all but one of them, for each one.
(tree(g, Q, power) =
  if(#Q == 1, return([g]));
  my(low = Q[1 .. #Q \ 2], high = Q[#Q \ 2 + 1 .. #Q]);
  concat(tree(power(g, vecprod(high)), low, power), tree(power(g, vecprod(low)), high, power))
);

(holds() =
  my(F = factor(p + 1, 2^20), q = F[, 1]~, Q = vector(#q, i, q[i]^F[i, 2]));
  if(p < 5 || vecprod(Q) != p + 1 || vecmax(q) > 2^20 || !vecmin(isprime(q)), return(0));

  \\ Morrison's test. Modulo any prime r dividing p, the order of u divides r - 1 or r + 1.
  \\ It is a multiple of m > sqrt(p) + 1, so r = p.
  my(u = Mod(Mod(1, p) * 'y, 'y^2 - lucas * 'y + 1), U = tree(u, Q, (g, k) -> g^k));
  my(m = prod(i = 1, #q, if(gcd(lift(trace(U[i]^(Q[i] / q[i])) - 2), p) == 1, Q[i], 1)));
  if(u^(p + 1) != 1 || (m - 1)^2 <= p, return(0));

  \\ E is the twist of the curve by f, so it has p + 1 points exactly if the curve has.
  my(f = Mod(witness^3 + A * witness^2 + witness, p));
  if(A < 0 || A >= p || (A^2 - 4) % p == 0 || f == 0, return(0));
  my(E = ellinit([0, A * f, 0, f^2, 0]), P = [f * witness, f^2]);
  if(!ellisoncurve(E, P) || ellmul(E, P, p + 1) != [0], return(0));

  \\ By Hasse's bound, p + 1 is the only possible multiple of so large an order.
  my(T = tree(P, Q, (g, k) -> ellmul(E, g, k)));
  my(order = prod(i = 1, #q, ellorder(E, T[i], Q[i])));
  order^2 > $margin^2 * p && $level
);

if(holds() === 1, print("verified"); quit(0));
print("NOT verified"); quit(1)
)}); \\ The proof is one expression, so that a truncated copy is a syntax error.
quit(1);
""")

_WALK_SCRIPT = Template(r"""default(recover, 0);
({if(1, \\ isokat certificate, format $version. Test: gp -q -f < FILE | grep -x verified
\\ A match means: p is prime, and the curve is supersingular over F_p[z] / modulus.
p = $p;
modulus = $modulus;
curve = $curve; \\ a1, a2, a3, a4, a6

(neighbours(j) = \\ the modular polynomial of level 2
  'Y^3 + (1488 * j - j^2 - 162000) * 'Y^2 + (1488 * j^2 + 40773375 * j + 8748000000) * 'Y
  + j^3 - 162000 * j^2 + 8748000000 * j - 157464000000000
);

\\ Whether a path in the 2-isogeny graph over F_p^2 goes on, never turning back.
(endless(previous, j) =
  for(step = 1, logint(p, 2) + 2,
    my(f = neighbours(j) \ ('Y - previous), b = polcoef(f, 1), root);
    if(!issquare(b^2 - 4 * polcoef(f, 0), &root), return(0));
    [previous, j] = [j, (root - b) / 2]);
  1
);

\\ Sutherland's test. An ordinary j lies in a volcano of depth at most log2(p) + 1, and one of
\\ its three paths descends to a dead end.
(holds() =
  if(p < 5 || !isprime(p) || poldegree(Mod(1, p) * modulus) != 2, return(0));
  if(!polisirreducible(Mod(1, p) * modulus), return(0));
  my(g = ffgen(Mod(1, p) * modulus), E = ellinit(subst(curve, 'z, g) * g^0));
  if(#E == 0, return(0));
  my(F = factor(neighbours(E.j)), first = [-polcoef(f, 0) | f <- F[, 1], poldegree(f) == 1]);
  #first == #F~ && vecmin([endless(E.j, j) | j <- first])
);

if(holds() === 1, print("verified"); quit(0));
print("NOT verified"); quit(1)
)}); \\ The proof is one expression, so that a truncated copy is a syntax error.
quit(1);
""")

_LEVELS = {
    Location("floor"): "kronecker(A^2 - 4, p) == -1",
    Location("surface", 1): "kronecker(A + 2, p) == -1 && kronecker(A - 2, p) == -1",
    Location("surface", 2): "kronecker(A + 2, p) == 1 && kronecker(A - 2, p) == 1",
}


@_sage.own_settings()
def gp_certificate(A: Element) -> str:
    """Return the script for a coefficient in F_p. Only integers of ours are written into it."""
    p, witness = int(A.parent().order()), order_witness(A)
    if witness is None or witness.order is None:
        raise InvalidCurveError("ordinary curve: it is not supersingular")
    t = lucas_witness(p)
    if t is None:
        raise RefusedError("p could not be proved prime")
    location = locate(A)
    return _SCRIPT.substitute(
        version=CERTIFICATE_VERSION,
        place=f"on {location}",
        p=p,
        A=int(A),
        x=witness.x,
        t=t,
        margin=order_margin(p),
        level=_LEVELS[location],
    )


@_sage.own_settings()
def walk_certificate(curve: Any) -> str:
    """Return the script for a Sage curve or a coefficient A over any F_p or F_p^2 with p > 3."""
    E = read_curve(curve, above=3)
    if E.base_ring().degree() > 2:
        raise InputError("a certificate is written for a curve over F_p or F_p^2")
    if not by_isogeny_walk(E):
        raise InvalidCurveError("ordinary curve: it is not supersingular")
    F = E.base_ring()

    def written(polynomial: Any) -> str:
        terms = [f"{int(c)}{z}" for c, z in zip(polynomial, ("", " * 'z", " * 'z^2"), strict=False)]
        return " + ".join(terms) or "0"

    return _WALK_SCRIPT.substitute(
        version=WALK_CERTIFICATE_VERSION,
        p=int(F.characteristic()),
        modulus=written(quadratic_extension(F).modulus().list()),
        curve=f"[{', '.join(written(a.polynomial().list()) for a in E.a_invariants())}]",
    )
