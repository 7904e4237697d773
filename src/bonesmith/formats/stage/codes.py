"""Codes for scenes and recordings that cannot be read, or that may not mean what they say."""

from bonesmith.base.findings import Code

SCENE_NAME_UNKNOWN = Code(
    "SCENE_NAME_UNKNOWN",
    "A scene names a prefab, kind or behaviour that neither it nor the game declares. Dropping it would "
    "leave an entity that does nothing. A new kind that lists its own behaviours only warns.",
)
SCENE_TILES = Code(
    "SCENE_TILES",
    "The `tiles` block is missing, empty or unclosed, or holds a character outside the legend. A short row "
    "only warns, and is filled with air.",
)
SCENE_OUTSIDE = Code("SCENE_OUTSIDE", "An entity is placed beside or below the tiles, where nothing can be.")
SCENE_GRAVITY = Code(
    "SCENE_GRAVITY", "Gravity is so weak that it was probably written per frame, where it is per second."
)
RECORDING_DAMAGED = Code(
    "RECORDING_DAMAGED", "The file is not a recording, or a line before its last one cannot be read."
)
RECORDING_CUT = Code(
    "RECORDING_CUT",
    "The recording has no `end` line, as when the game crashed or was killed. It replays as far as it goes.",
)
