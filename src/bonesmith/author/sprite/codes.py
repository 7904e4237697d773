"""Findings of the pixel-sprite workshop."""

from bonesmith.base.findings import Code

SPRITE_UNCOVERED = Code(
    "SPRITE_UNCOVERED", "An opaque pixel is in no part's box, and disappears when the sprite is posed."
)
SPRITE_LOWER_LIMB = Code(
    "SPRITE_LOWER_LIMB",
    "A shin or forearm is not the child of its upper limb, so it does not follow the knee or elbow.",
)
SPRITE_RIG_FLAT = Code(
    "SPRITE_RIG_FLAT", "No part has a parent. A walk survives that, but a recoil and a death are chains."
)
SPRITE_RIG_STILL = Code(
    "SPRITE_RIG_STILL", "A part's name is a near miss of a role, or no part has a role, so nothing moves it."
)
SPRITE_PART_EMPTY = Code(
    "SPRITE_PART_EMPTY",
    "A part's box holds no opaque pixel. The rig may have been written for another sprite.",
)
SPRITE_MATERIAL = Code("SPRITE_MATERIAL", "A zone names a material that is neither built in nor declared.")
SPRITE_ZONE_DEFAULT = Code(
    "SPRITE_ZONE_DEFAULT",
    "Neither the drawing nor its project gives a zone a material, so a default is used.",
)
SPRITE_MERGED = Code(
    "SPRITE_MERGED", "A drawing shades to more than 32 colours, so some are replaced by their nearest."
)
SPRITE_GROUND_LINE = Code(
    "SPRITE_GROUND_LINE",
    "A line along the ground joins the feet. It is neither leg's, so poses leave it out.",
)
SPRITE_SEVERAL = Code(
    "SPRITE_SEVERAL", "A picture holds several figures, as a sprite sheet does, and a rig fits only one."
)
SPRITE_SWAP_IDLE = Code("SPRITE_SWAP_IDLE", "A variant names a colour that no pixel of the sprite has.")
SPRITE_NO_GRID = Code(
    "SPRITE_NO_GRID",
    "The picture is no whole enlargement of pixel art. Its true size is asked for, not guessed.",
)
SPRITE_BLANK = Code("SPRITE_BLANK", "There is no opaque pixel to import or to rig.")
SPRITE_KEY = Code(
    "SPRITE_KEY", "The background colour matches nothing, or may have taken part of the figure with it."
)
SPRITE_INEXACT = Code(
    "SPRITE_INEXACT", "A sprite has at most 32 colours and no partial opacity, so the import changed pixels."
)
SPRITE_DRAFT_GUESS = Code(
    "SPRITE_DRAFT_GUESS", "A silhouette does not show a limb that lies over the body, so the draft lacks it."
)
SPRITE_CLIPPED = Code("SPRITE_CLIPPED", "A pose reaches past the canvas and the `--pad` given, and is cut.")
SPRITE_DIVERGED = Code(
    "SPRITE_DIVERGED",
    "A recipe no longer gives the animation that it recorded, so whatever was exported with it is stale.",
)
SPRITE_NO_PROJECT = Code(
    "SPRITE_NO_PROJECT", "The command needs a `ressort.proj`, in the working folder or one above it."
)
SPRITE_NO_RIG = Code("SPRITE_NO_RIG", "No `.rig` file lies beside the sprite, so it cannot be posed.")
SPRITE_CANVAS = Code(
    "SPRITE_CANVAS", "A sprite's size or anchor is not its project's, so it will not match the others."
)
SPRITE_ISLAND = Code(
    "SPRITE_ISLAND", "Some pixels do not touch the figure, even at a corner. Often a row was miscounted."
)
SPRITE_ANCHOR_ROW = Code(
    "SPRITE_ANCHOR_ROW", "The lowest pixel is not on the row above the anchor, so the figure floats or sinks."
)
SPRITE_LEG_GAP = Code(
    "SPRITE_LEG_GAP", "No empty pixel parts the legs, so they read as one block, and a walk tears it in two."
)
SPRITE_POSE_BREAKS = Code(
    "SPRITE_POSE_BREAKS",
    "A piece of the figure comes away in a built-in motion: a pivot is off its joint, or a box holds "
    "another part's pixels.",
)
SPRITE_PIVOT = Code(
    "SPRITE_PIVOT", "A part's pivot is far from where it meets the body, so it slides where it should turn."
)
