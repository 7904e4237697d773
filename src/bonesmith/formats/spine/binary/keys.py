"""The binary layout of each kind of timeline's keys."""

from collections.abc import Callable

from bonesmith.formats.spine.binary.floats import shortest
from bonesmith.formats.spine.binary.layout import (
    FLAGS,
    INTEGER,
    NUMBER,
    RGB,
    RGBA,
    SHARED_TEXT,
    ZIGZAG,
    Codec,
    Item,
    Step,
    array,
    bit,
    choice,
    field,
    keep,
    mix,
    optional,
    read_each,
    read_steps,
    record,
    reference,
    stated,
    write_each,
    write_steps,
)
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source
from bonesmith.formats.spine.document import INHERIT_MODES, SEQUENCE_MODES
from bonesmith.formats.spine.numbers import channel_byte
from bonesmith.formats.spine.timelines import float32

_TIME = field("time", NUMBER, 0)
_CURVES = _LINEAR, _STEPPED, _BEZIER = range(3)
_IK_CURVE_SHIFT = 6
_LEAST_KEY_BYTES = 4


def _curve(channels: int, in_flags: bool = False) -> Step:
    """The curve that leads to a key, which JSON keeps on the key before. It is stored after a code."""

    def read(source: Source, _: Item) -> None:
        if source.previous is None:
            return
        code = source.choice(_CURVES, "a curve", source.flags >> _IK_CURVE_SHIFT if in_flags else None)
        if code != _LINEAR:
            source.previous["curve"] = "stepped" if code == _STEPPED else source.numbers(4 * channels)

    def write(sink: Sink, _: Item) -> None:
        if sink.previous is None:
            return
        code = _curve_code(sink.previous)
        if in_flags:
            sink.flag(code << _IK_CURVE_SHIFT)
        else:
            sink.byte(code)
        if code == _BEZIER:
            sink.numbers(sink.previous["curve"][: 4 * channels])

    return Step(None, read, write)


def _curve_code(key: Item) -> int:
    curve = key.get("curve")
    return _STEPPED if curve == "stepped" else _BEZIER if curve else _LINEAR


def _curved(channels: int, *steps: Step) -> Codec:
    """Keys that ease. After their count comes that of their Béziers, for runtimes to allocate."""

    def beziers(keys: list[Item]) -> int:
        return channels * sum(_curve_code(key) == _BEZIER for key in keys[:-1])

    def read_key(source: Source) -> Item:
        key: Item = {}
        read_steps(source, steps, key)
        source.previous = key
        return key

    def write_key(sink: Sink, key: Item) -> None:
        write_steps(sink, steps, key)
        sink.previous = key

    def read(source: Source) -> list[Item]:
        count = source.count(_LEAST_KEY_BYTES) or source.fail("a timeline has no keys")
        start, room = source.at, source.count()
        source.previous = None
        keys = read_each(source, Codec(read_key, write_key), count)
        if beziers(keys) > room:
            source.fail(f"the keys have {beziers(keys)} Béziers, not the {room} stated", at=start)
        return keys

    def write(sink: Sink, keys: list[Item]) -> None:
        sink.unsigned(len(keys))
        sink.unsigned(beziers(keys))
        sink.previous = None
        write_each(sink, Codec(read_key, write_key), keys)

    return Codec(read, write)


def eased(*values: Step, channels: int | None = None) -> Codec:
    """The usual keys: a time, the values and a curve, by default with a channel for each value."""
    channels = channels or len(values)
    return _curved(channels, _TIME, *values, _curve(channels))


def stepped(*values: Step) -> Codec:
    return array(record(_TIME, *values))


def _write_alpha(sink: Sink, alpha: float) -> None:
    sink.byte(channel_byte(max(0, min(alpha, 1))))
    if not 0 <= alpha <= 1:
        sink.misfit(alpha, "an alpha from 0 to 1")


_ALPHA = Codec(lambda source: shortest(float32(source.byte() / 255)), _write_alpha)

