"""What a puppet tells the game."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from bonesmith.base.findings import Misuse, Place
from bonesmith.play.puppet.codes import CHANNEL_CONFLICT

if TYPE_CHECKING:
    from bonesmith.play.puppet.puppet import Puppet

EventKind = Literal["event", "complete"]


class Event(Struct, frozen=True):
    """An event key that playback passed, or the end of an animation or of one of its loops.

    `time` is seconds into the animation. For a completion, `name` is the animation's.
    """

    kind: EventKind
    puppet: "Puppet"
    animation: str
    time: float
    name: str
    int_value: int = 0
    float_value: float = 0.0
    string: str = ""
    audio: str | None = None
    volume: float = 1.0
    balance: float = 0.0


class ChannelConflict(Misuse):
    """`write_bone` wrote the `channel` of a `bone` that a playing `animation` keys."""

    bone: str
    channel: str
    animation: str


def conflict(bone: str, channel: str, animation: str) -> ChannelConflict:
    message = f'channel "{channel}" of bone "{bone}" is keyed by the playing animation "{animation}"'
    fix = f'write another channel, stop "{animation}", or take its "{channel}" keys off "{bone}"'
    error = ChannelConflict(CHANNEL_CONFLICT.fail(message, Place(), fix=fix))
    error.bone, error.channel, error.animation = bone, channel, animation
    return error
