"""Codes for `lint`."""

from bonesmith.base.findings import Code

M01_PART_DETACHED = Code(
    "M01_PART_DETACHED",
    "A part is adrift from the body that its bones tie it to, at setup or in motion.",
)
M02_SEAM_OPENS = Code(
    "M02_SEAM_OPENS",
    "Background shows through a joint that is closed in the setup pose.",
)
M03_MESH_FOLDS = Code(
    "M03_MESH_FOLDS",
    "Bones, a deform or physics turn triangles with visible art over, so the art is drawn mirrored on top "
    "of itself.",
)
M04_LOOP_POPS = Code(
    "M04_LOOP_POPS",
    "A cycle ends in another pose than it starts in, so the figure jumps each time that it repeats.",
)
M05_FOOT_SLIDES = Code(
    "M05_FOOT_SLIDES",
    "A planted foot does not keep still against the ground: it skates along it, or sinks into it.",
)
M06_WALKS_BACKWARD = Code(
    "M06_WALKS_BACKWARD",
    "A planted foot must travel backward under the body. This one travels the way that the figure faces, "
    "which no single frame shows.",
)
M07_TEXTURE_STRETCHES = Code(
    "M07_TEXTURE_STRETCHES",
    "Art is pulled so far out of its proportions that it smears.",
)
M08_JOINT_SNAPS = Code(
    "M08_JOINT_SNAPS",
    "A bone jumps within one frame, far faster than it moves before and after: a stray key, a turn the "
    "long way round, or an IK chain that flips.",
)
M09_NEVER_SETTLES = Code(
    "M09_NEVER_SETTLES",
    "A physics constraint still swings seconds after everything that drives it has stopped.",
)
LINT_KEY_OVERRIDDEN = Code(
    "LINT_KEY_OVERRIDDEN",
    "An IK constraint sets a bone's rotation throughout an animation, so its rotate keys change nothing.",
)
LINT_SKIN_CHOSEN = Code(
    "LINT_SKIN_CHOSEN",
    "The rig's art is in named skins and none was asked for, so `lint` judged it in the fullest one.",
)
