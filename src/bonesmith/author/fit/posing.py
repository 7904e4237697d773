"""From stances to poses, through the engine's own poser."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.engine.layout import Kind
from bonesmith.engine.pose.kernels._batch import Bench
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats


def setup_stance(subject: Subject) -> Stance:
    """The rig at rest, in arrays of its own."""
    model, filled = subject.model, subject.poser.plan.filled
    shown = [filled[slot.placeholder] if slot.placeholder >= 0 else -1 for slot in model.slots]
    return Stance(np.array(model.setup), np.array(shown, np.int32), np.arange(len(shown), dtype=np.int32))


def copied(stance: Stance) -> Stance:
    """A stance that shares no array with this one."""
    return Stance(stance.values.copy(), stance.attachments.copy(), stance.order.copy())


def choices(subject: Subject) -> list[list[int]]:
    """For each slot, the regions and meshes that it can show in the subject's skin."""
    model = subject.model
    found: list[list[int]] = [[] for _ in model.slots]
    for (slot, _), attachment in zip(model.placeholders, subject.poser.plan.filled, strict=True):
        if attachment >= 0 and model.attachments[attachment].kind in (Kind.REGION, Kind.MESH):
            found[slot].append(attachment)
    return found


def posed(subject: Subject, stances: Sequence[Stance]) -> Poses:
    """A row for each stance, with its constraints run and its vertices skinned."""
    return posed_rows(
        subject,
        np.array([each.values for each in stances]),
        np.array([each.attachments for each in stances]),
        np.array([each.order for each in stances]),
    )


def posed_rows(
    subject: Subject, values: Floats, attachments: NDArray[np.int32], order: NDArray[np.int32]
) -> Poses:
    """A row for each of `values`, [row, value]. The others are [row, slot], or [slot] for all rows."""
    poses = Poses(subject.model, max(len(values), 1))
    if len(values):
        poses.count = len(values)
        np.asarray(poses.values).reshape(values.shape)[:] = values
        np.asarray(poses.attachments).reshape(poses.count, -1)[:] = attachments
        np.asarray(poses.order).reshape(poses.count, -1)[:] = order
        Bench(subject.poser.tables, subject.poser.plan, poses).strike(poses.count)
    return poses


def visibility(subject: Subject, stance: Stance, viewport: Viewport) -> Floats:
    """[slot]: the share of each slot's art that shows, from 0 to 1."""
    poses = posed(subject, [stance])
    shares = np.zeros(len(stance.order))
    clear = np.ones((viewport.pixel_height, viewport.pixel_width), np.float32)
    for slot in stance.order[::-1].tolist():
        if poses.pictures[slot] >= 0:
            alpha = subject.painter.draw(poses, viewport, slots=[slot], threads=1)[0, ..., 3] / np.float32(
                255
            )
            shares[slot] = (alpha * clear).sum() / max(alpha.sum(), 1e-9)
            if not subject.model.slots[slot].blend:
                clear *= 1 - alpha
    return shares
