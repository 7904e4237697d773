"""Biovision Hierarchy files: a tree of joints, then a row of channel values for each frame."""

import re
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.poses import bounds
from bonesmith.formats.poses.codes import BVH_FRAME_COUNT, BVH_MALFORMED
from bonesmith.geometry.arrays import Floats

_CHANNELS = [axis + kind for kind in ("position", "rotation", "scale") for axis in "xyz"]
_MOTION = re.compile(r"^[ \t]*MOTION\b", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(r"\s*Frames\s*:\s*(\d{1,12})\s+Frame\s*Time\s*:[ \t]*(\S*)", re.IGNORECASE)
_EXPORT_AGAIN = "export the file again as BVH"


class Joint(Struct):
    """An end site has no name. `channels` pairs each lower-case name with its column in a row."""

    name: str
    parent: int | None
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[tuple[str, int]] = []


class Bvh(Struct):
    """Parents come before children. `rows` is [frame, channel]; `fps` is None if no usable one is given."""

    joints: list[Joint]
    rows: Floats
    fps: float | None


def parse_bvh(text: str, file: str) -> tuple[Bvh, list[Finding]]:
    motion = _MOTION.search(text)
    if motion is None:
        at = Place(file, line=text.count("\n") + 1)
        raise _malformed("the file ends with no MOTION section", at, f"{_EXPORT_AGAIN}, with its animation")
    joints = _Hierarchy(text[: motion.start()], file).parse()
    at = Place(file, line=text.count("\n", 0, motion.end()) + 2)
    header = _HEADER.match(text, motion.end())
    if header is None:
        fix = 'write "Frames: 120" and "Frame Time: 0.033333", each on a line, with your own numbers'
        raise _malformed("MOTION is not followed by the number of frames and their length", at, fix)
    width = sum(len(joint.channels) for joint in joints)
    rows = _rows(text[header.end() :], width, file, text.count("\n", 0, header.end()) + 1)
    findings = []
    if len(rows) != int(header[1]):
        message = f"the file promises {int(header[1])} frames and holds {len(rows)}"
        findings.append(BVH_FRAME_COUNT.warn(message, at, fix=f"if it was cut short, {_EXPORT_AGAIN}"))
    seconds = _number(header[2]) or 0.0
    is_usable = 1 / bounds.FASTEST_FPS <= seconds <= 1 / bounds.SLOWEST_FPS
    return Bvh(joints, rows, _rate(seconds) if is_usable else None), findings


class Posed:
    """World positions [frame, 3] and rotations [frame, 3, 3], worked out for the joints asked for."""

    def __init__(self, bvh: Bvh) -> None:
        self._bvh = bvh
        count = len(bvh.rows)
        self._known: dict[int | None, tuple[Floats, Floats]] = {
            None: (np.zeros((count, 3)), np.broadcast_to(np.eye(3), (count, 3, 3)))
        }

    def position(self, index: int) -> Floats:
        return self._world(index)[0]

    def rotation(self, index: int) -> Floats:
        return self._world(index)[1]

    def _world(self, index: int) -> tuple[Floats, Floats]:
        path = []
        step: int | None = index
        while step is not None and step not in self._known:
            path.append(step)
            step = self._bvh.joints[step].parent
        position, rotation = self._known[step]
        for each in reversed(path):
            shift, turn = _local(self._bvh.joints[each], self._bvh.rows)
            position, rotation = position + np.einsum("fij,fj->fi", rotation, shift), rotation @ turn
        self._known[index] = position, rotation
        return position, rotation


def _local(joint: Joint, rows: Floats) -> tuple[Floats, Floats]:
    """A position channel stands in for the offset. Rotations multiply in the order listed."""
    shift = np.tile(joint.offset, (len(rows), 1))
    turn: Floats = np.eye(3)
    for name, column in joint.channels:
        axis = "xyz".index(name[0])
        if name.endswith("position"):
            shift[:, axis] = rows[:, column]
        elif name.endswith("rotation"):
            turn = turn @ _about(axis, np.radians(rows[:, column]))
    return shift, turn


def _about(axis: int, radians: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    turn = np.zeros((len(radians), 3, 3))
    turn[:, axis, axis] = 1
    turn[:, first, first] = turn[:, second, second] = np.cos(radians)
    turn[:, second, first] = np.sin(radians)
    turn[:, first, second] = -np.sin(radians)
    return turn


class _Hierarchy:
    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._line = 1
        self._words = self._split(text)
        self._joints: list[Joint] = []
        self._columns = 0

    def parse(self) -> list[Joint]:
        current: int | None = None
        for word in self._words:
            keyword = word.upper()
            if keyword in ("ROOT", "JOINT", "END"):
                current = self._open(current, is_end=keyword == "END")
            elif current is None:
                if keyword != "HIERARCHY":
                    raise self._fault(f'"{word[:40]}" is outside every joint', "match each { with one }")
            elif keyword == "OFFSET":
                self._joints[current].offset = tuple(self._number("OFFSET") for _ in "xyz")
            elif keyword == "CHANNELS":
                self._channels(self._joints[current])
            elif keyword == "}":
                current = self._joints[current].parent
            else:
                raise self._fault(f'"{word[:40]}" is unknown', "write OFFSET, CHANNELS, JOINT, End Site or }")
        if current is not None:
            raise self._fault(f'joint "{self._joints[current].name}" is never closed', "add its }")
        if not self._columns:
            raise self._fault("no joint has a channel, so nothing moves", _EXPORT_AGAIN)
        return self._joints

    def _split(self, text: str) -> Iterator[str]:
        for number, line in enumerate(text.split("\n"), 1):
            for word in re.finditer(r"[{}]|[^\s{}]+", line):
                self._line = number
                yield word[0]

    def _open(self, parent: int | None, *, is_end: bool) -> int:
        line, name = self._line, []
        while (word := next(self._words, None)) != "{":
            if word is None or self._line != line:
                raise self._fault("a joint's name is not followed by {", "add the {")
            name.append(word)
        at = Place(self._file, line=line)
        limits.BVH_JOINTS.check(len(self._joints) + 1, at, "export the body's joints alone")
        self._joints.append(Joint("" if is_end else " ".join(name), parent))
        return len(self._joints) - 1

    def _channels(self, joint: Joint) -> None:
        for _ in range(int(self._number("CHANNELS"))):
            word = next(self._words, "")
            if word.lower() not in _CHANNELS or word.lower() in dict(joint.channels):
                fix = "list as many as CHANNELS says, each once, from Xposition to Zrotation"
                raise self._fault(f'"{word[:40]}" is not a further channel', fix)
            joint.channels.append((word.lower(), self._columns))
            self._columns += 1

    def _number(self, keyword: str) -> float:
        word = next(self._words, "")
        if (number := _number(word)) is None:
            raise self._fault(f'{keyword} has "{word[:40]}" where a number belongs', "write a plain number")
        return number

    def _fault(self, message: str, fix: str) -> Refused:
        return _malformed(message, Place(self._file, line=self._line), fix)


def _rows(text: str, width: int, file: str, first_line: int) -> Floats:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), first_line) if line.strip()]
    limits.CLIP_FRAMES.check(len(lines), Place(file, line=first_line), bounds.SHORTEN)
    rows: list[Floats] = []
    for number, line in lines:
        words, at = line.split(), Place(file, line=number)
        if len(words) < width and rows and number == lines[-1][0]:
            break  # A file that was cut short: the count of frames reports it.
        if len(words) != width:
            message = f"this frame has {len(words)} values, and the joints have {width} channels"
            raise _malformed(message, at, f"put one whole frame on each line, or {_EXPORT_AGAIN}")
        rows.append(_row(words, at))
    if not rows:
        raise _malformed("there are no frames", Place(file, line=first_line), _EXPORT_AGAIN)
    return np.array(rows)


def _row(words: list[str], at: Place) -> Floats:
    try:
        row = np.array(words, dtype=np.float64)
        if (np.abs(row) < bounds.LARGEST_NUMBER).all():
            return row
    except ValueError:
        pass
    word = next((word for word in words if _number(word) is None), words[0])
    raise _malformed(f'"{word[:40]}" is not a usable number', at, "correct it, or delete this frame's line")


def _number(word: str) -> float | None:
    try:
        return float(word) if abs(float(word)) < bounds.LARGEST_NUMBER else None
    except ValueError:
        return None


def _rate(seconds: float) -> float:
    """A frame's time is printed with few digits: .03333 means 30 a second, but .033367 is 29.97."""
    whole = round(1 / seconds)
    return float(whole) if abs(whole * seconds - 1) < 5e-4 else 1 / seconds


def _malformed(message: str, at: Place, fix: str) -> Refused:
    return Refused(BVH_MALFORMED.fail(message, at, fix=fix))
