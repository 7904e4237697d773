"""Clipping, a row at a time: a span is cut to the runs of its row that lie inside the outline.

No triangle is ever cut, so concave outlines, either winding and coincident vertices need no care.
"""

import cython
from cython.cimports.bonesmith.engine.draw.kernels.band import Band, Point, crossing, first_row
from cython.cimports.libc.stdlib import qsort


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def ascending(a: cython.p_const_void, b: cython.p_const_void) -> cython.int:
    return cython.cast(cython.p_int, a)[0] - cython.cast(cython.p_int, b)[0]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_gates(
    band: cython.pointer[Band], outline: cython.pointer[Point], count: cython.int, inverse: cython.bint
) -> cython.void:
    """Sets the band's gates to where its rows cross the outline. A row needs room for `count` + 2."""
    line: cython.int
    at: cython.int
    for line in range(band.bottom - band.top):
        # Two more gates, at the picture's sides, swap inside and outside.
        band.gates[line * band.gate_room] = 0
        band.gates[line * band.gate_room + 1] = band.width
        band.gate_counts[line] = 2 if inverse else 0
    for at in range(count):
        upper: Point = outline[at]
        lower: Point = outline[(at + 1) % count]
        if lower.y < upper.y:
            upper, lower = lower, upper
        for line in range(first_row(band, upper.y) - band.top, first_row(band, lower.y) - band.top):
            gates: cython.p_int = band.gates + line * band.gate_room
            gates[band.gate_counts[line]] = crossing(band, upper, lower, band.top + line)
            band.gate_counts[line] += 1
    for line in range(band.bottom - band.top):
        qsort(
            band.gates + line * band.gate_room, band.gate_counts[line], cython.sizeof(cython.int), ascending
        )
