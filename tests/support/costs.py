import re

from isokat.fields import Cost


def documented_cost(formula, **sizes):
    """Read `Cost: (4d)M + 2S + (4d + 2)a.` from a docstring, given the value of d."""
    text = re.search(r"Cost: ([^.]*)\.", " ".join(formula.__doc__.split()))[1]
    terms = re.findall(r"(\d+|\([^()]*\))([MSaIc])", text)
    assert " + ".join(map("".join, terms)) == text, f"unreadable cost: {text}"
    return Cost(**{unit: eval(re.sub(r"(\d)([a-z])", r"\1*\2", n), {}, sizes) for n, unit in terms})
