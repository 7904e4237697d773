"""Adding drafted animations to a motion spec, without losing anything that its author wrote."""

import os
import re
import zlib
from pathlib import Path

import msgspec

from bonesmith.author.trial import Json, Trial
from bonesmith.base import limits
from bonesmith.base.codes import OUTPUT_NOT_OURS
from bonesmith.base.files import missing, read_bytes, shown
from bonesmith.base.findings import Place, Refused, failed
from bonesmith.base.output import staged
from bonesmith.formats.spec.read import read_motion
from bonesmith.formats.spec.splice import with_animation
from bonesmith.formats.spec.write import encode_spec


class MotionFile:
    """The spec at `path`, which need not exist, for the command `tool` to add to. `data` is its JSON."""

    def __init__(self, path: Path, tool: str) -> None:
        self.path, self._tool = path, tool
        self.data: Json | None = None
        self._text = b""
        if not os.path.lexists(path):
            return
        if not path.is_file():
            raise missing(path)
        spec = read_motion(path)
        if failed(spec.shaped.findings):
            raise Refused(*spec.file.with_lines(spec.shaped.findings))
        self._text, self.data = read_bytes(path, limits.TEXT_BYTES), spec.file.data

    def place(self, name: str) -> Place:
        return Place(shown(self.path), "") / "animations" / name

    def claim(self, name: str, force: bool) -> None:
        """Raises `Refused` if the name is taken by an animation that is not as this tool wrote it."""
        animation = self.data["animations"].get(name) if self.data else None
        if animation is not None and not force and not _is_as_written(animation, self._tool):
            message = f'there is an animation "{name}" already, and it is not as `{self._tool}` wrote it'
            fix = "give another --name, or --force to replace it"
            raise Refused(OUTPUT_NOT_OURS.fail(message, self.place(name), fix=fix))

    def write(self, trial: Trial, animations: Json) -> None:
        """Raises `Refused`, having written nothing, unless the whole spec passes the gate with them."""
        trial.gate(animations)
        text = self._text
        for name, animation in animations.items() if text else ():
            text = with_animation(text, name, animation)
        target = self.path.resolve()
        with staged(target.parent, lambda path: bool(self._text)) as stage:
            (stage / target.name).write_bytes(text or encode_spec(trial.motion | {"animations": animations}))


def stamped(animation: Json, tool: str) -> Json:
    """With a checksum in its note, by which a later run knows that nobody has edited it."""
    animation = {"note": ""} | animation if "note" not in animation else animation
    return animation | {"note": f"{animation['note']} [{tool} {_checksum(animation)}]"}


def key_count(animation: Json) -> int:
    """Over its tracks, and every other list of keys that it has."""

    def count(rows: object) -> int:
        if not isinstance(rows, list):
            return 0
        return sum(len(row["keys"]) if "keys" in row else "t" in row for row in rows if isinstance(row, dict))

    return sum(map(count, animation.values()))


def _is_as_written(animation: Json, tool: str) -> bool:
    stamp = re.search(rf" \[{tool} ([0-9a-f]{{8}})\]$", animation.get("note", ""))
    return stamp is not None and stamp[1] == _checksum(
        animation | {"note": animation["note"][: stamp.start()]}
    )


def _checksum(animation: Json) -> str:
    # A whole number is written without its ".0".
    text = re.sub(rb"(?<=\d)\.0\b", b"", msgspec.json.encode(animation, order="sorted"))
    return f"{zlib.crc32(text):08x}"
