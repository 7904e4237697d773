"""Findings about the files of pixel sprites."""

from bonesmith.base.findings import Code

SPRITE_RIG_EMPTY = Code("SPRITE_RIG_EMPTY", "A `.rig` file declares no part, so nothing could be posed.")
SPRITE_RIG_PARENT = Code(
    "SPRITE_RIG_PARENT",
    "A part's parent does not exist, is the part itself, or leads back to it. Such a chain has no root.",
)
SPRITE_CHARACTER = Code(
    "SPRITE_CHARACTER", "A row of art holds a character that is not a colour, a zone or transparency."
)
SPRITE_ROWS = Code(
    "SPRITE_ROWS", "A sprite has no rows of art, or not those that it declares: it may have been cut short."
)
SPRITE_PREF_CUT = Code(
    "SPRITE_PREF_CUT",
    "A .pref file ends in half a line, as after a power cut. The lines before it are whole, and are used.",
)
