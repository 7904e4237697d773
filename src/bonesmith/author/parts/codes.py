"""Codes for `parts`."""

from bonesmith.base.findings import Code

PARTS_NO_FIGURE = Code(
    "PARTS_NO_FIGURE", "The art holds no figure that can be rigged: it is blank, or lacks a head or a body."
)
PARTS_NEEDS_KEYPOINTS = Code(
    "PARTS_NEEDS_KEYPOINTS", "A flat picture does not show where one part ends and the next begins."
)
PARTS_CONFIG = Code("PARTS_CONFIG", "`parts.json` names a layer, a part or a joint that is not there.")
PARTS_JOINT_OFF_ART = Code(
    "PARTS_JOINT_OFF_ART", "A joint that was given lies off the art. It is used as given, never moved."
)
PARTS_ROLE_GUESSED = Code(
    "PARTS_ROLE_GUESSED", "A layer's name does not say what it is, so its shape and place decided."
)
PARTS_LIMB_MISSING = Code(
    "PARTS_LIMB_MISSING", "The figure has no art of its own for an arm or a leg, so it has no bones for it."
)
PARTS_RECOMPOSITE = Code(
    "PARTS_RECOMPOSITE", "The cleaned parts, stacked, do not look like the source: art was lost or invented."
)
PARTS_REPAIRED = Code("PARTS_REPAIRED", "The first draft failed a check, and was changed so that it passes.")
PARTS_BELOW_BAR = Code("PARTS_BELOW_BAR", "The rig misses one of the bars that `parts check` holds it to.")
