"""A blueprint made ready to play: baked curves, and names looked up once for all of its puppets."""

from typing import NamedTuple

from bonesmith.engine.layout import BLOCK, Blend, BoneField
from bonesmith.engine.live.repertoire import Repertoire
from bonesmith.engine.pose.poser import Poser
from bonesmith.play.puppet.blueprint import Blueprint

_CHANNELS: dict[int, str] = {
    BoneField.ROTATION: "rot",
    BoneField.X: "pos",
    BoneField.Y: "pos",
    BoneField.SCALE_X: "scl",
    BoneField.SCALE_Y: "scl",
}


class Cue(NamedTuple):
    """An animation's index in the model, and how it plays unless `play` says."""

    animation: int
    loop: bool
    track: int | str


class Mould:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.model = model = blueprint.model
        self.bones = {bone.name: index for index, bone in enumerate(model.bones)}
        self.slots = {slot.name: index for index, slot in enumerate(model.slots)}
        self.animations = {
            animation.name: Cue(index, blueprint.loops.get(animation.name, False), 0)
            for index, animation in enumerate(model.animations)
        }
        bare = Poser(model)
        self.repertoire = Repertoire(model, bare.tables)
        self._posers: dict[str | None, Poser] = {None: bare}
        self._keyed: dict[int, frozenset[tuple[int, str]]] = {}
        self._masks: dict[frozenset[int], object] = {}

    def poser(self, skin: str | None) -> Poser:
        if skin not in self._posers:
            self._posers[skin] = self._posers[None].wearing(skin)
        return self._posers[skin]

    def mask(self, bones: frozenset[int]) -> object:
        if bones not in self._masks:
            self._masks[bones] = self.repertoire.mask(bones)
        return self._masks[bones]

    def keyed(self, animation: int) -> frozenset[tuple[int, str]]:
        """Each bone that an animation keys, with "rot", "pos" or "scl"."""
        if animation not in self._keyed:
            model, first = self.model, self.model.animations[animation].first_channel
            channels = model.channels[first : first + model.animations[animation].channel_count]
            places = (divmod(channel.target, BLOCK) for channel in channels if channel.blend <= Blend.SWITCH)
            self._keyed[animation] = frozenset(
                (bone, _CHANNELS[field])
                for bone, field in places
                if bone < len(model.bones) and field in _CHANNELS
            )
        return self._keyed[animation]
