# cython: cdivision=True, boundscheck=False
"""The native loops: integers in, integers out, and no Sage. Only `isokat.backends` imports this.

Loops release the GIL, and look for signals between steps, so that Ctrl-C interrupts them.
"""

include "field.pxi"
include "kernel_choice.pxi"
include "xline.pxi"
include "isogeny.pxi"
include "line.pxi"
include "csidh.pxi"
include "constant_time.pxi"
include "sidh.pxi"
include "signature.pxi"
include "mersenne.pxi"
