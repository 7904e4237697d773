"""The standard bones of a figure, and the words by which artists name its parts and sides."""

import re
from typing import Literal

Facing = Literal["left", "right", "front"]
SIDES = ("r", "l")
"""The subject's own. Seen from the front, the right one is on the picture's left."""
TRUNK = ("hip", "chest", "neck", "head")
ARM, LEG = ("upper_arm", "forearm", "hand"), ("thigh", "shin", "foot")
ARM_JOINTS, LEG_JOINTS = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")
"""Where those bones start."""
STANDARD_BONES = (*TRUNK, *(f"{bone}_{side}" for bone in (*ARM, *LEG) for side in SIDES))

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OPPOSITES = {"l": ("r",), "left": ("right",), "front": ("rear", "back"), "near": ("far",)}
_OPPOSITES |= {other: (word,) for word, others in _OPPOSITES.items() for other in others}


def unnumbered(bone: str) -> str:
    """The standard bone that a further limb's repeats: "hand_l" for "hand_l2"."""
    return bone.rstrip("23456789")


def words_of(name: str) -> list[str]:
    """In lower case. "frontLeg_2" holds "front" and "leg"."""
    return [word.lower() for word in _WORD.findall(name)]


def words_in(*names: str) -> set[str]:
    """The words of all the names, each also without a closing s."""
    words = {word for name in names for word in words_of(name)}
    return words | {word.removesuffix("s") for word in words}


def other_sides(name: str) -> list[str]:
    """What the same bone on the other side may be called, in the name's own style."""
    found = []
    for match in _WORD.finditer(name):
        word = match[0]
        for other in _OPPOSITES.get(word.lower(), ()):
            styled = other.upper() if word.isupper() else other.title() if word.istitle() else other
            found.append(name[: match.start()] + styled + name[match.end() :])
    return found
