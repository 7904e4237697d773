"""The terms in which the binary layout is described, once for both reading and writing.

A `Codec` carries one JSON value to bytes and back. A `Step` carries some members of a JSON object, and
a `record` is its steps in file order. Reading leaves out what JSON would assume; writing fills it in.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source

Item = dict[str, Any]


class Codec(NamedTuple):
    read: Callable[[Source], Any]
    write: Callable[[Sink, Any], None]


class Step(NamedTuple):
    """`key` is the member that a fault in this step points to, or None for the object itself."""

    key: str | None
    read: Callable[[Source, Item], None]
    write: Callable[[Sink, Item], None]


class Follows(NamedTuple):
    """The default of a mix that is that of another mix, which itself defaults to 1."""

    key: str


NUMBER = Codec(Source.number, Sink.number)
INTEGER = Codec(Source.signed, Sink.signed)
ZIGZAG = Codec(Source.zigzag, Sink.zigzag)
BOOLEAN = Codec(Source.boolean, Sink.boolean)
TEXT = Codec(Source.text, Sink.text)
NAME = Codec(Source.name, Sink.name)
SHARED_TEXT = Codec(Source.shared_text, Sink.shared_text)
SHARED_NAME = Codec(Source.shared_name, Sink.shared_name)


def stated(item: Item, key: str, default: Any = None) -> Any:
    """A member's value, where null means the same as absent."""
    value = item.get(key)
    return _default(item, default) if value is None else value


def keep(item: Item, key: str, value: Any, default: Any = None) -> None:
    """Sets a member unless JSON would assume it."""
    if value is not None and value != _default(item, default):
        item[key] = value


def _default(item: Item, default: Any) -> Any:
    return stated(item, default.key, 1) if isinstance(default, Follows) else default


def reference(kind: str) -> Codec:
    """A name in JSON, an index in the file."""
    return Codec(lambda source: source.reference(kind), lambda sink, name: sink.reference(kind, name))


def choice(options: Sequence[str | None], noun: str) -> Codec:
    return Codec(
        lambda source: source.choice(options, noun), lambda sink, value: sink.byte(sink.code(options, value))
    )


def colour(channels: int) -> Codec:
    def write(sink: Sink, text: Any) -> None:
        try:
            raw = bytes.fromhex(text.removeprefix("#"))
        except (AttributeError, ValueError):
            raw = b""
        if len(raw) not in (3, 4):
            sink.misfit(text, "a colour as rrggbb or rrggbbaa")
        sink.data += (raw + b"\xff")[:channels]

    return Codec(lambda source: source.take(channels).hex(), write)


RGB, RGBA = colour(3), colour(4)


def array(codec: Codec) -> Codec:
    """A count, then that many values."""

    def write(sink: Sink, values: Sequence[Any]) -> None:
        sink.unsigned(len(values))
        write_each(sink, codec, values)

    return Codec(lambda source: read_each(source, codec, source.count()), write)


def read_each(source: Source, codec: Codec, count: int) -> list[Any]:
    values = []
    source.trail.append(0)
    for index in range(count):
        source.trail[-1] = index
        values.append(codec.read(source))
    source.trail.pop()
    return values


def write_each(sink: Sink, codec: Codec, values: Iterable[Any]) -> None:
    sink.trail.append(0)
    for index, value in enumerate(values):
        sink.trail[-1] = index
        codec.write(sink, value)
    sink.trail.pop()


def mapping(names: Codec, values: Codec | Callable[[str], Codec]) -> Codec:
    """A count, then that many names with their values. The value's codec may depend on the name."""

    def write(sink: Sink, members: Item) -> None:
        sink.unsigned(len(members))
        write_members(sink, names, values, members)

    return Codec(lambda source: read_members(source, names, values, source.count()), write)


def read_members(source: Source, names: Codec, values: Codec | Callable[[str], Codec], count: int) -> Item:
    members: Item = {}
    for _ in range(count):
        name = source.unseen(names.read(source), members)
        source.trail.append(name)
        members[name] = (values if isinstance(values, Codec) else values(name)).read(source)
        source.trail.pop()
    return members


