"""Things to look at: pictures, keys as tables, and the source of a formula.

Each displays in a notebook. Drawing needs the extra `isokat[pictures]`, which loads on first use.
"""

from isokat.pictures.canvas import Picture
from isokat.pictures.chains import differential_chains
from isokat.pictures.costs import image_curve_costs
from isokat.pictures.graphs import floor_and_surface, isogeny_graph
from isokat.pictures.keys import key_table
from isokat.pictures.lattices import glv_lattice
from isokat.pictures.leaks import branch_counts
from isokat.pictures.listings import source
from isokat.pictures.schedules import action_schedules
from isokat.pictures.strategies import strategy_triangle

__all__ = [
    "Picture",
    "action_schedules",
    "branch_counts",
    "differential_chains",
    "floor_and_surface",
    "glv_lattice",
    "image_curve_costs",
    "isogeny_graph",
    "key_table",
    "source",
    "strategy_triangle",
]
