"""Whether a setup pose is still Wren: the same art, at the same size, in the same place and order."""

from collections import Counter
from collections.abc import Generator
from functools import cache
from itertools import combinations

import numpy as np
from msgspec.structs import replace

from bonesmith.base.names import listed
from bonesmith.base.pixels import Pixels
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats, Mask
from bonesmith.learn.exam.bars import Bar, Reading
from bonesmith.learn.exam.figure import Figure, lengths, view_of
from bonesmith.learn.exam.wren import original

PARTS = Bar(
    "parts",
    "slots that the setup pose has lost, hidden or gained",
    "show each of the given slots under its own name, and add no art",
    most=0,
)
ART = Bar(
    "art",
    "the share of any slot's art that looks different in the setup pose, wherever it lies",
    "keep the given image in that slot, at its size and colour; if it is turned or bent out of shape, "
    "look at its bones and the constraints on them",
    most=5,
    unit="%",
)
PLACE = Bar(
    "place",
    "how far any slot lies from where it belongs in the setup pose",
    "move that slot's attachment or bone, or mend the constraint that moves it",
    most=1.5,
    unit="%",
)
ORDER = Bar(
    "order",
    "pairs of overlapping slots that are stacked the wrong way round",
    "reorder the rig's `slots`: the first is drawn at the back",
    most=0,
)
LIKENESS = (PARTS, ART, PLACE, ORDER)

_WHOLE, _PART = 400, 64  # pixels along the long side of a picture of the figure, and of one slot
_OTHER_COLOUR = 40  # of 255, in any channel
_OVERLAP = 20  # pixels of the whole figure's picture


def likeness(figure: Figure) -> Generator[Reading, None, bool]:
    """Returns whether every slot is there to be measured."""
    wren = original()
    # Lint and every bar scale by this, and art that is mostly clear could swell it.
    figure.rig.size = wren.rig.size
    lost = [slot for slot in wren.surfaces if slot not in figure.surfaces]
    gained = [slot for slot in figure.surfaces if slot not in wren.surfaces]
    told = [f"{word} {listed(slots)}" for word, slots in (("lost", lost), ("gained", gained)) if slots]
    yield Reading(PARTS, len(lost) + len(gained), "; ".join(told))
    if lost:
        return False
    compared = {slot: _compared(figure, slot) for slot in wren.surfaces}
    share, slot = max((share, slot) for slot, (share, _) in compared.items())
    yield Reading(ART, share, f'slot "{slot}"' if share else "")
    distance, slot = max((float(lengths(shift)), slot) for slot, (_, shift) in compared.items())
    x, y = compared[slot][1]
    where = f'slot "{slot}" is off by x {x:+.0f}, y {y:+.0f} world units' if distance >= 1 else ""
    yield Reading(PLACE, float(figure.percent(distance)), where)
    swapped = [(back, front) for back, front in _stacked() if figure.slots[back] > figure.slots[front]]
    yield Reading(ORDER, len(swapped), _misplaced(figure, swapped))
    return True


def _misplaced(figure: Figure, swapped: list[tuple[str, str]]) -> str:
    """The few slots that account for every pair that is stacked wrongly, and where each belongs."""
    order = list(original().slots)
    told = []

    def crossed(slot: str) -> int:
        """How many slots it has changed sides with, whether they overlap or not."""
        return sum(
            (order.index(each) < order.index(slot)) != (figure.slots[each] < figure.slots[slot])
            for each in order
            if each in figure.slots
        )

    while swapped:
        counts = Counter(slot for pair in swapped for slot in pair)
        slot = max(counts, key=lambda each: (counts[each], crossed(each)))
        backs = sorted((back for back, front in swapped if front == slot), key=figure.slots.__getitem__)
        fronts = sorted((front for back, front in swapped if back == slot), key=figure.slots.__getitem__)
        places = [f'in front of {listed(backs)}, so list it after "{backs[-1]}"'] if backs else []
        places += [f'behind {listed(fronts)}, so list it before "{fronts[0]}"'] if fronts else []
        told.append(f'"{slot}" is out of place: it belongs {", and ".join(places)}')
        swapped = [pair for pair in swapped if slot not in pair]
    return "; ".join(told)


@cache
def whole_view() -> Viewport:
    return view_of(np.concatenate([original().paint(slot)[0] for slot in original().surfaces]), _WHOLE, 0.05)


def mass(picture: Pixels, view: Viewport) -> tuple[float, Floats]:
    """The area of a picture's paint, and its centre, in the world."""
    alpha = picture[..., 3] / 255
    total = max(float(alpha.sum()), 1e-9)
    column, row = (alpha.sum(axis) @ (np.arange(alpha.shape[1 - axis]) + 0.5) / total for axis in (0, 1))
    return total / view.scale**2, np.array(view.to_world(column, row))


def differing(first: Pixels, second: Pixels) -> Mask:
    """The pixels of either picture whose colour the other has nowhere within one pixel."""
    both = [np.dstack([each[..., :3] * (each[..., 3:] / 255), each[..., 3]]) for each in (first, second)]
    height, width = first.shape[:2]
    found = np.zeros((height, width), bool)
    for own, other in (both, both[::-1]):
        padded = np.pad(other, ((1, 1), (1, 1), (0, 0)), "edge")
        near = np.array([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)])
        # An edge that has moved by part of a pixel blends its two sides, so anything between them matches.
        found |= (np.maximum(near.min(axis=0) - own, own - near.max(axis=0)) > _OTHER_COLOUR).any(axis=-1)
    return found


def unlike(given: Pixels, found: Pixels) -> float:
    """The pixels that differ, in percent of those that `given` paints."""
    return float(100 * differing(given, found).sum() / (given[..., 3] > 0).sum())


def _compared(figure: Figure, slot: str) -> tuple[float, Floats]:
    """How much of the slot's art differs once it is lined up, and how far off it lay."""
    view, given = _given(slot)
    if np.array_equal(figure.still(view, slot), given):
        return 0.0, np.zeros(2)
    shift = figure.middle(slot)[0] - original().middle(slot)[0]
    # Specks only estimate the middle, and differently for another mesh. Pixels give it exactly.
    shift += mass(figure.still(_moved(view, shift), slot), view)[1] - mass(given, view)[1]
    return unlike(given, figure.still(_moved(view, shift), slot)), shift


def _moved(view: Viewport, shift: Floats) -> Viewport:
    return replace(view, x=view.x + float(shift[0]), y=view.y + float(shift[1]))


@cache
def _given(slot: str) -> tuple[Viewport, Pixels]:
    view = view_of(original().paint(slot), _PART, 0.2)
    return view, original().still(view, slot)


@cache
def _stacked() -> list[tuple[str, str]]:
    """Each pair of slots that overlap, the one at the back first."""
    masks = {slot: original().still(whole_view(), slot)[..., 3] > 127 for slot in original().surfaces}
    return [pair for pair in combinations(masks, 2) if (masks[pair[0]] & masks[pair[1]]).sum() > _OVERLAP]
