"""Faults of CSURF and radical isogenies (R)."""

from isokat.curves import minus_model, radical
from isokat.fields.plain import PlainField
from support.faulty import OnOurs, csidh


class R1(OnOurs):
    def action(self, A, exponents):
        """The curve is set only inside the branch for a step at 2."""
        self.ours.action(A, exponents)
        return self.ours.action(A if exponents[0] else 0, exponents)


class _OwnStepsAtTwo(OnOurs):
    def action(self, A, exponents):
        odd = self.ours.action(A, [0, *exponents[1:]] if exponents else [])
        sign = 1 if exponents[0] > 0 else -1
        if not exponents[0]:
            return odd
        image = sign * self.forwards(PlainField(self.p)(sign * odd), abs(exponents[0]))
        return image.coordinates()[0]

    def power(self, x):
        return x ** ((self.p + 1) // 4)


class R2a(_OwnStepsAtTwo):
    def forwards(self, a, steps):
        def even_root(x):
            root = self.power(x)
            return -root if root.coordinates()[0] % 2 else root

        B = minus_model.first_two_isogeny(a, even_root)
        for _ in range(steps - 1):
            B = minus_model.next_two_isogeny(B, even_root)
        return minus_model.from_orbit_one(B, even_root)


class R2b(_OwnStepsAtTwo):
    def forwards(self, a, steps):
        z = 4 * (minus_model.to_orbit_two(a) + 2)
        for _ in range(steps // 2):
            above, below = radical.degree_four(z ** ((self.p + 1) // 8))
            z = above / below
        C = z / 4 - 2
        if steps % 2:
            above, below = radical.degree_two(C, self.power(C + 2))
            C = above / below
        return minus_model.from_orbit_two(C, self.power)


class R3(OnOurs):
    def action(self, A, exponents):
        split = [2 * int(e / 2) + e % 2 for e in exponents[:2]]
        return self.ours.action(A, split + exponents[2:])


class R4(OnOurs):
    def action(self, A, exponents):
        return self.ours.floor_coefficient(self.ours.action(A, exponents))


class R5(OnOurs):
    def validate(self, A):
        return 0 <= A < self.p and pow(A * A + 4, self.p // 2, self.p) == 1


class R6(csidh.A15):
    pass
