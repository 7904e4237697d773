"""What a name says about a part. Geometry cannot tell a thrown sword from a lost arm."""

from typing import Literal

from bonesmith.formats.roles import words_in

Role = Literal["limb", "trunk", "prop", "scenery"] | None

_WORDS: dict[Role, str] = {
    # In the order that they overrule each other: "hand_gun" is a prop, and "gun_smoke" scenery.
    "scenery": "shadow ground floor background bg backdrop platform fx vfx effect glow flash muzzle smoke "
    "dust spark sparkle particle splat splash burst explosion trail aura halo star rain drop bubble flame "
    "fire beam portal crosshair cursor emote",
    "prop": "prop item weapon gun pistol rifle sword dagger knife spear axe bow arrow staff wand shield "
    "bullet projectile missile bomb ball coin orb float floating pet",
    "limb": "head neck arm upperarm forearm bracer hand fist leg thigh shin calf foot feet boot shoe tail",
    "trunk": "body torso chest hip pelvis",
}
_ROLES = [(role, frozenset(words.split())) for role, words in _WORDS.items()]


def role_of(*names: str) -> Role:
    """By the first of the names that holds a telling word."""
    for name in names:
        words = words_in(name)
        for role, telling in _ROLES:
            if words & telling:
                return role
    return None
