"""Which layers bend, and how their bones share each vertex. Points are canvas pixels, y down."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Point = tuple[float, float]
# A smaller share moves nothing that the eye can see, and still costs a transform each frame.
LEAST_WEIGHT = 0.015


@dataclass(frozen=True)
class Handover:
    """`taker` takes none of `giver`'s weight at `start`, rising smoothly to `share` of it at `end`.

    A joint folds when its handover is too short for the limb's width and bend: lengthen it.
    """

    giver: str
    taker: str
    start: Point
    end: Point
    share: float = 1.0


@dataclass(frozen=True)
class Binding:
    """A mesh's vertex spacing in pixels, and its handovers in order. The first giver starts with all."""

    spacing: float
    handovers: list[Handover]


def _leg(side: str, start: Point, end: Point) -> Binding:
    return Binding(26, [Handover(f"thigh_{side}", f"shin_{side}", start, end)])


def _arm(side: str, start: Point, end: Point) -> Binding:
    return Binding(18, [Handover(f"upper_arm_{side}", f"forearm_{side}", start, end)])


def _boot(side: str, x: float) -> Binding:
    ankle = Handover(f"shin_{side}", f"foot_{side}", (x, 700), (x, 762))
    ball = Handover(f"foot_{side}", f"toe_{side}", (x + 18, 770), (x + 84, 770))
    return Binding(20, [ankle, ball])


BINDINGS = {
    "arm_r": _arm("r", (217, 356), (212, 402)),
    "arm_l": _arm("l", (316, 354), (329, 398)),
    "leg_r": _leg("r", (255, 540), (246, 632)),
    "leg_l": _leg("l", (309, 540), (315, 632)),
    "boot_r": _boot("r", 221),
    "boot_l": _boot("l", 310),
    "torso": Binding(
        34,
        [
            Handover("hip", "chest", (270, 405), (270, 335)),
            # The hem follows the thighs part of the way, as cloth that they push.
            Handover("hip", "thigh_r", (270, 415), (270, 505), share=0.55),
            Handover("thigh_r", "thigh_l", (215, 480), (345, 480)),
        ],
    ),
    "ponytail": Binding(
        32,
        [
            # Slanted downward, or the inner locks that hang below the tie would stay with the head.
            Handover("head", "ponytail_1", (232, 56), (158, 84)),
            Handover("ponytail_1", "ponytail_2", (150, 30), (125, 160)),
            Handover("ponytail_2", "ponytail_3", (124, 95), (122, 230)),
            Handover("ponytail_3", "ponytail_4", (118, 170), (120, 300)),
        ],
    ),
    "hair_front": Binding(44, [Handover("head", "fringe", (310, 100), (315, 165))]),
    "sidelock": Binding(22, [Handover("head", "sidelock", (228, 155), (230, 215))]),
    "scarf_tail": Binding(
        24,
        [
            Handover("scarf_tail_1", "scarf_tail_2", (222, 278), (188, 322)),
            Handover("scarf_tail_2", "scarf_tail_3", (190, 322), (148, 360)),
        ],
    ),
}


def weigh(binding: Binding, point: NDArray[np.float64]) -> dict[str, float]:
    """Each bone's share of one vertex, to two decimals and summing to 1."""
    shares = {binding.handovers[0].giver: 1.0}
    for step in binding.handovers:
        span = np.subtract(step.end, step.start)
        along = float(np.clip((point - step.start) @ span / (span @ span), 0, 1))
        shares[step.taker] = shares[step.giver] * step.share * along * along * (3 - 2 * along)
        shares[step.giver] -= shares[step.taker]
    kept = {bone: round(share, 2) for bone, share in shares.items() if share >= LEAST_WEIGHT}
    strongest = max(kept, key=kept.__getitem__)
    kept[strongest] = round(kept[strongest] + 1 - sum(kept.values()), 2)
    return kept
