"""The `.mot` file: a motion as a table of whole numbers, a block a frame. Whatever is left out is 0."""

from pathlib import Path, PurePath

import numpy as np
from numpy.typing import NDArray

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_MISSING, FIELD_VALUE
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.sprites.motion import UNIT, Motion
from bonesmith.formats.sprites.parts import Role

DEFAULT_FPS = 10
# In the order of `Motion.roles`, with the virtual root last.
_ROWS = ("roots", *(role.prefix for role in Role if role), "whole")
_HEADERS = ("format", "name", "fps", "loop", "frames")
# Sixteen turns, and ten times the figure's height.
_MOST = {"angle": 100 * UNIT, "dx": 10 * UNIT, "dy": 10 * UNIT}
_SWITCH = {"yes": True, "no": False, "1": True, "0": False, "true": True, "false": False}


def read_mot(path: Path) -> Motion:
    return _Reader(Source.read(path)).motion()


def parse_mot(text: str, file: str) -> Motion:
    return _Reader(Source(text, file)).motion()


def mot_text(motion: Motion) -> str:
    lines = [
        "format mot/1",
        f"name {quoted(motion.name)}",
        f"fps {motion.fps}",
        f"loop {'yes' if motion.loop else 'no'}",
        f"frames {motion.frames}",
        f"# angle: 1/{UNIT} radian, clockwise. dx, dy: 1/{UNIT} of the figure's height, right and down.",
    ]
    for frame in range(motion.frames):
        lines += ["", f"frame {frame}"]
        for row, values in zip(_ROWS, [*motion.roles[frame], motion.whole[frame]], strict=True):
            fields = [f"{key}={v}" for key, v in zip(_MOST, values, strict=True) if v and key in _keys(row)]
            if fields:
                lines.append(f"  {row} {' '.join(fields)}")
    return "\n".join(lines) + "\n"


def _keys(row: str) -> tuple[str, ...]:
    return ("dx", "dy") if row == "roots" else tuple(_MOST)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name, self.fps, self.loop = PurePath(source.file).stem, DEFAULT_FPS, True
        self.promise: tuple[Statement, int] | None = None
        self.frames: list[NDArray[np.int32]] = []
        self.seen: dict[str, int] = {}

    def motion(self) -> Motion:
        for statement in self.source.statements():
            if statement.keyword == "frame":
                self.frame(statement)
            elif statement.keyword in _ROWS:
                self.row(statement)
            elif statement.keyword in _HEADERS:
                self.header(statement)
            else:
                statement.unknown((*_HEADERS, "frame", *_ROWS))
        if not self.frames:
            fix = "add `frame 0`, then a line for each role that moves, such as `leg_front angle=-4000`"
            self.source.findings.append(
                FIELD_MISSING.fail("the motion has no frame", self.source.at(1), fix=fix)
            )
        elif self.promise and self.promise[0].sound and self.promise[1] != len(self.frames):
            message = f"`frames` says {self.promise[1]}, and the file has {len(self.frames)}"
            self.promise[0].fail(
                FIELD_VALUE, message, fix=f"write `frames {len(self.frames)}`, unless the file was cut short"
            )
        self.source.finish()
        table = np.stack(self.frames)
        return Motion(self.name, table[:, :-1].copy(), table[:, -1].copy(), self.fps, self.loop)

    def once(self, statement: Statement) -> None:
        if (first := self.seen.setdefault(statement.keyword, statement.line)) != statement.line:
            message = f"`{statement.keyword}` is already given on line {first}"
            statement.fail(FIELD_VALUE, message, fix="keep one of the two lines")

    def header(self, statement: Statement) -> None:
        self.once(statement)
        if statement.keyword == "format":
            statement.version("mot")
            return
        statement.takes(1)
        if statement.keyword == "name":
            self.name = statement.text(0)
        elif statement.keyword == "fps":
            self.fps = statement.integer(0, least=1, most=1000)
        elif statement.keyword == "loop":
            self.loop = _SWITCH[statement.choice(0, _SWITCH, "answer")]
        else:
            self.promise = statement, statement.integer(0, least=1, most=limits.MOTION_FRAMES.most)

    def frame(self, statement: Statement) -> None:
        expected = len(self.frames)
        limits.MOTION_FRAMES.check(expected + 1, statement.at, "split the motion into shorter ones")
        statement.takes(1)
        if (number := statement.integer(0, expected)) != expected:
            message = f"frame {number} is where frame {expected} belongs"
            statement.fail(FIELD_VALUE, message, fix=f"write `frame {expected}`: frames count up from 0")
        self.frames.append(np.zeros((len(_ROWS), 3), np.int32))
        self.seen = {keyword: line for keyword, line in self.seen.items() if keyword in _HEADERS}

    def row(self, statement: Statement) -> None:
        self.once(statement)
        statement.takes(0, _keys(statement.keyword))
        values = [statement.integer(key, 0, least=-most, most=most) for key, most in _MOST.items()]
        if self.frames:
            self.frames[-1][_ROWS.index(statement.keyword)] = values
        else:
            message = f"`{statement.keyword}` comes before any frame"
            statement.fail(FIELD_MISSING, message, fix="put `frame 0` above it")
