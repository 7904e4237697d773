"""A plain rigged figure on a project's canvas. A brief shows it, as an answer that passes, to draw over."""

import numpy as np

from bonesmith.author.sprite.materials import DEFAULT_ZONES
from bonesmith.base.statements import quoted
from bonesmith.formats.sprites.parts import Part, PartRig
from bonesmith.formats.sprites.project_file import BIPED, Project
from bonesmith.formats.sprites.rig_file import rig_text

_SHORTEST, _TALLEST = 16, 96
_NARROWEST = 6  # columns on each side of the anchor
_SKINS = ("skin", "tan", "umber")


def mannequin(project: Project, name: str) -> tuple[str, str] | None:
    """The text of a `.sil` and of its `.rig`. None unless the skeleton is a biped that fits the canvas."""
    (width, height), (centre, ground) = project.canvas, project.anchor
    room = min(centre, width - centre)
    parts = {*project.skeleton}
    is_biped = {part for part in BIPED if not part.endswith("_lower")} <= parts <= {*BIPED}
    if not is_biped or room < _NARROWEST or not _SHORTEST <= ground <= height <= _TALLEST:
        return None
    tall = ground - max(1, ground // 24)
    neck, hip = ground - tall * 72 // 100, ground - tall * 36 // 100
    limb = max(2, min((tall + 4) // 10, room // 3))
    gap = max(2, limb // 2)
    left = centre - limb - gap // 2
    right = left + 2 * limb + gap - 1
    arm = max(2, limb - 1)

    zones = project.zones or DEFAULT_ZONES
    skin = next((character for character, material in zones.items() if material in _SKINS), "#")
    legs = "&" if "&" in zones else "#"
    art = np.full((height, width), ".")
    boxes: list[Part] = []

    def draw(part: str, zone: str, x: tuple[int, int], y: tuple[int, int], pivot_y: int, z: int) -> None:
        art[y[0] : y[1] + 1, x[0] : x[1] + 1] = zone
        middle, toe = (x[0] + x[1]) // 2, part.startswith("leg")
        if toe:
            art[y[1] - limb // 3 : y[1] + 1, x[1] + 1] = zone
        x, joint = (x[0], x[1] + toe), (y[0] + y[1] + 1) // 2
        if (lower := f"{part}_lower") in parts:
            boxes.append(Part(part, x, (y[0], joint - 1), (middle, pivot_y), z, project.skeleton[part]))
            boxes.append(Part(lower, x, (joint, y[1]), (middle, joint), z, project.skeleton[lower]))
        else:
            boxes.append(Part(part, x, y, (middle, pivot_y), z, project.skeleton[part]))

    draw("torso", "#", (left, right), (neck, hip - 1), hip - 1, 3)
    draw("head", skin, (left, right), (ground - tall, neck - 1), neck, 4)
    draw("arm_back", "F", (right + 1, right + arm), (neck + 1, hip - 2), neck + 1, 0)
    draw("arm_front", "A", (left + 1, left + arm), (neck + 1, hip - 2), neck + 1, 5)
    draw("leg_back", "L", (right - limb + 1, right), (hip, ground - 1), hip - 1, 1)
    draw("leg_front", legs, (left, left + limb - 1), (hip, ground - 1), hip - 1, 2)
    art[np.ix_([ground - tall, neck - 1], [left, right])] = "."
    art[(ground - tall + neck) // 2, right - 2] = "0"
    drawing = [
        "format sil/1",
        f"name {quoted(name)}",
        f"anchor {centre} {ground}",
        *(
            f"zone {character} {zones[character]}"
            for character in sorted({"#", skin, legs} - {*project.zones})
        ),
        f"zone A {zones['#']} edge=1",
        f"zone F {zones['#']} dim=1 edge=-1",
        f"zone L {zones[legs]} dim=1",
        *map("".join, art),
    ]
    return "\n".join(drawing) + "\n", rig_text(PartRig(tuple(boxes)))
