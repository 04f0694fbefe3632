# cython: cdivision=True, boundscheck=False
"""The native loops: integers in, integers out, and no Sage. Only `isokat.backends` imports this.

Loops release the GIL, and look for signals between steps, so that Ctrl-C interrupts them.
"""

include "common/field.pxi"
include "common/kernel_choice.pxi"
include "common/jacobi.pxi"
include "common/xline.pxi"
include "common/isogeny.pxi"
include "common/line.pxi"
include "common/field_loop.pxi"
include "common/four_lanes.pxi"

include "csidh/walker.pxi"
include "csidh/square_root_velu.pxi"
include "csidh/walker_single.pxi"
include "csidh/walker_packed.pxi"
include "csidh/fastest_action.pxi"
include "csidh/class_action.pxi"
include "csidh/constant_time.pxi"

include "ctidh/matryoshka.pxi"
include "ctidh/ctidh.pxi"
include "ctidh/dctidh.pxi"

include "sidh/formulas.pxi"
include "sidh/packed.pxi"
include "sidh/team.pxi"
include "sidh/chain.pxi"
include "sidh/relay.pxi"
include "sidh/two_scalars.pxi"
include "sidh/ladder.pxi"
include "sidh/loops.pxi"

include "theta/packed.pxi"
include "theta/formulas.pxi"
include "theta/gluing.pxi"
include "theta/chain.pxi"
include "theta/loops.pxi"

include "isogenies/maps.pxi"

include "compression/inversion.pxi"
include "compression/pairing.pxi"
include "compression/cubical.pxi"
include "compression/loops.pxi"

include "product/points.pxi"
include "product/run.pxi"

include "xline/field.pxi"
include "xline/chains.pxi"
include "xline/edwards.pxi"
include "xline/smith.pxi"
