"""Seeded random skeletons in the JSON of Spine 3.8 to 4.2, written without the converters under test."""

import json

from bonesmith.formats.spine.export import read_export
from support.random_skeleton import ATLAS, TRANSFORM_MIXES, RandomSkeleton

OLD_MIXES = ("rotateMix", "translateMix", "scaleMix", "shearMix")


def write_skeleton(folder, name, data):
    """Writes NAME.json with the random skeletons' atlas, and returns its path."""
    (folder / f"{name}.atlas").write_text(ATLAS)
    (folder / f"{name}.json").write_text(json.dumps(data, indent=1))
    return folder / f"{name}.json"


def write_upgraded(original):
    """Writes the 4.3 data of a skeleton beside it. Returns that file and the export."""
    export = read_export(original)
    export.sound_document()
    return write_skeleton(original.parent, "upgraded", export.source.data), export


class OldSkeleton(RandomSkeleton):
    def __init__(self, seed, version, kinds=("ik", "transform", "path"), most=3, tame=False):
        """`most` constraints are kept. A `tame` rig has no shear, no mirroring and normal inheritance."""
        super().__init__(seed, kinds)
        self.version, self.most, self.tame = version, most, tame

    def document(self):
        data = super().document()
        data["skeleton"] = {"spine": f"{self.version}.20"}
        constraints = data.pop("constraints")
        dropped = {constraint["name"] for constraint in constraints[self.most :]}
        orders = self.random.sample(range(len(constraints[: self.most])), len(constraints[: self.most]))
        for constraint, order in zip(constraints, orders, strict=False):
            data.setdefault(constraint.pop("type"), []).append(
                constraint | ({"order": order} if order else {})
            )
        for holder in (*data["skins"], *data["animations"].values()):
            holder.pop("slider", None)
            if self.version < "4.2":
                holder.pop("physics", None)
            for kind in {"ik", "transform", "path", "physics"} & holder.keys():
                named = holder[kind]
                kept = [name for name in named if name not in dropped]
                holder[kind] = {name: named[name] for name in kept} if isinstance(named, dict) else kept
        for named in data["skins"][1]["attachments"].values():
            for link in (each for each in named.values() if "source" in each):
                link["parent"] = link.pop("source")
                link["deform" if self.version < "4.1" else "timelines"] = link.pop("timelines")
        return data

    def link_across_slots(self):
        pass

    def bone(self, index):
        bone = super().bone(index)
        if self.tame:
            for field in ("scaleX", "scaleY", "shearX", "shearY", "inherit"):
                bone.pop(field, None)
            bone |= dict.fromkeys(("scaleX", "scaleY"), self.number(0.6, 1.4)) if self.chance(0.3) else {}
        if "inherit" in bone and self.version < "4.2":
            bone["transform"] = bone.pop("inherit")
        return bone

    def picture(self):
        return (
            super().picture() if self.version >= "4.1" else {"path": self.random.choice(["plain", "trimmed"])}
        )

    def ik_constraint(self):
        constraint = super().ik_constraint()
        constraint.pop("scaleY", None)
        return constraint | self.some({"uniform": True}, 0.4)

    def mix_names(self, count):
        return OLD_MIXES[: 2 if count == 3 else 4] if self.version == "3.8" else TRANSFORM_MIXES[:count]

    def transform_constraint(self):
        bones = self.several_bones()
        others = [bone["name"] for bone in self.bones[:-1] if bone["name"] not in bones]
        offsets = {name: self.number(-40, 40) for name in ("rotation", "x", "y", "shearY")}
        offsets |= {name: self.number(0, 0.3) for name in ("scaleX", "scaleY")}
        mixes = {name: self.random.choice([0, self.mix(), self.number(-1, 1)]) for name in self.mix_names(6)}
        flags = {"local": self.chance(), "relative": self.chance()}
        stated = {"bones": bones, "target": self.random.choice(others)}
        return stated | flags | self.some(offsets) | self.some(mixes, 0.85)

    def path_constraint(self):
        constraint = super().path_constraint()
        constraint["target"] = constraint.pop("slot")
        if self.version == "3.8":
            for mix in TRANSFORM_MIXES:
                constraint.pop(mix, None)
            constraint |= self.some({name: self.mix() for name in self.mix_names(3)})
            # Our 3.8 runtime is no reference for chains, or for fixed spacing on scaled bones.
            constraint["rotateMode"] = "Tangent"
            constraint["spacingMode"] = "length" if constraint["spacing"] > 1 else "percent"
        return constraint

    def physics_constraint(self):
        constraint = super().physics_constraint()
        constraint.pop("scaleY", None)
        return constraint

    def physics_timelines(self):
        timelines = super().physics_timelines()
        for key in timelines.get("mix", ()):
            if self.chance(0.3):
                del key["value"]
        return timelines

    def keys(self, make, channels=0, span=(0, 1)):
        keys = super().keys(make, channels, span)
        for key in keys:
            if self.version == "3.8" and isinstance(key.get("curve"), list):
                handles = {
                    "c2": self.number(-0.3, 1.3),
                    "c3": self.number(0, 1),
                    "c4": self.number(-0.3, 1.3),
                }
                key |= {"curve": self.random.choice([0, self.number(0, 1)])} | self.some(handles)
        return keys

    def bone_timelines(self):
        timelines = super().bone_timelines()
        if self.tame:
            timelines = {name: keys for name, keys in timelines.items() if name[0] in "rt"}
        if self.version < "4.2":
            timelines.pop("inherit", None)
        if self.version == "3.8":
            timelines = {name: keys for name, keys in timelines.items() if name[-1] not in "xy"}
            timelines |= self.some({"rotate": self.numeric_keys((-400, 400), ("angle",))}, 1)
        return timelines

    def slot_timelines(self):
        if self.version != "3.8":
            return super().slot_timelines()
        name, fields = self.random.choice([("color", ["color"]), ("twoColor", ["light", "dark"])])
        swaps = self.keys(lambda: {"name": self.random.choice(["a", "b", None])})
        tints = self.keys(lambda: {field: self.colour() for field in fields}, 1)
        return self.some({name: tints, "attachment": swaps})

    def constraint_timelines(self, kind):
        if kind == "transform":
            keys = self.numeric_keys((0, 1), self.mix_names(6))
            shear = self.random.choice([0, 0, 1, None])
            return [key | ({} if shear is None else {self.mix_names(6)[-1]: shear}) for key in keys]
        if kind != "path" or self.version != "3.8":
            return super().constraint_timelines(kind)
        timelines = {name: self.numeric_keys((0.1, 0.4), (name,)) for name in ("position", "spacing")}
        return self.some(timelines | {"mix": self.numeric_keys((0, 1), self.mix_names(3))})

    def animation(self, is_main):
        animation = super().animation(is_main)
        animation.pop("drawOrderFolder", None)
        if self.version < "4.1":
            slots = animation.pop("attachments")["default"]
            deforms = {
                slot: {name: each["deform"] for name, each in named.items() if each}
                for slot, named in slots.items()
            }
            animation["deform"] = {"default": deforms}
        if self.version == "3.8" and "drawOrder" in animation and self.chance():
            animation["draworder"] = animation.pop("drawOrder")
        return animation


def tiny(version, **fields):
    """An arm with a hand that shows a picture, and a bone "aim" that animation "move" turns and shifts."""
    turn = {"time": 1, "angle" if version == "3.8" else "value": 40}
    return {
        "skeleton": {"spine": f"{version}.20"},
        "bones": [
            {"name": "root"},
            {"name": "arm", "parent": "root", "length": 40},
            {"name": "hand", "parent": "arm", "x": 40, "length": 30},
            {"name": "aim", "parent": "root", "x": 30, "y": 40},
        ],
        "slots": [{"name": "hand", "bone": "hand", "attachment": "plain"}],
        "skins": [{"name": "default", "attachments": {"hand": {"plain": {"width": 20, "height": 30}}}}],
        "animations": {
            "move": {"bones": {"aim": {"rotate": [{}, turn], "translate": [{}, {"time": 1, "x": 70}]}}}
        },
    } | fields
