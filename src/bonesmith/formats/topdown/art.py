"""Finds and loads the textures of a top-down rig, from folders of images and from atlases."""

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import locate, missing, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.formats.spine.atlas import ATLAS_SUFFIXES
from bonesmith.formats.topdown.codes import TOPDOWN_TEXTURE_MISSING
from bonesmith.formats.topdown.packs import Pack, open_pack
from bonesmith.formats.topdown.rig import Pair, Sprite, TopDownRig

Location = str | os.PathLike[str]


class Texture(Struct, frozen=True):
    """`pixels` are [y, x, RGBA] with straight alpha. `anchor` is the pack's, in pixels from the top left."""

    name: str
    pixels: Pixels
    anchor: Pair | None


class Art(Struct, frozen=True):
    """Each texture once, and which of them each textured bone draws, by the bone's index."""

    textures: tuple[Texture, ...]
    of_bone: dict[int, int]


def load_art(rig: TopDownRig, asset_aliases: Mapping[str, Location] | Location) -> Art:
    """`asset_aliases` maps a pack's name or a texture's id to a folder, an atlas or an image.

    One path stands for all of them. Raises `Refused` with every texture that is missing or damaged.
    """
    loader = _Loader(rig, asset_aliases)
    of_bone = {}
    findings: dict[tuple[str | None, str], Finding] = {}
    for sprite in rig.sprites:
        try:
            if sprite.texture:
                of_bone[sprite.bone] = loader.load(sprite, sprite.texture)
        except Refused as refusal:
            # A pack that is at fault says the same to each of its textures.
            for finding in refusal.findings:
                findings.setdefault((finding.file, finding.message), finding)
    if findings:
        raise Refused(*rig.source.with_lines(findings.values()))
    return Art(tuple(loader.textures), of_bone)


class _Loader:
    def __init__(self, rig: TopDownRig, aliases: Mapping[str, Location] | Location) -> None:
        self._home, self._aliases = rig.folder, {}
        if isinstance(aliases, Mapping):
            self._aliases = {str(name): _path(path) for name, path in aliases.items()}
        else:
            self._home = _path(aliases)
            if not os.path.exists(self._home):  # noqa: PTH110 (Path.exists raises on an over-long name)
                raise missing(self._home, "folder or atlas")
        self._has_one_path = not isinstance(aliases, Mapping)
        self._packs: dict[Path, Pack] = {}
        self._loaded: dict[tuple[Path, str], int] = {}
        self._area = 0
        self.textures: list[Texture] = []

    def load(self, sprite: Sprite, name: str) -> int:
        path = self._pack_path(sprite, name)
        if path not in self._packs:
            self._packs[path] = open_pack(path)
        if (path, name) not in self._loaded:
            self.textures.append(self._texture(path, name, sprite.place))
            self._loaded[path, name] = len(self.textures) - 1
        return self._loaded[path, name]

    def _texture(self, path: Path, name: str, at: Place) -> Texture:
        pack = self._packs[path]
        size = pack.size(name)
        if size is None:
            names = pack.names()
            fix = suggest(name, names, "texture") if names else f'put "{name}.png" there'
            message = f'texture "{name}" is not in "{shown(path)}"'
            raise Refused(TOPDOWN_TEXTURE_MISSING.fail(message, at, found=name, fix=fix))
        self._area += size[0] * size[1]
        limits.IMAGE_SIDE.check(max(size), at, "scale the image down")
        limits.ATLAS_PIXELS.check(self._area, at, "use fewer or smaller textures")
        return Texture(name, pack.pixels(name), pack.anchor(name))

    def _pack_path(self, sprite: Sprite, name: str) -> Path:
        for key in (name, sprite.pack):
            if key is not None and key in self._aliases:
                return self._aliases[key]
        if self._home is not None:
            for suffix in ("", *ATLAS_SUFFIXES) if sprite.pack else ():
                if found := locate(self._home, f"{sprite.pack}{suffix}"):
                    return found
            if self._has_one_path or not sprite.pack:
                return self._home
        key, noun = (sprite.pack, "asset pack") if sprite.pack else (name, "texture")
        fix = f'add "{key}" to asset_aliases, with the path of a folder of images or an atlas'
        message = f'nothing says where {noun} "{key}" is'
        raise Refused(TOPDOWN_TEXTURE_MISSING.fail(message, sprite.place, found=key, fix=fix))


def _path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        fix = "give a path, or a mapping from the names of asset packs to paths"
        raise misuse(f"asset_aliases has a {type(given).__name__} for a path", fix)
    return Path(given)
