"""Codes for `bench`."""

from bonesmith.base.findings import Code

BENCH_NOT_A_RUNG = Code(
    "BENCH_NOT_A_RUNG", "A rung is a folder with `frames/` and `reference/`, or the name of one that ships."
)
BENCH_BELOW_BAR = Code(
    "BENCH_BELOW_BAR",
    "The candidate does not play what the rung's frames show: a slot drifts too far, too much cannot be "
    "matched, a part is missing, or an animation has the wrong length.",
)
