"""Codes for `pose retarget`, apart from its solver's."""

from bonesmith.base.findings import Code

POSE_NOT_CLEANED = Code(
    "POSE_NOT_CLEANED",
    "Only a sequence that `pose clean` wrote is retargeted: a detector's raw joints would shake the rig.",
)
POSE_MAP_INVALID = Code(
    "POSE_MAP_INVALID", "A pose map names a bone or a joint that does not exist, or its lists do not match."
)
POSE_MAP_FIELD_UNUSED = Code(
    "POSE_MAP_FIELD_UNUSED", "A pose map has one of rig-c's fields that has no effect here."
)
POSE_JOINTS_UNSEEN = Code(
    "POSE_JOINTS_UNSEEN",
    "The clip never shows the joints that some mapped bones follow, so they stay as drawn.",
)
POSE_TURNS_ROUND = Code(
    "POSE_TURNS_ROUND", "The person turns to show another side of their body. One drawing has only one side."
)
POSE_LIMB_END_ON = Code(
    "POSE_LIMB_END_ON",
    "A limb points at the camera or away from it for a while. One drawing of it cannot show that.",
)
POSE_TONED_DOWN = Code(
    "POSE_TONED_DOWN",
    "The person's motion folded or tore this rig, so some joints turn less, or its springs were calmed.",
)
POSE_NO_IDLE = Code("POSE_NO_IDLE", "`--carry-idle` found no idle in the motion spec that it could carry.")
