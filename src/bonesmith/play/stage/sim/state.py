"""Everything that changes as a stage plays. All of it is checksummed, and none of it is a float.

Lengths are in units of 1/256 pixel with y down, speeds are units a frame, and times are frame numbers.
The order of the fields is part of the recording format.
"""

from typing import Any

import msgspec
from msgspec import Struct

from bonesmith.base.findings import Place, Refused
from bonesmith.play.stage.sim.codes import STATE_NOT_INTEGER

ONE = 256  # Units in a pixel.
FPS = 60

Value = int | bool | str


class Entity(Struct, array_like=True):
    """A box that stands on (x, y): it spans x-hw to x+hw, and y-2*hh to y."""

    id: int = 0
    kind: str = ""
    name: str = ""
    prefab: str = ""
    beh: tuple[str, ...] = ()
    team: str = ""
    x: int = 0
    y: int = 0
    vx: int = 0
    vy: int = 0
    hw: int = 0
    hh: int = 0
    facing: int = 1  # -1 is left.
    grounded: bool = False
    state: str = "idle"
    since: int = 0  # When `state` began.
    hp: int = 0
    max_hp: int = 0  # With 0 it cannot be hurt.
    speed: int = 0
    jump: int = 0  # The height of a full jump.
    range: int = 0  # How far it patrols from home. With 0, until something stops it.
    sight: int = 0
    damage: int = 0
    heal: int = 0
    score: int = 0
    reload: int = 0  # Frames between shots.
    shot: str = ""  # The prefab or kind that it fires.
    drop: str = ""  # The one that it leaves when it dies.
    home_x: int = 0
    home_y: int = 0
    grip: str = ""  # "ladder" or "cable", which suspend gravity.
    line: int = 0  # The ladder's column, or the cable's row.
    jumping: bool = False  # Rising from a jump that letting go would cut short.
    expires: int = 0  # When it is removed. With 0, never.
    state_until: int = 0  # `state` is not chosen from its movement before this frame.
    safe_until: int = 0
    loaded_at: int = 0
    aim_until: int = 0
    coyote_until: int = 0
    jump_until: int = 0  # A press of jump is remembered until then.
    loose_until: int = 0  # It takes hold of no ladder or cable until then.
    gone: bool = False  # Removed during this step.
    vars: dict[str, Value] = {}  # A game's own.


class State(Struct, array_like=True):
    """The fields of a `World` that a snapshot holds."""

    frame: int
    keys: int
    rng: int
    next_id: int
    status: str  # "playing", "won" or "lost"
    score: int
    lives: int
    rescued: int
    rescues: int  # How many open the goal.
    vars: dict[str, Value]
    edits: dict[str, str]  # Tiles that differ from the scene's, by "column,row".
    entities: list[Entity]  # In order of id.


class Event(Struct, frozen=True):
    """Something that happened, for the view to show. Events are not state."""

    name: str
    frame: int
    entity: int  # Its id, or 0.
    x: int
    y: int
    value: int


# MessagePack has one shortest spelling for each value, so the bytes are the same everywhere.
_ENCODER = msgspec.msgpack.Encoder(order="deterministic")
_ORDERED = msgspec.msgpack.Encoder()  # A restored `vars` must iterate as it did before.
_DECODER = msgspec.msgpack.Decoder(State)
_UNFIT = (TypeError, OverflowError, UnicodeError, msgspec.ValidationError)


def pack(state: State) -> bytes:
    """For a checksum: equal states give equal bytes."""
    try:
        return _ENCODER.encode(state)
    except _UNFIT:
        raise _unfit(state) from None


def unpack(data: bytes) -> State:
    return _DECODER.decode(data)


def pack_checked(state: State) -> bytes:
    """For a snapshot. It proves that every field holds its declared type."""
    try:
        data = _ORDERED.encode(state)
        unpack(data)
    except _UNFIT:
        raise _unfit(state) from None
    return data


def _unfit(state: State) -> Refused:
    owners: list[tuple[str, Struct]] = [("the world", state)]
    owners += [(f'entity {each.id} ("{each.name}")', each) for each in state.entities]
    culprits = (
        f"{field.name} of {owner} is {getattr(holder, field.name)!r:.80}"
        for owner, holder in owners
        for field in msgspec.structs.fields(holder)
        if field.name != "entities" and not _fits(getattr(holder, field.name), field.type)
    )
    message = f"at frame {state.frame}, {next(culprits, 'the list of entities holds something else')}"
    fix = "keep numbers whole and within 64 bits: divide with //, and count in 1/256 pixel (ONE)"
    return Refused(STATE_NOT_INTEGER.fail(message, Place(), fix=fix))


def _fits(value: object, wanted: Any) -> bool:
    try:
        msgspec.msgpack.decode(_ENCODER.encode(value), type=wanted)
    except _UNFIT:
        return False
    return True
