"""Rig a layered character."""

import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bonesmith.base.names import listed
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.png import encode_asset
from bonesmith.formats.roles import ARM, LEG, SIDES, STANDARD_BONES
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats, Mask
from bonesmith.judge.lint.frames import Frames
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, lengths, view_of
from bonesmith.learn.exam.likeness import differing, mass, unlike, whole_view
from bonesmith.learn.exam.soundness import SOUNDNESS, soundness
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import original

_STORY = """\
`art/` holds Wren as an artist would hand her over: a picture a layer, placed by `art/layers.json`.
`painting.png` shows them stacked. She faces right, and her right side (`_r`) is the near one.

Rig her, and give her a looping animation `walk`, on the spot. Her origin and scale are yours to choose,
but images that are shrunk to less than half their size may be too blurred to pass.
Name her bones `hip`, `chest`, `neck` and `head`, and `upper_arm`, `forearm`, `hand`, `thigh`, `shin` and
`foot` with `_l` or `_r`. Add any others that you like.
"""
PICTURE = Bar(
    "picture",
    "the share of the setup pose that differs from `painting.png`",
    "show every layer once, where art/layers.json puts it and in its order",
    most=0.2,
    unit="%",
)
LAYERS = Bar(
    "layers",
    "the same, within what shows of any one layer",
    "show that layer where art/layers.json puts it, and nothing else over it",
    most=10,
    unit="%",
)
BONES = Bar("bones", "named bones that are missing", "add them, or rename yours", most=0)
JOINTS = Bar(
    "joints",
    "how far the origin of any limb's bone, or the neck's, is from its joint in the art",
    "start that bone at the joint; `bonesmith inspect` draws the bones over the art",
    most=4,
    unit="%",
)
CARRIED = Bar(
    "carried",
    "bones of the limbs and head that do not lead the art that they lie on",
    "put that part's slot on the bone, or weight its mesh to it",
    most=0,
)
STRIDE = Bar(
    "stride",
    "how far each foot gets ahead of the other",
    "swing each leg forward in turn",
    least=10,
    unit="%",
)
_JOINTS = ("neck", *(f"{bone}_{side}" for bone in (*ARM, *LEG) for side in SIDES))
_LEAST_PIXELS = 10
_MARGIN = 16  # pixels around the painting
_NEAR = 0.03  # of the figure's height: the art around the middle of a bone
_LEADS = 0.5  # of a triangle's weight


def _layers() -> dict[str, Pixels]:
    """Each slot's picture on the whole canvas, back to front. A unit is a pixel."""
    return {slot: _drawn([original().slots[slot]]) for slot in original().surfaces}


def _canvas() -> Viewport:
    paint = np.concatenate([original().paint(slot)[0] for slot in original().surfaces])
    left, bottom = (math.floor(each) - _MARGIN for each in paint.min(axis=0))
    right, top = (math.ceil(each) + _MARGIN for each in paint.max(axis=0))
    return Viewport(left, bottom, right - left, top - bottom, 1, right - left, top - bottom)


def _drawn(slots: list[int] | None) -> Pixels:
    return np.asarray(original().painter.draw(original().rig.setup.poses, _canvas(), slots=slots)[0])


def _write_inputs(folder: Path) -> None:
    (folder / "art").mkdir()
    entries = []
    for name, pixels in _layers().items():
        rows, columns = np.nonzero(pixels[..., 3])
        top, left = int(rows.min()), int(columns.min())
        cropped = np.ascontiguousarray(pixels[top : rows.max() + 1, left : columns.max() + 1])
        (folder / "art" / f"{name}.png").write_bytes(encode_asset(cropped))
        entries.append({"name": name, "file": f"{name}.png", "left": left, "top": top})
    painting = _drawn(None)
    listing = {"size": painting.shape[1::-1], "layers": entries}
    (folder / "art" / "layers.json").write_bytes(json.dumps(listing, indent=2).encode() + b"\n")
    (folder / "painting.png").write_bytes(encode_asset(painting))


