"""Poses as plain data, by name."""

from collections.abc import Iterator

from msgspec import Struct

from bonesmith.engine.layout import BLOCK
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses


class SampledSlot(Struct):
    """`color` is the slot's times the attachment's. `vertices` are world x, y pairs, before clipping."""

    slot: str
    attachment: str
    region: str
    color: list[float]
    vertices: list[float]


class Frame(Struct):
    """The active bones as world transforms (a, b, c, d, x, y), and the drawn slots, back to front."""

    time: float
    bones: dict[str, tuple[float, float, float, float, float, float]]
    slots: list[SampledSlot]


def sample_frames(poser: Poser, animation: str | None, fps: float, *, seek: bool = True) -> Iterator[Frame]:
    """The frames at t = i / fps, not looped, with physics starting at rest. `Poser.play` explains `seek`."""
    for poses in poser.play(animation, fps, seek=seek):
        for row in range(poses.count):
            yield frame_of(poser, poses, row, (poses.first_frame + row) / fps)


def frame_of(poser: Poser, poses: Poses, row: int, time: float) -> Frame:
    active = poser.plan.active
    bones = {
        bone.name: poses.bone(row, index) for index, bone in enumerate(poser.model.bones) if active[index]
    }
    return Frame(time, bones, list(_drawn(poses, row)))


def _drawn(poses: Poses, row: int) -> Iterator[SampledSlot]:
    model = poses.model
    first = row * len(model.slots)
    for slot in poses.order[first : first + len(model.slots)]:
        picture = poses.pictures[first + slot]
        if picture < 0:
            continue
        attachment = model.attachments[poses.attachments[first + slot]]
        block = row * len(model.setup) + (len(model.bones) + slot) * BLOCK
        tint = [a * b for a, b in zip(poses.values[block : block + 4], attachment.color, strict=True)]
        vertices = poses.slot_vertices(row, slot).tolist()
        yield SampledSlot(
            model.slots[slot].name, attachment.name, model.pictures[picture].region, tint, vertices
        )
