"""The rig spec and its images, from a figure's anatomy."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.cutting import pixel_places
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.skeleton import Skeleton
from bonesmith.author.parts.skinning import Binding, Skinner
from bonesmith.author.trial import Json
from bonesmith.base.pixels import Pixels
from bonesmith.formats.layers.layer import Layer, stacked, window_of
from bonesmith.geometry.auto import default_budget

IMAGES = "images"
FEWEST_TRIANGLES = 24
"""A mesh with fewer cannot both follow its outline and bend."""
_MARGIN = 2
# The stage leaves this share of the height for the figure to move in.
_ROOM = 0.15


class Choices(Struct):
    """What a draft is made with, and what repairs change.

    `stiffness` scales a part's inertia. `rigid` parts get no mesh. `caps` are the bones whose joints get a
    disc of art behind them, and `steady` are the features that get no bone.
    """

    name: str
    scale: float
    triangles: int | None
    stiffness: dict[str, float] = {}
    rigid: set[str] = set()
    caps: set[str] = set()
    steady: set[str] = set()
    ranges: dict[str, tuple[float, float]] = {}


class Draft(Struct):
    rig: Json
    images: dict[str, Pixels]
    bindings: dict[str, Binding]


def draft_rig(body: Anatomy, choices: Choices) -> Draft:
    limp = dict.fromkeys(choices.rigid, 0.0)
    while True:
        skeleton = Skeleton(body, choices.scale)
        skinner = Skinner(body, skeleton, choices.stiffness | limp)
        bound = {
            part: skinner.bind(replace(part, role="head_item") if part.role in choices.steady else part)
            for part in body.parts
        }
        for part, binding in bound.items():
            binding.spans = [] if part.name in limp else binding.spans
        budgets = _budgets(bound, choices.triangles)
        if all(budget >= FEWEST_TRIANGLES for budget in budgets.values()):
            break
        # Hair goes stiff before a trunk does, and a trunk before a limb.
        ranks = {
            part: (part.role in ("arm", "leg"), not bound[part].springs, int(part.art.painted.sum()))
            for part in budgets
        }
        limp[min(ranks, key=ranks.__getitem__).name] = 0
    choices.rigid |= limp.keys()
    for bone in sorted(choices.caps):
        bound = _with_cap(bound, bone, skeleton)
    arts = {part: part.art.placed(choices.scale).trimmed(_MARGIN) for part in bound}
    skin = {
        part.name: {part.name: _attachment(part, arts[part], binding, skeleton, budgets.get(part))}
        for part, binding in bound.items()
    }
    rig = _header(body, skeleton, choices, list(arts.values()), budgets) | {
        "bones": skeleton.entries(),
        "slots": [
            {"name": part.name, "bone": each.bone, "attachment": None if part.art.hidden else part.name}
            for part, each in bound.items()
        ],
        "constraints": skeleton.constraints,
        "skins": {"default": skin},
    }
    return Draft(
        rig,
        {f"{part.name}.png": art.pixels for part, art in arts.items()},
        {part.name: each for part, each in bound.items()},
    )


def _budgets(bound: dict[Part, Binding], total: int | None) -> dict[Part, int]:
    """Each mesh's share of the triangles, by the number of its bones. A long chain needs fewer for each."""
    wanted = {
        part: default_budget(len({span[0] for span in each.spans})) // (2 if each.springs else 1)
        for part, each in bound.items()
        if each.spans
    }
    share = 1.0 if total is None else min(total / max(sum(wanted.values()), 1), 4)
    return {part: int(each * share) for part, each in wanted.items()}


def _attachment(part: Part, art: Layer, binding: Binding, skeleton: Skeleton, budget: int | None) -> Json:
    image, corner = f"{part.name}.png", complex(art.left, art.top)
    if not binding.spans:
        middle = corner + complex(*art.pixels.shape[1::-1]) / 2
        return {"image": image} | skeleton.placement(binding.bone, middle / skeleton.scale)

    def pixel(point: complex, digits: int = 1) -> list[float]:
        inside = point * skeleton.scale - corner
        return [round(inside.real, digits), round(inside.imag, digits)]

    bones = [
        name
        if (start, end) == skeleton.bones[name][1:]
        else {"bone": name, "from": pixel(start), "to": pixel(end)}
        for name, start, end in binding.spans
    ]
    generator = {
        "kind": "auto",
        "anchor": pixel(skeleton.bones[binding.bone].at, 3),
        "triangles": budget,
        "bones": bones,
    }
    return {"type": "mesh", "image": image, "generator": generator}


def _with_cap(bound: dict[Part, Binding], bone: str, skeleton: Skeleton) -> dict[Part, Binding]:
    """A disc of the art around a joint, behind both of its pieces and wholly hidden at rest."""
    joint = skeleton.bones[bone]
    meeting = [
        part
        for part, each in bound.items()
        if {bone, joint.parent} & {each.bone, *(span[0] for span in each.spans)} and part.role != "prop"
    ]
    if not meeting:
        return bound
    art = stacked([each.art for each in meeting]).trimmed(1)
    gaps = np.abs(pixel_places(art) - joint.at)
    radius = float(gaps[art.pixels[..., 3] < 255].min()) - 1
    if radius < 2:
        return bound
    art.pixels[..., 3] = 255 * (radius - gaps).clip(0, 1)
    touching = [
        each
        for each in meeting
        if (each.art.painted & (np.abs(pixel_places(each.art) - joint.at) < radius)).any()
    ]
    cap = Part(f"{bone}_cap", "chest_item", art.trimmed(), [])
    items = list(bound.items())
    items.insert(list(bound).index(touching[0]), (cap, Binding(bone)))
    return dict(items)


def _header(
    body: Anatomy, skeleton: Skeleton, choices: Choices, arts: list[Layer], budgets: dict[Part, int]
) -> Json:
    left, top, right, bottom = window_of(arts)
    room = round(_ROOM * (bottom - top))
    left, top, right, origin = left - room, top - room, right + room, skeleton.origin
    corner = skeleton.world(complex(left, bottom) / choices.scale)
    figure = {
        "facing": body.facing,
        "origin": [round(origin.real, 3), round(origin.imag, 3)],
        "scale": choices.scale,
        "ranges": choices.ranges,
    }
    why = {"why": "it breathes, and its limbs and cloth are meshes"}
    meshes = (
        {"meshSlots": len(budgets), "meshTriangles": max(budgets.values()), "idleDrivesMeshes": why}
        if budgets
        else {}
    )
    return {
        "spec": "rigc-rig/1",
        "name": choices.name,
        "note": "The floor is y = 0. _r and _l are the figure's own sides. To step, move a foot_ik bone.",
        "images": IMAGES,
        "skeleton": {
            "x": round(corner.real),
            "y": round(corner.imag),
            "width": right - left,
            "height": bottom - top,
        },
        "figure": figure,
        "invariants": meshes,
    }
