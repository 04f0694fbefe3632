"""Draw the pictures of docs/pictures.md into the folder given."""

import sys
from pathlib import Path

from isokat import pictures

for name, picture in {
    "isogeny-graph": pictures.isogeny_graph("csidh-toy", [2, -1, -2]),
    "floor-and-surface": pictures.floor_and_surface("heo-toy"),
    "strategy-triangle": pictures.strategy_triangle(16, cores=[1, 4]),
    "action-schedules": pictures.action_schedules(
        "csidh-toy", [[0, 0, 0], [1, 0, 0], [2, -1, 0], [-2, 2, -2]]
    ),
    "glv-lattice": pictures.glv_lattice("chs-toy", 200),
    "differential-chains": pictures.differential_chains(26, 17),
    "image-curve-costs": pictures.image_curve_costs(373),
}.items():
    picture.save(Path(sys.argv[1], f"{name}.png"))
