"""A blueprint made ready to play: baked curves, and names looked up once for all of its puppets."""

from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from bonesmith.engine.layout import BLOCK, Blend, BoneField
from bonesmith.engine.live.repertoire import Repertoire
from bonesmith.engine.model import Model, Skin, fullest_skin
from bonesmith.engine.pose.kernels._rig import Tables
from bonesmith.engine.pose.plan import Plan, plan_for
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.play.puppet.blueprint import Blueprint

_OUTFITS_KEPT = 256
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
        self.skins = {skin.name: skin for skin in model.skins}
        # A rig whose default skin is empty would otherwise spawn unseen.
        fullest = fullest_skin(model)
        self.first_skins: tuple[str, ...] = () if fullest is None else (fullest,)
        self.tables = Tables(model)
        self.repertoire = Repertoire(model, self.tables)
        self.plan = lru_cache(_OUTFITS_KEPT)(partial(_plan_wearing, model))
        self._keyed: dict[int, frozenset[tuple[int, str]]] = {}
        self._masks: dict[frozenset[int], object] = {}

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


def _plan_wearing(model: Model, skins: tuple[str, ...]) -> Plan:
    """For the named skins worn together over the default one. Later ones win."""
    by_name = {skin.name: skin for skin in model.skins}
    outfit = Skin("", {}, [], [])
    for name in skins:
        outfit.attachments |= by_name[name].attachments
        outfit.bones += by_name[name].bones
        outfit.constraints += by_name[name].constraints
    worn = [*(skin for skin in model.skins if skin.name == DEFAULT_SKIN), outfit]
    return plan_for(replace(model, skins=worn), len(worn) - 1)
