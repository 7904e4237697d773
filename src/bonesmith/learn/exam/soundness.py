"""What every task asks of its animation: the art stays on show and in shape, and lint finds nothing."""

from collections.abc import Iterator

import numpy as np

from bonesmith.base.names import listed
from bonesmith.engine.layout import Kind, SlotField
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.run import judge
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure
from bonesmith.pipeline.tracing import at_source

SHOWN = Bar(
    "shown",
    "slots that appear, vanish, fade, darken, clip or swap their art; eyes, brows and mouth may change",
    "delete the attachment and colour keys of those slots, and any clipping",
    most=0,
)
SHAPE = Bar(
    "shape",
    "how much any slot but eyes, brows and mouth is stretched or squashed, on average over its art",
    "take the scale, shear and translate keys off the bones of that slot, and turn them instead",
    most=25,
    unit="%",
)
LINT = Bar(
    "lint",
    "findings of `bonesmith lint` in the setup pose and the animation; waivers do not count",
    "make the fix that each of lint's findings gives; `bonesmith lint BUILD --out DIR` draws them",
    most=0,
)
SOUNDNESS = (SHOWN, SHAPE, LINT)

_FACE = ("eye", "brow", "mouth")
_FADED = 0.9  # of a tint's channel
_LARGEST_FEATURE = 0.2  # of the figure's height, so that no limb gets by under the name of an eye


def soundness(figure: Figure, clip: Clip) -> Iterator[Reading]:
    frames = clip.played
    changed = [name for name in figure.slots if _changes(figure, name, frames)]
    yield Reading(SHOWN, len(changed), listed(changed) if changed else "")

    strains = {
        name: _strain(surface, frames)
        for name, surface in figure.surfaces.items()
        if not _is_feature(figure, name) and name not in changed
    }
    if strains:
        name = max(strains, key=lambda each: strains[each].max())
        worst = int(strains[name].argmax())
        where = f'slot "{name}" at t={frames.times[worst]:.2f}'
        yield Reading(SHAPE, 100 * strains[name][worst], where)

    seen = [each for played in (Clip(figure.rig, None), clip) for each in judge(played).sightings]
    findings = at_source([each.finding() for each in seen], figure.rig.export, figure.skeleton, None)
    where = ", ".join(dict.fromkeys(each.code.name for each in seen))
    yield Reading(LINT, len(seen), where, findings)


def _is_feature(figure: Figure, name: str) -> bool:
    if not any(word in name for word in _FACE):
        return False
    return name not in figure.surfaces or _is_small(figure, figure.paint(name))


def _is_small(figure: Figure, points: Floats) -> bool:
    """Whether points, [frame, point, 2], never spread wider than a face."""
    return bool(np.ptp(points, axis=1).max() <= _LARGEST_FEATURE * figure.rig.size)


def _changes(figure: Figure, name: str, frames: Frames) -> bool:
    model, slot, setup = figure.model, figure.slots[name], figure.rig.setup
    shown = frames.attachments[:, slot]
    used = [each for each in set(shown.tolist()) if each >= 0]
    if any(model.attachments[each].kind == Kind.CLIP for each in used):
        return True
    if _is_feature(figure, name):
        return not all(_is_small(figure, frames.points(slot, each)[shown == each]) for each in used)
    if name not in figure.surfaces:
        return bool(frames.alpha[:, slot].any())
    tints = frames.values[:, len(model.bones) + slot, : SlotField.ALPHA + 1]
    rest = setup.values[0, len(model.bones) + slot, : SlotField.ALPHA + 1]
    return bool((frames.pictures[:, slot] != setup.pictures[0, slot]).any() or (tints < _FADED * rest).any())


def _strain(surface: Surface, frames: Frames) -> Floats:
    """[frame]: how far lengths are from those at rest, along each triangle's worse axis; 0.1 is a tenth."""

    def edges(points: Floats) -> Floats:
        corners = points[..., surface.triangles, :]
        return np.asarray(corners[..., 1:, :] - corners[..., :1, :])

    posed = np.nan_to_num(edges(frames.points(surface.slot, surface.index)))
    (a, b), (c, d) = np.moveaxis(np.linalg.pinv(edges(surface.rest)) @ posed, (-2, -1), (0, 1))
    # The singular values of a 2x2 matrix are the sum and the difference of these.
    turning, flipping = np.hypot(a + d, b - c) / 2, np.hypot(a - d, b + c) / 2
    worse = np.maximum(np.abs(turning + flipping - 1), np.abs(np.abs(turning - flipping) - 1))
    return np.asarray(np.average(worse, axis=1, weights=surface.shares * surface.cover + 1e-12))
