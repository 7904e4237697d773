"""`.rr`: a run as lines of text, each written as its frame ends, so that a crash loses at most one.

format rr/1
scene hash=5d0c1f3e9a7b2c44 path=level.rml
game NAME                          only if the run had rules of its own
| scene name=...                   a copy of the scene, line by line
0 - 1f0e3a... {"1":{"kind":...}}   frame, keys, checksum, and what changed
1 R 77ab02... {"1":{"vx":96}}
end frames=1
"""

import re
from pathlib import Path

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import encoding_of, read_bytes, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.stage.codes import RECORDING_CUT, RECORDING_DAMAGED
from bonesmith.formats.stage.keys import SPELT, from_letters

MARK = "format rr/"
_FRAME = re.compile(r"([0-9]{1,9})\s+(\S+)\s+([0-9a-f]{16})(?:\s+(\{.*\}))?\s*")


class Frame(Struct, frozen=True, gc=False):
    """The keys held during a step, and the world after it. Frame 0 is the world before any step."""

    keys: int
    checksum: str
    changes: str  # JSON, read only to explain a divergence.
    line: int


class Recording(Struct, frozen=True):
    file: str
    scene_hash: str
    scene_path: str  # Relative to the recording. Empty if the scene was not a file.
    scene_text: str
    game: str  # Empty for the built-in rules.
    frames: list[Frame]
    complete: bool


def header(scene_hash: str, scene_path: str, scene_text: str, game: str) -> str:
    lines = [f"{MARK}1", f"scene hash={scene_hash}" + (f" path={quoted(scene_path)}" if scene_path else "")]
    lines += [f"game {quoted(game)}"] if game else []
    lines += [f"| {line}".rstrip() for line in scene_text.rstrip("\n").split("\n")]
    return "\n".join(lines) + "\n"


def frame_line(frame: int, keys: int, checksum: str, changes: str) -> str:
    return f"{frame} {SPELT[keys]} {checksum} {changes}".rstrip(" ") + "\n"


def end_line(frames: int) -> str:
    return f"end frames={frames}\n"


def read_recording(path: Path) -> tuple[Recording, list[Finding]]:
    """The recording, with a warning if it was cut short. Raises `Refused`."""
    data = read_bytes(path, limits.RECORDING_BYTES)
    # A crash can cut a character in two, or leave the end of the file as zeros.
    source = Source(data.decode(encoding_of(data), "replace").rstrip("\0"), shown(path))
    opening = source.statement(1)
    if opening is None or opening.keyword != "format":
        raise _damaged(source, 1, f"this is not a recording, which starts with `{MARK}1`")
    opening.version("rr")
    source.finish()

    head: dict[str, Statement] = {}
    copy: list[str] = []
    frames: list[Frame] = []
    for line, text in enumerate(source.lines[1:], 2):
        if line == len(source.lines) and text.strip() != end_line(len(frames) - 1).strip():
            break  # No line break follows it, so it may be only part of a line.
        if text[:1].isdigit() and "end" not in head:
            frames.append(_frame(source, line, len(frames)))
        elif text.startswith("|") and not frames:
            copy.append(text[2:])
        elif statement := source.statement(line):
            if statement.keyword not in (("end",) if frames else ("scene", "game")) or "end" in head:
                raise _damaged(source, line, f'"{text[:40]}" cannot stand here in a recording')
            head[statement.keyword] = statement
    return _assembled(source, head, "\n".join(copy), frames)


def _frame(source: Source, line: int, number: int) -> Frame:
    limits.STAGE_FRAMES.check(number, source.at(line), "record a shorter run")
    match = _FRAME.fullmatch(source.lines[line - 1])
    if not match or (keys := from_letters(match[2])) is None:
        raise _damaged(source, line, "a frame is its number, its keys (of LRUDJFA, or -) and a checksum")
    if int(match[1]) != number:
        raise _damaged(source, line, f"frame {match[1]} stands where frame {number} should")
    return Frame(keys, match[3], match[4] or "", line)


def _assembled(
    source: Source, head: dict[str, Statement], copy: str, frames: list[Frame]
) -> tuple[Recording, list[Finding]]:
    if not frames or "scene" not in head:
        lack = "has no `scene` line" if frames else "ends before its first frame"
        raise _damaged(source, len(source.lines), f"the recording {lack}")
    last = len(frames) - 1
    if "end" not in head:
        message = f"the recording was cut short after frame {last}, and replays only that far"
        fix = "nothing, if the game crashed or was killed; otherwise copy the file again"
        source.findings.append(RECORDING_CUT.warn(message, source.at(frames[-1].line), fix=fix))
    elif (stated := head["end"].integer("frames")) != last:
        raise _damaged(source, head["end"].line, f"`end` says {stated} frames, but the last is {last}")
    scene, game = head["scene"], head["game"].text(0) if "game" in head else ""
    recording = Recording(
        source.file, scene.text("hash"), scene.text("path", ""), copy, game, frames, "end" in head
    )
    return recording, source.finish()


def _damaged(source: Source, line: int, message: str) -> Refused:
    fix = "restore the file, or record again with `bonesmith stage sim --record`"
    return Refused(RECORDING_DAMAGED.fail(message, Place(source.file, line=line), fix=fix))
