"""What `check` measured. Distances are pixels of the reference frames, x right and y down."""

from typing import Literal

from msgspec import Struct

from bonesmith.formats.footage import Source
from bonesmith.formats.viewport import Viewport

How = Literal["component", "template"]
Blank = Literal["hidden", "ambiguous", "lost"]


class _Record(Struct, rename="camel", gc=False):
    pass


class SlotDrift(_Record, omit_defaults=True):
    """From where the candidate draws a slot to where the reference has it, or in `blank` why that is unknown.

    `turn` is degrees, anticlockwise. `confidence` is the share of the slot's pixels that the match explains.
    """

    slot: str
    drift: float | None
    dx: float | None = None
    dy: float | None = None
    turn: float | None = None
    how: How | None = None
    confidence: float | None = None
    blank: Blank | None = None


class FrameReport(_Record):
    """`change` and `reference_change` count the pixels that differ from the frame before, if it was compared.

    `worst` is the matched slot that is furthest off. `lost_slots` names the `lost`, the one with most
    wrong pixels first. `slots` is filled only on request.
    """

    index: int
    time: float
    mae: float
    union: int
    matched: int
    drawn: int
    lost: int
    unreached: int
    worst: SlotDrift | None
    change: int | None = None
    reference_change: int | None = None
    disagrees: bool = False
    slots: list[SlotDrift] = []
    lost_slots: list[str] = []


class Mae(_Record):
    """Mean absolute RGB difference, 0..255, over the pixels that either side draws.

    `whole` spreads the same difference over the background too.
    """

    mean: float
    worst: float
    frame: int
    whole: float


class Drift(_Record):
    """Over every slot of every frame.

    Of those `drawn`, `matched` have a drift and `lost` show but match nothing.

    `worst` speaks only for the matched: it is 0, with no `slot`, if there are none.
    """

    worst: float
    mean: float
    slot: str | None
    frame: int | None
    matched: int
    drawn: int
    lost: int


class Change(_Record):
    """Of the `pairs` of adjacent frames, how many change by a different amount on the two sides."""

    pairs: int
    disagreeing: int


class Remedy(_Record):
    """Adding `change` to a bone's `property` at `time` gives `value`, in the motion spec's units.

    It takes the frame's MAE from `mae` to `mae_after`. `cause` says where the change belongs:
    in the rig (and then `value` is the setup pose's), in a key, or in the easing between two sound keys.
    With "attachment" the bone stays: `change` and `value` are the x and y, in the bone's space, of the region
    that the first of `slots` shows under the name `attachment`.
    """

    bone: str
    property: Literal["translate", "rotate"]
    frame: int
    time: float
    change: list[float]
    value: list[float]
    cause: Literal["setup", "key", "ease", "attachment"]
    slots: list[str]
    drift: float
    mae: float
    mae_after: float
    attachment: str | None = None


class Bend(_Record):
    """An IK constraint's `bendPositive` should be `value`: in the rig, or in key `key` of its timeline.

    That takes the MAE of `frame`, which gains most, from `mae` to `mae_after`.
    """

    constraint: str
    value: bool
    key: int | None
    frame: int
    mae: float
    mae_after: float


class Fit(_Record):
    """The scale and offset that would best carry the candidate's outline onto the reference's, as framed.

    `rms` is what they leave unexplained, over the four edges of each frame that was sampled.
    """

    scale: float
    dx: float
    dy: float
    rms: float


class Framing(_Record):
    """How the candidate was put on the reference's pixels. `viewport` is in the candidate's world.

    `units` is the candidate's units in one of the reference's, if `frames.json` gives those.
    """

    how: Literal["declared", "fitted", "pinned"]
    viewport: Viewport
    supersample: int
    fit: Fit | None
    units: float | None


class SetReport(_Record):
    """One animation against one source of pictures. `unreached` is the most in any one frame.

    The measures are of the candidate as it is. `remedies` are for the candidate with `bends` flipped.
    """

    name: str
    source: Source
    animation: str | None
    fps: float
    sampled: int
    candidate_sampled: int
    compared: int
    framing: Framing
    mae: Mae
    drift: Drift
    change: Change
    unreached: int
    remedies: list[Remedy]
    frames: list[FrameReport]
    bends: list[Bend] = []


class Report(_Record):
    """`skipped` names the sets for which the candidate has no animation."""

    sets: list[SetReport]
    skipped: list[str]
