"""Reading the values of art keys, with every problem gathered at the scene's line."""

import re
from collections.abc import Mapping
from pathlib import Path

from bonesmith.base.files import entry_names, locate, native
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import nearest
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.scenes import scene_path
from bonesmith.play.stage.view.art import Art, Drawn, read_art
from bonesmith.play.stage.view.codes import STAGE_ART
from bonesmith.play.stage.view.paint import Colour

_RATE = re.compile(r"(.+)@([0-9]{1,3}(?:\.[0-9]+)?)")
_SIGHT = re.compile(r"([0-9]{2,5})[x,]([0-9]{2,5})")
_LEVELS = re.compile(r"([0-9]{1,3}),([0-9]{1,3}),([0-9]{1,3})")
_HEX = re.compile(r"#?([0-9a-fA-F]{6})")


class KeyReader:
    """Each method gives None for a key that is absent, or that is wrong and now in `findings`."""

    def __init__(self, scene: Scene, folder: Path | None) -> None:
        self.scene, self.findings = scene, list[Finding]()
        self._folder = folder or Path(native(scene_path(scene) or "")).parent
        self._lines = scene.text.split("\n")
        self._read: dict[Path, Art] = {}

    def complain(self, key: str, value: str, line: int, why: str, fix: str, *, fatal: bool = True) -> None:
        """`line` is the entity's or layer's, or 0; a key that it inherits is blamed where it is written."""
        spelt = re.compile(rf"(?<!\S){re.escape(key)}(\.\S+)?=\"?{re.escape(value)}\"?(?!\S)")
        if not (line and spelt.search(self._lines[line - 1])):
            line = next(
                (n for n, text in enumerate(self._lines, 1) if spelt.search(text.split(" #")[0])), line
            )
        make, at = STAGE_ART.fail if fatal else STAGE_ART.warn, Place(self.scene.file, line=line or None)
        if (finding := make(f"{key[:40]}={value[:80]} {why}", at, fix=fix)) not in self.findings:
            self.findings.append(finding)

    def art(self, keys: Mapping[str, str], key: str, line: int = 0) -> tuple[Art, float | None] | None:
        """The art, and the frames a second written after its path."""
        if (value := keys.get(key)) is None:
            return None
        name, rate = (found[1], float(found[2])) if (found := _RATE.fullmatch(value)) else (value, None)
        if (path := locate(self._folder, name) if name else None) is None:
            parent, _, leaf = name.replace("\\", "/").rpartition("/")
            beside = locate(self._folder, parent)
            twin = nearest(leaf, entry_names(beside)) if beside else None
            fix = (
                f'did you mean "{twin}"?'
                if twin
                else "give a path from the scene's folder, or remove the key"
            )
            self.complain(key, value, line, "names no file", fix)
            return None
        try:
            if path not in self._read:
                self._read[path] = read_art(path)
        except Refused as refusal:
            cause = next((each for each in refusal.findings if each.severity == "fail"), refusal.findings[0])
            where = f" (its line {cause.line})" if cause.line else ""
            self.complain(key, value, line, f"cannot be read: {cause.message}{where}", cause.fix or "")
            return None
        return self._read[path], rate

    def drawn(self, keys: Mapping[str, str], key: str, line: int = 0) -> tuple[Drawn, float | None] | None:
        """As `art`, where a build will not do."""
        if (found := self.art(keys, key, line)) is None:
            return None
        if isinstance(found[0], Drawn):
            return found[0], found[1]
        self.complain(
            key, keys[key], line, "is a build, which only an actor can be", "give a .spr or an image"
        )
        return None

    def number(self, keys: Mapping[str, str], key: str, line: int, least: float, most: float) -> float | None:
        if (value := keys.get(key)) is None:
            return None
        try:
            if least <= float(value) <= most:
                return float(value)
        except ValueError:
            pass
        self.complain(key, value, line, "is not a number in range", f"write one from {least:g} to {most:g}")
        return None

    def colour(self, keys: Mapping[str, str], key: str, line: int = 0) -> Colour | None:
        if (value := keys.get(key)) is None:
            return None
        if found := _HEX.fullmatch(value):
            return tuple(bytes.fromhex(found[1]))
        if (found := _LEVELS.fullmatch(value)) and max(levels := tuple(map(int, found.groups()))) < 256:
            return levels
        self.complain(key, value, line, "is not a colour", "write r,g,b from 0 to 255, such as 255,200,160")
        return None

    def sight(self) -> tuple[int, int] | None:
        if (value := self.scene.settings.get("view")) is None:
            return None
        least = 4 * self.scene.tile
        if (found := _SIGHT.fullmatch(value)) and min(int(found[1]), int(found[2])) >= least:
            return int(found[1]), int(found[2])
        fix = f"write WIDTHxHEIGHT in pixels, each at least {least}"
        self.complain("view", value, 0, "is not a size, so it is ignored", fix, fatal=False)
        return None
