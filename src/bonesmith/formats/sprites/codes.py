"""Findings about the files of pixel sprites."""

from bonesmith.base.findings import Code

SPRITE_RIG_EMPTY = Code("SPRITE_RIG_EMPTY", "A `.rig` file declares no part, so nothing could be posed.")
SPRITE_RIG_PARENT = Code(
    "SPRITE_RIG_PARENT",
    "A part's parent does not exist, is the part itself, or leads back to it. Such a chain has no root.",
)
