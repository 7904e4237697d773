"""Codes for drawing a stage."""

from bonesmith.base.findings import Code

STAGE_ART = Code(
    "STAGE_ART",
    "A scene names art that is missing or cannot be read, an animation or skin that the art lacks, or gives "
    "an art key a value that it cannot take. A key for a state or kind that is probably misspelt only warns.",
)
WINDOW_UNAVAILABLE = Code(
    "WINDOW_UNAVAILABLE", "`stage play` needs pygame-ce and a display. `stage shot` needs neither."
)
