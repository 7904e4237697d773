"""Codes for top-down rigs and their animations."""

from bonesmith.base.findings import Code

TOPDOWN_DUPLICATE = Code(
    "TOPDOWN_DUPLICATE", "Two bones or two tracks of a top-down rig share an id, or two legs share a foot."
)
TOPDOWN_BONE_UNKNOWN = Code(
    "TOPDOWN_BONE_UNKNOWN", "A parent, a track's bone, a foot or a keyed bone is not in the top-down rig."
)
TOPDOWN_CYCLE = Code("TOPDOWN_CYCLE", "A bone is its own ancestor, so it can never be placed.")
TOPDOWN_BONE_IN_TWO_TRACKS = Code(
    "TOPDOWN_BONE_IN_TWO_TRACKS", "Two tracks list one bone, so their animations would fight over it."
)
TOPDOWN_LEGACY_ANGLE = Code(
    "TOPDOWN_LEGACY_ANGLE", "`angle` is the old name of `rot`, in a rest pose or a keyframe."
)
TOPDOWN_LIMITS = Code("TOPDOWN_LIMITS", "`rot_min` is above `rot_max`, which leaves no angle to look at.")
TOPDOWN_LEG = Code(
    "TOPDOWN_LEG", "A leg has more joints than there are bones above its foot, or cannot work with another."
)
TOPDOWN_TRACK_UNKNOWN = Code("TOPDOWN_TRACK_UNKNOWN", "An animation names a track that the rig lacks.")
TOPDOWN_WRONG_TRACK = Code("TOPDOWN_WRONG_TRACK", "An animation keys a bone that its track does not own.")
TOPDOWN_KEY_TIME = Code(
    "TOPDOWN_KEY_TIME",
    "A channel's key times repeat, go back or pass the duration. Sorting or dropping keys would hide a slip.",
)
TOPDOWN_OTHER_RIG = Code(
    "TOPDOWN_OTHER_RIG", "An animation was checked against a rig with other bones or tracks than this one."
)
TOPDOWN_TEXTURE_MISSING = Code(
    "TOPDOWN_TEXTURE_MISSING", "A bone's texture, or the asset pack that should hold it, cannot be found."
)
