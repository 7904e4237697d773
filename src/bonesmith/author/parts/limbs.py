"""Sorting the pieces of arms and legs into limbs."""

from typing import Literal

from msgspec import Struct

from bonesmith.author.parts.cutting import by_islands, crotch_of, down_the_middle, is_forked
from bonesmith.author.parts.naming import ARM_ROLES, LEG_ROLES
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch
from bonesmith.formats.roles import ARM, ARM_JOINTS, LEG, LEG_JOINTS, words_of

Kind = Literal["arm", "leg"]

_BOTH = frozenset(
    "legs legwear pants trousers jeans feet footwear shoes boots stockings socks bottomwear".split()
)


class Limb(Struct, eq=False):
    """`points` are its three joints and its tip. `number` is "" for the usual pair, then "2" and so on."""

    kind: Kind
    parts: list[Part]
    side: str = ""
    number: str = ""
    points: list[complex] = []

    @property
    def bones(self) -> list[str]:
        return [f"{bone}_{self.side}{self.number}" for bone in (ARM if self.kind == "arm" else LEG)]

    @property
    def joints(self) -> list[str]:
        return [
            f"{self.side}_{joint}{self.number}"
            for joint in (ARM_JOINTS if self.kind == "arm" else LEG_JOINTS)
        ]


def separated(parts: list[Part], sketch: Sketch) -> list[Part]:
    """The parts, with each that holds both arms or both legs cut in two."""
    result = []
    for part in parts:
        if part.role == "skirt" and _is_trousers(part, sketch):
            part.role = "leg"
        if part.role not in (*ARM_ROLES, *LEG_ROLES) or part.hint:
            result.append(part)
        elif len(pair := by_islands(part, sketch)) == 2:
            result += pair
        elif part.role in LEG_ROLES and (
            set(words_of(part.name)) & _BOTH or (part.role == "leg" and is_forked(part, sketch))
        ):
            result += down_the_middle(part, sketch)
        else:
            result.append(part)
    return result


def _is_trousers(part: Part, sketch: Sketch) -> bool:
    """See-through has one tag for skirts and trousers."""
    crotch, (low, high) = crotch_of(part, sketch), sketch.box(sketch.mask(part))
    return (
        "bottomwear" in part.name and crotch is not None and crotch.imag < low.imag + 0.72 * (high - low).imag
    )


def limbs_of(parts: list[Part], kind: Kind, sketch: Sketch) -> list[Limb]:
    """At most two. Pieces go together by the side in their names, and otherwise by what they overlap."""
    roles = ARM_ROLES if kind == "arm" else LEG_ROLES
    pieces = sorted(
        (each for each in parts if each.role in roles), key=lambda each: roles.index(each.role or "arm")
    )
    hints = list(dict.fromkeys(each.hint for each in pieces if each.hint))
    if len(hints) == 2:
        limbs = [Limb(kind, [each for each in pieces if each.hint == hint]) for hint in hints]
    else:
        limbs = [Limb(kind, [each]) for each in _roots(pieces, kind, sketch)]
    loose = [each for each in pieces if not any(each in limb.parts for limb in limbs)]
    while loose:
        part, limb = max(
            ((each, limb) for each in loose for limb in limbs),
            key=lambda pair: _fit(pair[0], pair[1], sketch),
        )
        limb.parts.append(part)
        loose.remove(part)
    return limbs


def _roots(pieces: list[Part], kind: Kind, sketch: Sketch) -> list[Part]:
    """A piece of each limb: two of one role that lie side by side."""
    centres = {each: sketch.centre(sketch.mask(each)) for each in pieces}
    ends = {each: sketch.box(sketch.mask(each))[kind == "leg"].imag for each in pieces}
    pairs = [
        (one, other)
        for at, one in enumerate(pieces)
        for other in pieces[at + 1 :]
        if one.role == other.role and abs(ends[one] - ends[other]) < 0.12 * sketch.size
    ]
    if not pairs:
        return pieces[:1]
    outermost = max(
        pairs,
        key=lambda pair: (
            abs((centres[pair[0]] - centres[pair[1]]).real) - 3 * abs(ends[pair[0]] - ends[pair[1]])
        ),
    )
    return list(outermost)


def _fit(part: Part, limb: Limb, sketch: Sketch) -> float:
    own, theirs = sketch.mask(part), sketch.mask(*limb.parts)
    is_taken = any(each.role == part.role != limb.kind for each in limb.parts)
    is_named = part.hint is not None and any(each.hint == part.hint for each in limb.parts)
    gap = float(sketch.depth(~theirs)[own].min()) / sketch.size
    return float((own & theirs).sum() / own.sum()) - 20 * gap - is_taken + is_named
