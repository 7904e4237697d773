"""A loaded rig, which any number of puppets share, and the ways to load one."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from bonesmith.base.usage import misuse
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.formats.meta import read_meta
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.play.puppet import topdown
from bonesmith.play.puppet.blueprint import Blueprint
from bonesmith.play.puppet.declared import declared_looks
from bonesmith.play.puppet.mould import Mould
from bonesmith.play.puppet.topdown import Animation

FilePath = str | os.PathLike[str]
AssetAliases = Mapping[str, FilePath] | FilePath


class Rig:
    """What `World.load`, `load_rig` and `build_rig` return. Spawn it in any number of worlds."""

    def __init__(self, blueprint: Blueprint, source: topdown.TopDownRig | None = None) -> None:
        self._mould = Mould(blueprint)
        # A top-down rig gains its art and animations after it is loaded.
        self._source = source
        self._art: topdown.Art | None = None
        self._adopted: list[Animation] = []
        # A build's skeleton and atlas.
        self._files: tuple[Path, Path | None] | None = None

    def __repr__(self) -> str:
        return f"<Rig of {len(self._mould.bones)} bones>"

    def _repr_png_(self) -> bytes | None:
        from bonesmith.play.puppet.world import World

        return World().spawn(self)._repr_png_()

    def _repr_html_(self) -> str | None:
        from bonesmith.play.puppet.portrait import player

        return player(*self._files) if self._files else None

    @property
    def bones(self) -> tuple[str, ...]:
        """Parents come before their children."""
        return tuple(self._mould.bones)

    @property
    def slots(self) -> tuple[str, ...]:
        return tuple(self._mould.slots)

    @property
    def skins(self) -> tuple[str, ...]:
        return tuple(self._mould.skins)

    @property
    def animations(self) -> dict[str, float]:
        """A build's animations, each with its seconds. Those of a top-down rig belong to its puppets."""
        own = [] if self._source else self._mould.model.animations
        return {animation.name: animation.duration for animation in own}

    def _adopt(self, animation: Animation) -> int:
        """The index of an animation in the model, which gains it if need be."""
        source = _top_down(self, "register_animation")
        if not isinstance(animation, Animation):
            fix = "pass what load_animation or build_animation returns"
            raise misuse(f"the animation is {animation!r:.60}", fix)
        if animation not in self._adopted:
            topdown.check_fits(animation, source)
            self._mould = Mould(topdown.blueprint_of(source, [*self._adopted, animation], self._art))
            self._adopted.append(animation)
        return self._adopted.index(animation)


def load_build(build: FilePath, atlas: FilePath | None = None) -> Rig:
    model, export = load(Path(build), None if atlas is None else Path(atlas))
    skeleton = find_skeleton(Path(build))
    meta = read_meta(skeleton)
    mix = meta.mix if meta else None
    blueprint = Blueprint(
        model=model,
        painter=cache(lambda: Painter(model, export)),
        loops={name: bool(each.loop) for name, each in meta.animations.items()} if meta else {},
        mixes={(before, after): seconds for before, after, seconds in mix.pairs} if mix else {},
        default_mix=(mix.default or 0.0) if mix else 0.0,
        looks=declared_looks(meta, model, skeleton) if meta else [],
    )
    rig = Rig(blueprint)
    rig._files = skeleton.absolute(), None if atlas is None else Path(atlas).absolute()
    return rig


def build_rig(rig_table: Mapping[str, Any]) -> Rig:
    """A top-down rig from the contents of a `*.rig.json`. Raises `Refused` with all that is wrong."""
    return _bare(topdown.parse_rig(rig_table))


def load_rig(path: FilePath, asset_aliases: AssetAliases | None = None) -> Rig:
    """A top-down rig from a file. With no `asset_aliases`, its bones are drawn as coloured boxes."""
    rig = _bare(topdown.read_rig(Path(path)))
    if asset_aliases is not None:
        load_textures(rig, asset_aliases)
    return rig


def load_textures(rig: Rig, asset_aliases: AssetAliases) -> None:
    """Gives a top-down rig its art: a folder of images or an atlas, or a mapping from names to those."""
    source = _top_down(rig, "load_textures")
    art = topdown.load_art(source, asset_aliases)
    rig._mould, rig._art = Mould(topdown.blueprint_of(source, rig._adopted, art)), art


def build_animation(anim_table: Mapping[str, Any], rig: Rig) -> Animation:
    """An animation for a top-down rig, for `Puppet.register_animation`."""
    return topdown.parse_animation(anim_table, _top_down(rig, "build_animation"))


def load_animation(path: FilePath, rig: Rig) -> Animation:
    """`build_animation`, from a file."""
    return topdown.read_animation(Path(path), _top_down(rig, "load_animation"))


def _bare(source: topdown.TopDownRig) -> Rig:
    return Rig(topdown.blueprint_of(source, [], None), source)


def _top_down(rig: Rig, call: str) -> topdown.TopDownRig:
    if not isinstance(rig, Rig) or rig._source is None:
        fix = "pass a rig from load_rig or build_rig; a build gets its art and animations from its specs"
        raise misuse(f"{call} needs a top-down rig, not {rig!r:.60}", fix)
    return rig._source
