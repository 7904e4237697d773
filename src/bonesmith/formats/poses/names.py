"""What a joint's name says, in any tool's spelling."""

import re

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_SIDES = {"l": "l", "left": "l", "r": "r", "right": "r"}
# CMU and others glue the side on, as in `lhand` and `rightfoot`.
_GLUED = re.compile(
    r"(left|right|l|r)(hand|wrist|foot|ankle|toes?|radius|forearm|elbow|knee|shoulder|hip|eye|ear|heel)"
)


def side_and_words(name: str) -> tuple[str | None, list[str]]:
    """`mixamorig:LeftForeArm` is `("l", ["fore", "arm"])`."""
    words: list[str] = []
    for word in _WORDS.findall(name.rpartition(":")[2]):
        glued = _GLUED.fullmatch(word.lower())
        words += glued.groups() if glued else [word.lower()]
    side = next((_SIDES[word] for word in words if word in _SIDES), None)
    return side, [word for word in words if word not in _SIDES]
