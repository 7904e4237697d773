"""Codes for reading captured motion."""

from bonesmith.base.findings import Code

POSES_MALFORMED = Code(
    "POSES_MALFORMED", "The file is not joints through time in any form that is read, or is damaged."
)
POSES_EMPTY = Code("POSES_EMPTY", "No frame has a person in it.")
POSES_LAYOUT_UNKNOWN = Code(
    "POSES_LAYOUT_UNKNOWN", "The number of points is that of no known layout, or not that of the one named."
)
POSES_LAYOUT_UNSURE = Code(
    "POSES_LAYOUT_UNSURE",
    "The points make as good a body in two layouts, or a poor one in the layout used. The wrong one joins "
    "the wrong points into limbs.",
)
POSES_RATE_ASSUMED = Code(
    "POSES_RATE_ASSUMED", "The file states no frame rate. A wrong guess plays too fast or too slowly."
)
POSES_ASPECT_ASSUMED = Code(
    "POSES_ASPECT_ASSUMED",
    "The points are shares of a picture whose size is not stated. A wrong shape changes every angle.",
)
POSES_NOT_CLEAN = Code(
    "POSES_NOT_CLEAN",
    "The file has a `cleaned` record, but has gaps or uneven times, which `pose clean` never leaves. It was "
    "edited since, or cleaned by another tool, so the record does not count.",
)
POSES_PERSON_CHOSEN = Code("POSES_PERSON_CHOSEN", "Several people are seen, and one was followed.")
POSES_OPTION_UNUSED = Code(
    "POSES_OPTION_UNUSED", "An option was given that this kind of file has no use for."
)
BVH_MALFORMED = Code("BVH_MALFORMED", "The BVH file's hierarchy or motion cannot be read.")
BVH_FRAME_COUNT = Code(
    "BVH_FRAME_COUNT", "The BVH file holds more or fewer frames than it says. Every whole frame was read."
)
BVH_JOINTS_UNKNOWN = Code(
    "BVH_JOINTS_UNKNOWN", "A limb was not found. Limbs are traced up from the joints named as hands and feet."
)
BVH_REST_FRAME_DROPPED = Code(
    "BVH_REST_FRAME_DROPPED",
    "The first frame is a reference pose, such as a T, that the motion jumps away from. It was left out.",
)
BVH_VIEW_CHOSEN = Code("BVH_VIEW_CHOSEN", "Motion in 3D was flattened from the view that shows most of it.")