# In the order of their type codes.
SLOT_TIMELINES = {
    "attachment": stepped(field("name", SHARED_TEXT)),
    "rgba": eased(field("color", RGBA), channels=4),
    "rgb": eased(field("color", RGB), channels=3),
    "rgba2": eased(field("light", RGBA), field("dark", RGB), channels=7),
    "rgb2": eased(field("light", RGB), field("dark", RGB), channels=6),
    "alpha": eased(field("value", _ALPHA, 0)),
}
INHERIT = field("inherit", choice(INHERIT_MODES, "an inherit mode"), "normal")
IK = _curved(
    2,
    FLAGS,
    _TIME,
    mix(1, 2),
    optional("softness", 4),
    bit("bendPositive", 8, True),
    bit("compress", 16),
    bit("stretch", 32),
    _curve(2, in_flags=True),
)


def _read_deform(source: Source, key: Item) -> None:
    if count := source.count(4):
        keep(key, "offset", source.unsigned(), 0)
        key["vertices"] = source.numbers(count)


def _write_deform(sink: Sink, key: Item) -> None:
    offsets = stated(key, "vertices", [])
    sink.unsigned(len(offsets))
    if offsets:
        sink.signed(stated(key, "offset", 0))
        sink.numbers(offsets)


DEFORM = _curved(1, _TIME, _curve(1), Step("vertices", _read_deform, _write_deform))

_MODE_BITS = 4


def _read_frame(source: Source, key: Item) -> None:
    packed = int.from_bytes(source.take(4), signed=True)
    keep(key, "mode", source.choice(SEQUENCE_MODES, "a sequence mode", packed % (1 << _MODE_BITS)), "hold")
    keep(key, "index", packed >> _MODE_BITS, 0)


def _write_frame(sink: Sink, key: Item) -> None:
    most = 1 << 31 - _MODE_BITS
    index = sink.whole(stated(key, "index", 0), range(-most, most))
    mode = sink.code(SEQUENCE_MODES, stated(key, "mode", "hold"))
    sink.data += (index << _MODE_BITS | mode).to_bytes(4, signed=True)


_SEQUENCE_KEYS = stepped(Step("index", _read_frame, _write_frame), field("delay"))


def _read_sequence(source: Source) -> list[Item]:
    """In JSON, a key with no delay has that of the key before."""
    keys: list[Item] = _SEQUENCE_KEYS.read(source)
    for key, before in zip(keys, [0, *(key["delay"] for key in keys)], strict=False):
        keep(key, "delay", key.pop("delay"), before)
    return keys


def _write_sequence(sink: Sink, keys: list[Item]) -> None:
    delay = 0
    _SEQUENCE_KEYS.write(sink, [key | {"delay": (delay := stated(key, "delay", delay))} for key in keys])


SEQUENCE = Codec(_read_sequence, _write_sequence)


def draw_order(among: str) -> Codec:
    """`among` is the kind of name that the moved slots are counted in."""
    move = record(field("slot", reference(among)), field("offset", INTEGER))
    return stepped(field("offsets", array(move), []))


def _event_value(key: str, codec: Codec, default: float) -> Step:
    """A value that a JSON key takes from its event unless it states its own."""
    return Step(
        key,
        lambda source, item: keep(
            item, key, codec.read(source), source.events[item["name"]].get(key, default)
        ),
        lambda sink, item: codec.write(
            sink, stated(item, key, stated(sink.events[item["name"]], key, default))
        ),
    )


def _read_string(source: Source, key: Item) -> None:
    keep(key, "string", source.text(), source.events[key["name"]].get("string", ""))


def _write_string(sink: Sink, key: Item) -> None:
    """No string stands for the event's own, so that one value has one spelling."""
    string = key.get("string")
    sink.text(None if string == stated(sink.events[key["name"]], "string", "") else string)


def sound(event_of: Callable[[Source | Sink, Item], Item]) -> Step:
    """The volume and balance, stored if the event has audio.

    JSON readers disagree on the defaults of both, so they are always stated.
    """

    def read(source: Source, item: Item) -> None:
        if event_of(source, item).get("audio"):
            item["volume"], item["balance"] = source.numbers(2)

    def write(sink: Sink, item: Item) -> None:
        event = event_of(sink, item)
        if event.get("audio"):
            sink.number(stated(item, "volume", stated(event, "volume", 1)))
            sink.number(stated(item, "balance", stated(event, "balance", 0)))

    return Step(None, read, write)


EVENTS = stepped(
    field("name", reference("event")),
    _event_value("int", ZIGZAG, 0),
    _event_value("float", NUMBER, 0),
    Step("string", _read_string, _write_string),
    sound(lambda stream, key: stream.events[key["name"]]),
)
