"""Faults of the x-line (X)."""

from support.faulty import OnOurs


class X1(OnOurs):
    def decompose(self, m):
        """Add a vector of the lattice, which leaves a + b lambda as it is."""
        (a, b), (v, u) = self.ours.decompose(m), self.parameters.decomposition.e1
        return a + 2 * v, b + 2 * u


class X2a(OnOurs):
    def chain(self, a, b, x):
        return self.ours.chain(*(n - (n >> 127 << 127) if n > 0 else n for n in (a, b)), x)


class X2b(OnOurs):
    def chain(self, a, b, x):
        return self.ours.chain(abs(a), abs(b), x)


class X3a(OnOurs):
    def endo(self, m, x):
        a, b = self.ours.decompose(m)
        return self.ours.chain(a, -b, x)


class X3b(OnOurs):
    def endo(self, m, x):
        return self.ours.ladder(m, x)


class X4(OnOurs):
    def ladder(self, m, x):
        """Invert Z by Fermat, so that infinity comes out as 0."""
        return self.ours.ladder(m, x) or (0, 0)
