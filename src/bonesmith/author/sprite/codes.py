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
SPRITE_SWAP_IDLE = Code("SPRITE_SWAP_IDLE", "A variant names a colour that no pixel of the sprite has.")
