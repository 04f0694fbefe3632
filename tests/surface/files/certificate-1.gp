default(recover, 0);
({if(1, \\ isokat certificate, format 1. Run: gp -q -f < FILE. Exit status 0 means that
\\ p is prime, and y^2 = x^3 + A x^2 + x is supersingular over F_p and lies on the floor.
p = 5326738796327623094747867617954605554069371494832722337612446642054009560026576537626892113026381253624626941643949444792662881241621373288942880288065659;
A = 0;
witness = 2; \\ the x-coordinate of a point of large order, on the curve or its twist
lucas = 3703639309; \\ the trace of a unit of large order modulo p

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
  order^2 > 4^2 * p && kronecker(A^2 - 4, p) == -1
);

if(holds() === 1, print("verified"); quit(0));
print("NOT verified"); quit(1)
)}); \\ The proof is one expression, so that a truncated copy is a syntax error.
quit(1);
