"""Rewrites the other accepted forms of top-down files into the main one of `shapes`.

What is not clearly one of these forms is left as it is, for the shapes to refuse. So is an alias
beside the key that it stands for.
"""

from bonesmith.formats.topdown.spots import Spot

_KEYFRAME_KEYS = ("t", "note", "$schema")
_AXES = ("x", "y")
_SIDES = (("w", "h"), ("width", "height"))


def normalise_rig(rig: Spot) -> list[Spot]:
    """Returns each value that was written under the old key `angle`; it is read as `rot`."""
    angles = []
    for bone in _with_ids(rig.get("bones")):
        _rename(bone, "colour", "color")
        _pair(bone.get("anchor"), _AXES)
        for sides in _SIDES:
            _gather(bone, sides, "size")
        for sides in (_AXES, *_SIDES):
            _pair(bone.get("size"), sides)
        if rest := bone.get("rest"):
            _gather(rest, _AXES, "pos", default=0)
            _gather(rest, ("scl_x", "scl_y"), "scl", default=1)
            angles += _channels(rest)
    if tracks := rig.get("tracks"):
        for track in tracks.members().values():
            if isinstance(track.value, list):
                _nest(track, "bones")
        _with_ids(tracks)
    if (locomotion := rig.get("locomotion")) and (legs := locomotion.get("legs")):
        for leg in legs.items():
            if isinstance(leg.value, str):
                _nest(leg, "foot")
    return angles


def normalise_animation(animation: Spot) -> list[Spot]:
    """Returns what `normalise_rig` does."""
    _rename(animation, "name", "id")
    keyframes = animation.get("keyframes")
    if keyframes is None:
        return []
    _merge_bone_lists(keyframes)
    angles = []
    for keyframe in keyframes.items():
        _rename(keyframe, "time", "t")
        if isinstance(keyframe.value, dict) and "bones" not in keyframe.value:
            _gather_bones(keyframe)
        if bones := keyframe.get("bones"):
            for channels in bones.members().values():
                angles += _channels(channels)
    return angles


def normalise_anchors(anchors: Spot) -> list[Spot]:
    for anchor in anchors.members().values():
        _pair(anchor, _AXES)
    return []


def _channels(channels: Spot) -> list[Spot]:
    _gather(channels, _AXES, "pos")
    _gather(channels, ("scl_x", "scl_y"), "scl")
    _pair(channels.get("pos"), _AXES)
    _pair(scale := channels.get("scl"), _AXES)
    if scale and type(scale.value) in (int, float):
        scale.value = [Spot(scale.value, scale.pointer)] * 2
    angle = channels.members().pop("angle", None)
    if angle is None:
        return []
    channels.value.setdefault("rot", angle)
    return [angle]


def _with_ids(table: Spot | None) -> list[Spot]:
    """Objects that each have an `id`, from a list of them or a map by id."""
    if table is None:
        return []
    if isinstance(table.value, dict):
        for name, item in table.value.items():
            if isinstance(item.value, dict):
                item.value.setdefault("id", Spot(name, item.pointer))
        table.value = list(table.value.values())
    for item in table.items():
        _rename(item, "name", "id")
        item.members().pop("name", None)  # Beside an id, it is a label.
    return table.items()


def _merge_bone_lists(keyframes: Spot) -> None:
    """A list of keys for each bone, as one list in which each key names its bone."""
    lists = keyframes.members()
    if not isinstance(keyframes.value, dict) or not all(type(each.value) is list for each in lists.values()):
        return
    keyframes.value = []
    for bone, keys in lists.items():
        for key in keys.items():
            if isinstance(key.value, dict):
                _gather_channels(key, bone, keys.pointer)
        keyframes.value += keys.items()


def _gather_bones(keyframe: Spot) -> None:
    members = keyframe.members()
    if (bone := members.get("bone")) and isinstance(bone.value, str):
        _gather_channels(keyframe, bone.value, members.pop("bone").pointer)
        return
    names = [key for key, each in members.items() if key not in _KEYFRAME_KEYS and type(each.value) is dict]
    members["bones"] = Spot({name: members.pop(name) for name in names}, keyframe.pointer)


def _gather_channels(key: Spot, bone: str, named_at: str) -> None:
    members = key.members()
    names = [name for name in members if name not in (*_KEYFRAME_KEYS, "time")]
    channels = Spot({name: members.pop(name) for name in names}, named_at)
    members["bones"] = Spot({bone: channels}, key.pointer)


def _rename(table: Spot, alias: str, key: str) -> None:
    members = table.members()
    if alias in members and key not in members:
        members[key] = members.pop(alias)


def _nest(spot: Spot, key: str) -> None:
    spot.value = {key: Spot(spot.value, spot.pointer)}


def _pair(spot: Spot | None, keys: tuple[str, str]) -> None:
    if spot and spot.members().keys() == set(keys):
        spot.value = [spot.value[key] for key in keys]


def _gather(table: Spot, keys: tuple[str, str], into: str, default: float | None = None) -> None:
    """Two keys of a table, as one pair. Without a `default`, both must be there."""
    members = table.members()
    given = [members[key] for key in keys if key in members]
    if into not in members and len(given) >= (2 if default is None else 1):
        pair = [members.pop(key, Spot(default, table.pointer)) for key in keys]
        members[into] = Spot(pair, given[0].pointer)
