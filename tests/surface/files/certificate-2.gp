default(recover, 0);
({if(1, \\ isokat certificate, format 2. Test: gp -q -f < FILE | grep -x verified
\\ A match means: p is prime, and the curve is supersingular over F_p[z] / modulus.
p = 431;
modulus = 1 + 0 * 'z + 1 * 'z^2;
curve = [0, 6, 0, 1, 0]; \\ a1, a2, a3, a4, a6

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