def write_members(sink: Sink, names: Codec, values: Codec | Callable[[str], Codec], members: Item) -> None:
    for name, value in members.items():
        sink.trail.append(name)
        names.write(sink, name)
        (values if isinstance(values, Codec) else values(name)).write(sink, value)
        sink.trail.pop()


def record(*steps: Step) -> Codec:
    def read(source: Source) -> Item:
        item: Item = {}
        read_steps(source, steps, item)
        return item

    return Codec(read, lambda sink, item: write_steps(sink, steps, item))


def read_steps(source: Source, steps: Iterable[Step], item: Item) -> None:
    trail = source.trail
    trail.append(None)
    for trail[-1], read, _ in steps:
        read(source, item)
    trail.pop()


def write_steps(sink: Sink, steps: Iterable[Step], item: Item) -> None:
    trail = sink.trail
    trail.append(None)
    for trail[-1], _, write in steps:
        write(sink, item)
    trail.pop()


def field(key: str, codec: Codec = NUMBER, default: Any = None) -> Step:
    """A member that is always in the file. `default` is what JSON assumes."""
    return Step(
        key,
        lambda source, item: keep(item, key, codec.read(source), default),
        lambda sink, item: codec.write(sink, stated(item, key, default)),
    )


def numbers(**defaults: float | Follows | None) -> list[Step]:
    return [field(key, NUMBER, default) for key, default in defaults.items()]


def nonessential(*steps: Step) -> Step:
    """What only the editor needs. A file may leave it all out; ours never do."""

    def read(source: Source, item: Item) -> None:
        if source.nonessential:
            read_steps(source, steps, item)

    return Step(None, read, lambda sink, item: write_steps(sink, steps, item))


def _read_flags(source: Source, _: Item) -> None:
    source.flags = source.byte()


FLAGS = Step(None, _read_flags, lambda sink, _: sink.start_flags())
"""A byte whose bits the steps after it refer to."""


def bit(key: str, mask: int, default: bool = False, *, means: bool = True) -> Step:
    """A boolean in the flags. `means` is its value when the bit is set."""
    return Step(
        key,
        lambda source, item: keep(item, key, bool(source.flags & mask) == means, default),
        lambda sink, item: sink.flag(mask if bool(stated(item, key, default)) == means else 0),
    )


def bits(key: str, shift: int, options: Sequence[str], default: str) -> Step:
    """An enum in the flags."""
    mask = (1 << (len(options) - 1).bit_length()) - 1

    def read(source: Source, item: Item) -> None:
        keep(item, key, source.choice(options, key, source.flags >> shift & mask), default)

    return Step(
        key, read, lambda sink, item: sink.flag(sink.code(options, stated(item, key, default)) << shift)
    )


def optional(key: str, mask: int, codec: Codec = NUMBER, default: Any = 0, *, absent: Any = ...) -> Step:
    """A member that is in the file if its flag is set. If not it is `absent`, by default as in JSON."""
    absent = default if absent is ... else absent

    def read(source: Source, item: Item) -> None:
        keep(item, key, codec.read(source) if source.flags & mask else absent, default)

    def write(sink: Sink, item: Item) -> None:
        value = stated(item, key, default)
        if value != absent:
            sink.flag(mask)
            codec.write(sink, value)

    return Step(key, read, write)


def mix(not_zero: int, not_one: int) -> Step:
    """A mix that takes no bytes if it is 0 or 1, as two flags say."""

    def read(source: Source, item: Item) -> None:
        if not source.flags & not_zero:
            item["mix"] = 0
        elif source.flags & not_one:
            keep(item, "mix", source.number(), 1)

    def write(sink: Sink, item: Item) -> None:
        value = stated(item, "mix", 1)
        sink.flag(not_zero if value else 0)
        if value not in (0, 1):
            sink.flag(not_one)
            sink.number(value)

    return Step("mix", read, write)
