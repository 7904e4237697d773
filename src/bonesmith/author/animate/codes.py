"""Codes for `animate`."""

from bonesmith.base.findings import Code

ANIMATE_TONED_DOWN = Code(
    "ANIMATE_TONED_DOWN",
    (
        "At full size the motion folded or tore this rig, so part of it was made "
        "smaller. Mending the rig is better."
    ),
)
