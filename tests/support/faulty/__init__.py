"""Deliberately faulty implementations, one for each row of docs/faults.md.

Each is a class named after its row, which takes the name of a set.
"""

from isokat.kat.table import scheme_for, table_of
from isokat.parameters import lookup


def program(**methods):
    return type("Program", (), {name: staticmethod(f) for name, f in methods.items()})()


class OnOurs:
    """A faulty implementation that gets what it does right from our native backend."""

    def __init__(self, name):
        self.parameters = lookup(name)
        self.ours = scheme_for(self.parameters, "native")
        self.p = self.parameters.p

    def right(self, op, **given):
        return dict(table_of(self.parameters).operation(op).function(self.ours, **given))


class Ours(OnOurs):
    """A sound implementation of every operation."""

    def __getattr__(self, op):
        if op in ("hello", "__name__"):
            raise AttributeError(op)
        names = table_of(self.parameters).operation(op).inputs
        return lambda *values, **options: self.right(
            op, **dict(zip(names, values, strict=True)), **options
        )
