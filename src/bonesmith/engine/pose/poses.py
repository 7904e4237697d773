"""A batch of poses in flat arrays: frames of one instance, or one frame of many."""

from array import array

from bonesmith.engine.model import Model

WORLD = 6
"""Numbers in a world transform: a, c, b, d, x, y. That is its x axis, its y axis and its origin."""


class Poses:
    """Row-major arrays with room for `capacity` rows, of which the first `count` are filled.

    World space is skeleton units, y up.

    values       [row, value]      local transforms, tints and constraint settings; see `layout`
    world        [row, bone, 6]    see WORLD; all zero for a bone that the skin leaves inactive
    attachments  [row, slot]       index of what the slot shows; -1 for nothing, or an inactive bone
    pictures     [row, slot]       index of its picture; -1 unless it is a region or a mesh
    order        [row, slot]       slot indices, back to front
    vertices     [row, vertex, 2]  world positions; a slot's start at its `first_vertex`
    faults       [row]             a bone at which the official runtimes would make NaN, or -1
    """

    def __init__(self, model: Model, capacity: int) -> None:
        self.model = model
        self.capacity = capacity
        self.count = 0
        # For frames of an animation, the index of the frame in row 0.
        self.first_frame = 0
        self.values = _zeros(capacity * len(model.setup))
        self.world = _zeros(capacity * len(model.bones) * WORLD)
        self.vertices = _zeros(capacity * model.vertex_count * 2)
        self.attachments = _nothing(capacity * len(model.slots))
        self.pictures = _nothing(capacity * len(model.slots))
        self.order = _nothing(capacity * len(model.slots))
        self.faults = _nothing(capacity)

    def bone(self, row: int, bone: int) -> tuple[float, float, float, float, float, float]:
        """A bone's world transform in Spine's order: a, b, c, d, x, y."""
        start = (row * len(self.model.bones) + bone) * WORLD
        a, c, b, d, x, y = self.world[start : start + WORLD]
        return a, b, c, d, x, y

    def slot_vertices(self, row: int, slot: int) -> "array[float]":
        """World x, y pairs of whatever the slot shows."""
        attachment = self.attachments[row * len(self.model.slots) + slot]
        count = self.model.attachments[attachment].vertex_count if attachment >= 0 else 0
        start = 2 * (row * self.model.vertex_count + self.model.slots[slot].first_vertex)
        return self.vertices[start : start + 2 * count]


def _zeros(length: int) -> "array[float]":
    return array("d", [0.0]) * length


def _nothing(length: int) -> "array[int]":
    return array("i", [-1]) * length
