"""What an entity's art keys mean: an animation for each of its states."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from bonesmith.base import limits
from bonesmith.base.names import nearest, suggest
from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.view.art import POSES_A_SECOND, Art, Drawn, Rigged
from bonesmith.play.stage.view.keys import KeyReader
from bonesmith.play.stage.view.paint import Cel

WORDS = {
    "idle": ("idle", "stand", "breathe"),
    "run": ("run", "walk", "move", "fly"),
    "jump": ("jump", "leap"),
    "fall": ("fall",),
    "climb": ("climb", "ladder"),
    "ride": ("ride", "hang", "zip"),
    "shoot": ("shoot", "fire", "attack", "recoil", "aim"),
    "hurt": ("hurt", "hit", "flinch"),
    "dead": ("dead", "death", "die", "tumble"),
    "rescued": ("rescued", "cheer", "wave"),
    "active": ("active",),
    "locked": ("locked",),
}
_FALLBACKS = {
    "jump": ("fall", "run"),
    "fall": ("jump", "run"),
    "climb": ("run",),
    "ride": ("jump",),
    "dead": ("hurt",),
}
_ONCE = ("jump", "fall", "shoot", "hurt", "dead")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
MOST_SCALE = 64


class Clip(NamedTuple):
    art: Art
    name: str | None  # None is a build's rest pose.
    rate: float  # Frames a second.
    manner: str = "loop"  # Or "once", or held at the "start" or the "end".

    def frame_at(self, age: int) -> int:
        """The frame to show after `age` steps of the game."""
        if self.name is None or self.manner == "start":
            return 0
        if isinstance(self.art, Drawn):
            count = len(self.art.animations[self.name])
        else:
            count = max(round(self.art.animations[self.name] * self.rate), 1) + (self.manner != "loop")
        index = count if self.manner == "end" else int(age * self.rate / FPS)
        return index % count if self.manner == "loop" else min(index, count - 1)


class Costume:
    """The art keys of one line. Whatever is wrong with them goes to the reader's findings."""

    def __init__(self, reader: KeyReader, keys: Mapping[str, str], line: int, scale: float | None) -> None:
        self.tint = reader.colour(keys, "tint", line)
        self.z = reader.number(keys, "z", line, -1e6, 1e6)
        self.scale = reader.number(keys, "scale", line, 0.05, MOST_SCALE)
        self._sprite_scale = self.scale or scale
        self._main = reader.art(keys, "art", line)
        self._own: dict[str, Clip] = {}
        self._chosen: dict[str, Clip | None] = {}
        for key in keys:
            if key.startswith(("art.", "anim.")):
                self._read_state(reader, keys, key, line)
        self._skins = tuple(filter(None, keys.get("skin", "").split(",")))
        for art in {clip.art for clip in self._own.values()} | ({self._main[0]} if self._main else set()):
            for skin in self._skins if isinstance(art, Rigged) else ():
                if isinstance(art, Rigged) and skin not in art.skins:
                    fix = suggest(skin, art.skins, "skin")
                    reader.complain("skin", keys["skin"], line, "is no skin of the build", fix)
        idle = self.clip("idle")
        if self.scale and self.scale % 1 and idle and isinstance(idle.art, Drawn):
            why = "would blur a sprite, so it is rounded"
            reader.complain("scale", keys["scale"], line, why, "write a whole number", fatal=False)

    def clip(self, state: str) -> Clip | None:
        """None if the line names no art."""
        if state not in self._chosen:
            self._chosen[state] = self._choose(state)
        return self._chosen[state]

    def cel(self, clip: Clip, index: int, box: float, zoom: float) -> Cel:
        """For an entity `box` scene pixels tall, at `zoom` pixels of the picture to each."""
        if isinstance(clip.art, Rigged):
            height = min(max(box * zoom * (self.scale or 1), 1), limits.STAGE_CEL_SIDE.most / 2)
            return clip.art.cel(clip.name, index / clip.rate, self._skins or clip.art.usual_skins, height)
        cel = clip.art.animations[clip.name or ""][index]
        by = max(round(self._sprite_scale or self._filling(clip.art, box)), 1) * zoom
        return cel.scaled(min(by, limits.STAGE_CEL_SIDE.most / max(cel.picture.size)))

    def _filling(self, art: Drawn, box: float) -> int:
        """By the standing figure, so that every state has one scale. It may overflow the box a little."""
        idle = self.clip("idle")
        standing = (
            idle.art.animations[idle.name or ""] if idle and isinstance(idle.art, Drawn) else art.frames
        )
        _, top, _, bottom = standing[0].picture.getbbox() or (0, 0, 0, 1)
        return int(box / (bottom - top) + 0.3)

    def _read_state(self, reader: KeyReader, keys: Mapping[str, str], key: str, line: int) -> None:
        prefix, _, state = key.partition(".")
        meant = next((each for each, words in WORDS.items() if state in words), None) or nearest(state, WORDS)
        if meant and meant != state:
            fix = f"write {prefix}.{meant}, unless a game's own rules set this state"
            reader.complain(key, keys[key], line, "is for no built-in state", fix, fatal=False)
        if prefix == "art":
            if found := reader.art(keys, key, line):
                name = _named(found[0].animations, state) or next(iter(found[0].animations), None)
                self._own[state] = _clip(found, name, state)
        elif self._main and keys[key] in self._main[0].animations:
            self._own.setdefault(state, _clip(self._main, keys[key], state))
        elif self._main:
            fix = suggest(keys[key], self._main[0].animations, "animation")
            reader.complain(key, keys[key], line, "is no animation of the art", fix)
        elif "art" not in keys:
            reader.complain(key, keys[key], line, "has no art to come from", "add art=PATH")

    def _find(self, state: str) -> Clip | None:
        if state in self._own or not self._main:
            return self._own.get(state)
        name = _named(self._main[0].animations, state)
        return None if name is None else _clip(self._main, name, state)

    def _choose(self, state: str) -> Clip | None:
        if clip := self._find(state):
            return clip
        for other in _FALLBACKS.get(state, ()):
            if clip := self._find(other):
                held = {"jump": "end", "run": "loop" if state == "climb" else "start"}
                return clip._replace(manner=held.get(other, clip.manner))
        if state != "idle":
            clip = self.clip("idle")
            return clip._replace(manner="start") if clip and state == "dead" else clip
        if self._main and isinstance(self._main[0], Rigged):
            return _clip(self._main, None, state)
        if self._main:
            first = next(iter(self._main[0].animations))
            is_action = any(_named([first], each) is not None for each in WORDS)
            return _clip(self._main, first, state)._replace(manner="start" if is_action else "loop")
        return next((clip._replace(manner="start") for clip in self._own.values()), None)


def _clip(found: tuple[Art, float | None], name: str | None, state: str) -> Clip:
    art, rate = found
    rate = POSES_A_SECOND if isinstance(art, Rigged) else rate or (8 if state == "idle" else 12)
    return Clip(art, name, rate, "once" if state in _ONCE else "loop")


def _named(names: Collection[str], state: str) -> str | None:
    """The shortest name with the state's likeliest word in it: `run` before `run-to-idle`."""
    for word in WORDS.get(state, (state,)):
        if found := [name for name in names if name == word or word in map(str.lower, _WORD.findall(name))]:
            return min(found, key=len)
    return None
