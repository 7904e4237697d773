"""Codes for `pose clean`."""

from bonesmith.base.findings import Code

CLEAN_NO_MOTION = Code("CLEAN_NO_MOTION", "Fewer than three frames show a person: a pose, not a motion.")
CLEAN_NO_BODY = Code("CLEAN_NO_BODY", "No trunk or limb is seen, so there is nothing to follow or measure.")
CLEAN_BAD_RANGE = Code("CLEAN_BAD_RANGE", "--start and --end must pick a part of the clip.")
CLEAN_BAD_TIMES = Code("CLEAN_BAD_TIMES", "The frames' times are too uneven to be one recording.")
CLEAN_NO_LEGS = Code("CLEAN_NO_LEGS", "The clip shows an upper body only, so it cannot drive legs.")
CLEAN_JOINT_DROPPED = Code("CLEAN_JOINT_DROPPED", "A joint was seen too rarely to follow, and is left out.")
CLEAN_LONG_GAP = Code("CLEAN_LONG_GAP", "A joint was lost for so long that its motion there is a guess.")
CLEAN_HAS_CYCLE = Code("CLEAN_HAS_CYCLE", "Part of the clip repeats well enough to make a loop.")
CLEAN_POOR_CYCLE = Code(
    "CLEAN_POOR_CYCLE", "A loop was asked for, but no two poses match well, so closing it bent the motion."
)
