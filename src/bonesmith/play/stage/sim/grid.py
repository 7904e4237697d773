"""Finding the boxes that overlap another, at a cost that does not grow with the size of the stage."""

from collections.abc import Iterable

from bonesmith.play.stage.sim.state import Entity


def overlap(one: Entity, other: Entity) -> bool:
    return (
        abs(one.x - other.x) < one.hw + other.hw
        and one.y - 2 * one.hh < other.y
        and other.y - 2 * other.hh < one.y
    )


class Grid:
    """Entities filed under the strip of the stage that their middle was in when it was made."""

    __slots__ = ("_reach", "_strips", "_width")

    def __init__(self, entities: Iterable[Entity], width: int) -> None:
        strips: dict[int, list[Entity]] = {}
        reach = 0
        for entity in entities:
            strips.setdefault(entity.x // width, []).append(entity)
            if entity.hw > reach:
                reach = entity.hw
        self._strips, self._width, self._reach = strips, width, reach

    def within(self, left: int, top: int, right: int, bottom: int) -> list[Entity]:
        """Those that overlap a rectangle, in no promised order."""
        first, last = (left - self._reach) // self._width, (right + self._reach) // self._width
        return [
            each
            for strip in range(first, last + 1)
            for each in self._strips.get(strip, ())
            if top < each.y and each.y - 2 * each.hh < bottom and left - each.hw < each.x < right + each.hw
            if not each.gone
        ]
