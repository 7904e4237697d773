"""How much captured motion is read. Each limit is checked before memory is allocated for it."""

from bonesmith.base.limits import Limit

CLIP_FRAMES = Limit("frames in captured motion", 200_000)
CROWD = Limit("people in one frame of captured motion", 200)
BVH_JOINTS = Limit("joints in a BVH file", 2_000)
SHORTEN = "cut the capture down to the part that you need"
# No picture or stage is this large, and squares of such numbers are still far from overflowing.
LARGEST_NUMBER = 1e9
SLOWEST_FPS, FASTEST_FPS = 0.1, 10_000.0
