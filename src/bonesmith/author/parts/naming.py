"""What a layer's name says: See-through's tags, and the words that artists use."""

import re
from typing import Literal, get_args

from bonesmith.formats.roles import words_in, words_of

Role = Literal[
    "head", "head_item", "front_hair", "back_hair", "eye", "eye_shut", "brow", "mouth",
    "neck", "torso", "chest_item", "pelvis", "hip_item", "skirt", "dress", "cape", "scarf", "tail",
    "arm", "upper_arm", "forearm", "hand", "sleeve", "leg", "thigh", "shin", "foot", "prop",
]  # fmt: skip
ROLES: tuple[Role, ...] = get_args(Role)
ARM_ROLES: tuple[Role, ...] = ("upper_arm", "arm", "forearm", "hand")
LEG_ROLES: tuple[Role, ...] = ("thigh", "leg", "shin", "foot")
"""Each runs from the body outward. "arm" and "leg" are whole limbs, or whatever the others leave."""
FACE_ROLES: tuple[Role, ...] = ("head_item", "eye", "eye_shut", "brow", "mouth")

# The first phrase whose words are all in the name stands, so the particular comes before the general.
_PHRASES: tuple[tuple[Role, str], ...] = (
    ("brow", "brow|eyebrow|眉"),
    ("eye_shut", "eye close|eye closed|eye shut|blink|eyeclose|閉じ目|闭眼"),
    (
        "head_item",
        "eyewear|glasses|goggle|headwear|hat|cap|helmet|crown|hood|mask|ear|earwear|earring|earl|earr|horn",
    ),
    (
        "head_item",
        "nose|snout|chin|jaw|cheek|blush|beard|moustache|antenna|headband|hair clip|hairpin|鼻|耳|帽",
    ),
    ("eye", "eye|eyewhite|iris|irides|pupil|lash|eyelash|lashes|eyelashes|eyelid|eyel|eyer|sclera|目|眼|瞳"),
    ("mouth", "mouth|lip|teeth|tongue|口|嘴"),
    ("back_hair", "back hair|rear hair|hairb|ponytail|pigtail|twintail|braid|後ろ髪|後髪|后发"),
    ("front_hair", "hair|hairf|bang|fringe|sidelock|cowlick|ahoge|髪|发"),
    ("scarf", "scarf tail|scarf end|necktie|tie|ribbon|pendant"),
    ("chest_item", "shoulder pad|pauldron|epaulette|neckwear|collar|necklace|scarf|bowtie|backpack|wing|翼"),
    ("prop", "object|prop|weapon|gun|pistol|rifle|sword|dagger|knife|spear|axe|staff|wand|shield|item"),
    ("sleeve", "drape"),
    ("forearm", "forearm|lower arm|fore arm|lowerarm|bracer|elbow|前腕|小臂"),
    ("upper_arm", "upper arm|upperarm|up arm|shoulder|bicep|上腕|大臂"),
    ("hand", "hand|fist|glove|palm|finger|thumb|手"),
    ("arm", "arm|handwear|sleeve|腕|臂|袖"),
    ("shin", "shin|calf|calves|lower leg|lowerleg|knee|小腿"),
    ("thigh", "thigh|upper leg|upperleg|up leg|大腿|太もも"),
    ("foot", "foot|feet|footwear|shoe|boot|toe|靴|鞋"),
    ("leg", "leg|legwear|pant|trouser|jean|stocking|sock|脚|足|腿"),
    ("dress", "dress|gown|robe"),
    ("skirt", "skirt|bottomwear|kilt|apron|loincloth|スカート|裙"),
    ("cape", "cape|cloak|マント"),
    ("tail", "tail|尾|しっぽ"),
    ("hip_item", "belt|satchel|bag|pouch|holster|buckle"),
    ("pelvis", "hip|pelvis|waist|short|undie|underwear|腰"),
    ("neck", "neck|首|脖"),
    ("head", "head|face|skull|頭|头|顔|脸"),
    ("torso", "torso|body|chest|topwear|shirt|jacket|coat|vest|trunk|belly|upperbody|体|胴|身"),
)
_SIDE_WORDS = {
    **dict.fromkeys(("l", "left", "左"), "l"),
    **dict.fromkeys(("r", "right", "右"), "r"),
    **dict.fromkeys(("front", "near"), "near"),
    **dict.fromkeys(("rear", "back", "far"), "far"),
}
# Words of a layer that is only one pass of paint on whatever its group is.
_PLAIN = frozenset(
    "layer paint copy merged group folder new untitled line lines lineart outline ink "
    "color colour colors fill flat "
    "flats base shade shading shadow shadows light highlight highlights detail details".split()
)
_GROUNDS = frozenset("background bg backdrop paper ground floor".split())
_NOTES = frozenset("sketch guide guides reference ref note notes signature watermark".split())


def role_named(name: str) -> Role | None:
    if name.lower().startswith("author:"):
        return None
    words = words_in(name)
    # Run-together names, such as "leftarm".
    words |= {
        word.removeprefix(side)
        for word in words
        for side in ("left", "right", "front", "back")
        if word != side
    }
    for role, phrases in _PHRASES:
        for phrase in phrases.split("|"):
            if set(phrase.split()) <= words if phrase.isascii() else phrase in name:
                return role
    return None


def side_named(name: str) -> str | None:
    """A label that the pieces of one limb share: "l", "r", "near" or "far". It is only a hint."""
    words = words_of(name) + [letter for letter in name if not letter.isascii()]
    words += [side for word in words for side in ("left", "right") if word.startswith(side)]
    return next((_SIDE_WORDS[word] for word in words if word in _SIDE_WORDS), None)


def is_plain(name: str) -> bool:
    return name.isascii() and set(words_of(name)) <= _PLAIN


def is_ground(name: str) -> bool:
    return bool(set(words_of(name)) & _GROUNDS) or name.strip() == "背景"


def is_note(name: str) -> bool:
    """Marks for a rigging tool or for the artist, which are no part of the figure."""
    return name.startswith(("$", "#")) or bool(set(words_of(name)) & _NOTES and role_named(name) is None)


def slug(name: str) -> str:
    """As a slot and its image are called."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name)).strip("_").lower()[:40] or "part"
