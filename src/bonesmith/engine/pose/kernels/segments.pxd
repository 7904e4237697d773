# The lookup in a baked curve, which every kernel that plays one inlines.

from bonesmith.engine.pose.kernels.tables cimport Curve, Segment


cdef inline Segment* segment_at(Curve* curve, double time) noexcept nogil:
    """`time` is finite, and not before the curve's start."""
    cdef double share = (time - curve.start) * curve.shares_per_second
    share = share if share < curve.last_share else curve.last_share
    cdef Segment* segment = curve.segments + curve.segments[<int>share].shortcut
    while segment[1].start <= time:
        segment += 1
    return segment