def _measure(figure: Figure) -> Iterator[Reading]:
    if not figure.surfaces:
        yield Reading(PICTURE, 100, "the setup pose shows no art")
        return
    wren, view = original(), whole_view()
    painting = wren.still(view)
    scale, shift = _placing(figure)
    figure.rig.size = wren.rig.size * scale
    x, y = (np.array([view.x, view.y]) * scale + shift).tolist()
    theirs = replace(
        view, x=x, y=y, width=view.width * scale, height=view.height * scale, scale=view.scale / scale
    )
    found = figure.still(theirs)
    yield Reading(PICTURE, unlike(painting, found))
    wrong = differing(painting, found)
    share, layer = max((wrong[mask].mean(), layer) for layer, mask in _visible().items())
    yield Reading(LAYERS, 100 * share, f'layer "{layer}"' if share else "")

    missing = [bone for bone in STANDARD_BONES if bone not in figure.bones]
    yield Reading(BONES, len(missing), listed(missing) if missing else "")
    clip = figure.clip("walk", loop=True)
    if not missing:
        errors = {bone: figure.joint(bone) - (wren.joint(bone) * scale + shift) for bone in _JOINTS}
        bone = max(errors, key=lambda each: float(lengths(errors[each])))
        where = '"{}" is off by x {:+.0f}, y {:+.0f} world units'.format(bone, *errors[bone])
        yield Reading(JOINTS, float(figure.percent(lengths(errors[bone]))), where)
        idle = [
            bone for bone in ("head", *_JOINTS[1:]) if not _leads(figure, bone, _middle(bone) * scale + shift)
        ]
        yield Reading(CARRIED, len(idle), listed(idle) if idle else "")
        yield _stride(figure, clip.keyed)
    yield from soundness(figure, clip)


def _placing(figure: Figure) -> tuple[float, Floats]:
    """The scale and the shift that take the original's world to the figure's."""
    view = view_of(np.concatenate([figure.paint(slot)[0] for slot in figure.surfaces]), 400, 0.05)
    area, centre = mass(figure.still(view), view)
    given_area, given_centre = mass(original().still(whole_view()), whole_view())
    scale = math.sqrt(area / given_area)
    return scale, centre - given_centre * scale


@cache
def _visible() -> dict[str, Mask]:
    """By layer, the pixels of the painting that show it, if they are enough to judge by."""
    wren, view = original(), whole_view()
    found, covered = {}, np.zeros((view.pixel_height, view.pixel_width), bool)
    for slot in reversed(wren.surfaces):
        painted = wren.still(view, slot)[..., 3] > 127
        found[slot], covered = painted & ~covered, covered | painted
    return {slot: mask for slot, mask in found.items() if mask.sum() >= _LEAST_PIXELS}


def _middle(bone: str) -> Floats:
    wren = original()
    at = wren.bones[bone]
    return np.asarray(wren.joint(bone) + wren.rig.setup.world[0, at, :2] * wren.model.bones[at].length / 2)


def _leads(figure: Figure, bone: str, point: Floats) -> bool:
    """Whether some paint near the point goes mostly with the bone, or with helpers that hang from it."""
    standard = {figure.bones[each] for each in STANDARD_BONES}

    def is_own(at: int) -> bool:
        return next((each for each in figure.rig.lineage(at) if each in standard), -1) == figure.bones[bone]

    for slot, surface in figure.surfaces.items():
        near = surface.owners[lengths(figure.paint(slot)[0] - point) < _NEAR * figure.rig.size]
        bones, weights = surface.pulls
        if (weights[near][:, [is_own(each) for each in bones]].sum(axis=1) > _LEADS).any():
            return True
    return False


def _stride(figure: Figure, frames: Frames) -> Reading:
    lead = frames.origins[:, figure.bones["foot_r"], 0] - frames.origins[:, figure.bones["foot_l"], 0]
    reach, foot = min((lead.max(), "foot_r"), (-lead.min(), "foot_l"))
    return Reading(STRIDE, float(figure.percent(reach)), f'"{foot}"')


TASK = Task(
    name="rig",
    title="Rig a layered character",
    story=_STORY,
    animation="walk",
    loop=True,
    bars=(PICTURE, LAYERS, BONES, JOINTS, CARRIED, STRIDE, *SOUNDNESS),
    write_inputs=_write_inputs,
    measure=_measure,
)
