"""What numbers in captured motion can be believed. `base.limits` has the largest counts."""

SHORTEN = "cut the capture down to the part that you need"
# No picture or stage is this large, and squares of such numbers are still far from overflowing.
LARGEST_NUMBER = 1e9
SLOWEST_FPS, FASTEST_FPS = 0.1, 10_000.0
