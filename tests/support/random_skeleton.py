"""Seeded random Spine 4.3 skeletons that use every feature of the format."""

import json
import random

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import KINDS, PHYSICS_VALUES

ATLAS = """page.png
size: 128, 128
plain
bounds: 2, 2, 20, 30
trimmed
bounds: 30, 2, 20, 12
offsets: 3, 5, 27, 21
rotate: 90
""" + "".join(
    f"frame{n:02}\nbounds: {20 * n}, 60, {8 + n}, 9\noffsets: {n}, 1, 20, 12\n" for n in range(1, 5)
)
TRANSFORM_MIXES = ("mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY")
PHYSICS_RANGES = {
    "inertia": (0.1, 0.9),
    "strength": (30, 200),
    "damping": (0.5, 0.95),
    "mass": (0.5, 3),
    "wind": (-20, 20),
    "gravity": (-20, 20),
    "mix": (0.1, 1),
}


def write_random_skeleton(folder, seed, **options):
    """Writes skeleton.json and skeleton.atlas, and returns the path of the first."""
    (folder / "skeleton.atlas").write_text(ATLAS)
    (folder / "skeleton.json").write_text(json.dumps(RandomSkeleton(seed, **options).document()))
    return folder / "skeleton.json"


class RandomSkeleton:
    def __init__(self, seed, constraint_types=spine.CONSTRAINT_TYPES, overlaps=True):
        """`overlaps` allows timelines that key part of what another does: translatex, a draw-order
        folder, global physics, or an attachment key that starts late."""
        self.overlaps = overlaps
        self.random = random.Random(seed)
        self.constraint_types = constraint_types
        self.bones, self.slots, self.constraints = [], [], []
        self.skins = {"default": {}, "other": {}}

    def document(self):
        for index in range(self.random.randint(5, 12)):
            self.bones.append(self.bone(index))
        # A leaf that only the other skin has.
        self.bones.append(self.bone(len(self.bones)) | {"name": "extra", "skin": True})
        for index in range(6):
            self.add_slot(f"slot{index}")
        self.add_slot("rail", [self.path, self.path])
        self.link_across_slots()
        for index in range(self.random.randint(1, 6) if self.constraint_types else 0):
            kind = self.random.choice(self.constraint_types)
            head = {"name": f"c{index}", "type": kind, "skin": self.chance(0.15)}
            self.constraints.append(head | getattr(self, f"{kind}_constraint")())
        members = {
            kind: [c["name"] for c in self.of_type(kind) if c["skin"]] for kind in spine.CONSTRAINT_TYPES
        }
        return {
            "skeleton": {"spine": "4.3.13", "referenceScale": self.number(50, 200)},
            "bones": self.bones,
            "slots": self.slots,
            "constraints": self.constraints,
            "skins": [
                {"name": "default", "attachments": self.skins["default"]},
                {"name": "other", "attachments": self.skins["other"], "bones": ["extra"], **members},
            ],
            "events": {"step": {"int": 1}},
            "animations": {name: self.animation(name != "slid") for name in ("one", "two", "slid")},
        }

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def number(self, low, high):
        return round(self.random.uniform(low, high), 4)

    def some(self, fields, probability=0.6):
        return {name: value for name, value in fields.items() if self.chance(probability)}

    def scale(self):
        return self.number(0.6, 1.4) * (-1 if self.chance(0.15) else 1)

    def mix(self):
        return self.random.choice([1, 1, 0, self.number(0, 1), self.number(0, 1)])

    def colour(self, channels=4):
        return self.random.randbytes(channels).hex()

    def any_bone(self):
        return self.random.choice(self.bones[1:-1])["name"]

    def of_type(self, kind):
        return [constraint for constraint in self.constraints if constraint["type"] == kind]

    def bone(self, index):
        bone = {"name": f"b{index}", "length": self.number(10, 80), "x": self.number(5, 60)}
        if index:
            bone["parent"] = self.random.choice(self.bones[-3:])["name"]
        bone |= self.some({"y": self.number(-40, 40), "rotation": self.number(-200, 200)}, 0.9)
        bone |= self.some({"scaleX": self.scale(), "scaleY": self.scale()}, 0.3)
        bone |= self.some({"shearX": self.number(-25, 25), "shearY": self.number(-25, 25)}, 0.2)
        return bone | self.some({"inherit": self.random.choice(spine.INHERIT_MODES)}, 0.35)

    def add_slot(self, name, makers=None):
        kinds = [self.region, self.region, self.mesh, self.mesh, self.mesh, self.outline]
        makers = makers or self.random.choices(kinds, k=2)
        bone = "extra" if name != "rail" and self.chance(0.1) else self.any_bone()
        slot = {"name": name, "bone": bone, "dark": self.colour(3), "color": self.colour()}
        self.slots.append(slot | self.some({"attachment": "a"}, 0.9))
        self.skins["default"][name] = {"a": makers[0](), "b": makers[1]()}
        if self.skins["default"][name]["a"]["type"] == "mesh":
            link = {"type": "linkedmesh", "source": "a", "timelines": self.chance(0.7)}
            self.skins["other"][name] = {self.random.choice("ab"): link | self.picture()}
        elif self.chance():
            self.skins["other"][name] = {"a": makers[1]()}

    def link_across_slots(self):
        meshes = [slot for slot, named in self.skins["default"].items() if named["b"]["type"] == "mesh"]
        # A slider's deform leaks from frame to frame in the official runtime when it reaches another slot.
        if meshes and "slider" not in self.constraint_types:
            self.slots.append({"name": "twin", "bone": self.any_bone(), "attachment": "a", "dark": "000000"})
            link = {"type": "linkedmesh", "source": "b", "slot": meshes[0]}
            self.skins["default"]["twin"] = {"a": link | self.picture(), "b": self.region()}

    def picture(self):
        if self.chance(0.4):
            frames = {"count": self.random.randint(1, 4), "digits": 2, "setup": self.random.randint(0, 4)}
            return {"path": "frame", "sequence": frames}
        return {"path": self.random.choice(["plain", "trimmed"]), "color": self.colour()}

    def region(self):
        offsets = {"x": self.number(-9, 9), "y": self.number(-9, 9), "rotation": self.number(-180, 180)}
        size = {"width": self.number(10, 60), "height": self.number(10, 60)}
        return {"type": "region", **size, **self.some(offsets | {"scaleX": self.scale()}), **self.picture()}

    def vertices(self, count):
        if self.chance():
            return [self.number(-80, 80) for _ in range(2 * count)]
        run = []
        for _ in range(count):
            bones = self.random.sample(range(len(self.bones) - 1), self.random.randint(1, 3))
            run.append(len(bones))
            for bone in bones:
                run += [bone, self.number(-50, 50), self.number(-50, 50), 1 / len(bones)]
        return run

    def mesh(self):
        geometry = {"uvs": [0, 0, 1, 0, 1, 1, 0, 1], "triangles": [0, 1, 2, 2, 3, 0], "hull": 4}
        return {"type": "mesh", "vertices": self.vertices(4), **geometry, **self.picture()}

    def outline(self):
        kind = self.random.choice(["boundingbox", "clipping", "point"])
        if kind == "point":
            return {"type": kind, "x": self.number(-9, 9), "rotation": self.number(-180, 180)}
        return {"type": kind, "vertexCount": 3, "vertices": self.vertices(3)}

    def path(self):
        knots = self.random.randint(2, 4)
        return {
            "type": "path",
            "vertexCount": 3 * knots,
            "vertices": self.vertices(3 * knots),
            "lengths": [90 * knot + self.number(50, 90) for knot in range(knots)],
            "closed": self.chance(),
            "constantSpeed": self.chance(),
        }

    def ik_values(self):
        flags = {name: self.chance() for name in ("bendPositive", "compress", "stretch")}
        return self.some({"mix": self.mix(), "softness": self.number(0, 30), **flags})

    def ik_constraint(self):
        child = self.random.choice(self.bones[2:-1])
        chain = (
            [child["name"]]
            if self.chance(0.3) or child["parent"] == "b0"
            else [child["parent"], child["name"]]
        )
        # A target on the chain would sit exactly on a joint, where rounding picks the direction.
        others = [bone["name"] for bone in self.bones[:-1] if bone["name"] not in chain]
        mode = self.some({"scaleY": self.random.choice(spine.SCALE_Y_MODES)})
        return {"bones": chain, "target": self.random.choice(others), **mode, **self.ik_values()}

    def several_bones(self):
        return [bone["name"] for bone in self.random.sample(self.bones[1:-1], self.random.randint(1, 3))]

    def transform_constraint(self):
        properties = {}
        for source in self.random.sample(spine.PROPERTIES, self.random.randint(1, 4)):
            target = source if self.chance(0.7) else self.random.choice(spine.PROPERTIES)
            gain = 0.001 if target.startswith("scale") and not source.startswith("scale") else 0.5
            arrow = {
                "offset": self.number(0.5, 1),
                "scale": self.number(gain, 2 * gain),
                "max": self.scale() + 2,
            }
            properties[source] = {"offset": self.number(-0.2, 0.2), "to": {target: arrow}}
        flags = {name: self.chance(0.3) for name in ("localSource", "localTarget", "additive", "clamp")}
        offsets = {name: self.number(-20, 20) for name in ("rotation", "x", "y", "shearY")}
        offsets |= {name: self.number(0, 0.3) for name in ("scaleX", "scaleY")}
        mixes = {name: self.mix() for name in TRANSFORM_MIXES}
        stated = {"bones": self.several_bones(), "source": self.any_bone(), "properties": properties}
        return stated | flags | self.some(offsets | mixes)

    def path_constraint(self):
        modes = {
            "positionMode": self.random.choice(spine.POSITION_MODES),
            "spacingMode": self.random.choice(spine.SPACING_MODES),
            "rotateMode": self.random.choice(spine.ROTATE_MODES),
        }
        values = {name: self.mix() for name in TRANSFORM_MIXES[:3]} | {"rotation": self.number(-90, 90)}
        values["position"] = self.number(-0.2, 1.2) * (200 if modes["positionMode"] == "fixed" else 1)
        spacing = self.number(0.1, 0.4) * (60 if modes["spacingMode"] in ("length", "fixed") else 1)
        return {
            "bones": self.several_bones(),
            "slot": "rail",
            "spacing": spacing,
            **modes,
            **self.some(values),
        }

    def physics_constraint(self):
        parts = self.some(
            {name: self.number(0.1, 0.6) for name in ("x", "y", "rotate", "scaleX", "shearX")}, 0.5
        )
        values = {name: self.number(*span) for name, span in PHYSICS_RANGES.items()}
        values |= {f"{name}Global": True for name in PHYSICS_VALUES}
        values |= {"limit": self.number(50, 900), "fps": self.random.choice([20, 45, 60, 120])}
        values["scaleY"] = self.random.choice(spine.SCALE_Y_MODES)
        return {"bone": self.any_bone(), **parts, **self.some(values)}

    def slider_constraint(self):
        slider = {"animation": "slid", "mix": self.mix(), "additive": self.chance(), "loop": self.chance()}
        if self.chance(0.4):
            return slider | {"time": self.number(0, 1.5)}
        source = {
            "bone": self.any_bone(),
            "property": self.random.choice(spine.PROPERTIES),
            "local": self.chance(),
        }
        return (
            slider
            | source
            | {"from": self.number(-9, 9), "to": self.number(0, 1), "scale": self.number(-0.01, 0.01)}
        )

    def keys(self, make, channels=0, span=(0, 1)):
        """Up to four keys from `make`, eased in every way if the timeline has `channels`."""
        times = sorted(self.number(0, 1) for _ in range(self.random.randint(1, 4)))
        if self.chance():
            times[0] = 0
        keys = [{"time": time, **make()} for time in times]
        for key, end in zip(keys, times[1:] if channels else (), strict=False):
            # Some handles reach outside their span.
            early, late = key["time"] - 0.1 * self.chance(0.2), end + 0.1 * self.chance(0.2)
            handles = [n for _ in range(2 * channels) for n in (self.number(early, late), self.number(*span))]
            key |= self.random.choice([{}, {"curve": "stepped"}, {"curve": handles}, {"curve": handles}])
        return keys

    def numeric_keys(self, span, fields=("value",)):
        return self.keys(
            lambda: self.some({name: self.number(*span) for name in fields}, 0.9), len(fields), span
        )

    def bone_timelines(self):
        timelines = {}
        names = [name for name in sorted(KINDS["bones"]) if self.overlaps or name[-1] not in "xy"]
        for name in self.random.sample(names, 3):
            span = (0.6, 1.4) if name.startswith("scale") else (-200, 200) if name == "rotate" else (-20, 20)
            if name == "inherit":
                timelines[name] = self.keys(lambda: {"inherit": self.random.choice(spine.INHERIT_MODES)})
            else:
                timelines[name] = self.numeric_keys(span, KINDS["bones"][name].fields)
        return timelines

    def slot_timelines(self):
        name = self.random.choice(["rgba", "rgb", "alpha", "rgba2", "rgb2"] if self.overlaps else ["rgba"])
        kind = KINDS["slots"][name]

        def tint():
            return {field: self.number(0, 1) if name == "alpha" else self.colour() for field in kind.fields}

        swaps = self.keys(lambda: {"name": self.random.choice(["a", "a", "b", "b", None])})
        return self.some({name: self.keys(tint, kind.channels, (-0.2, 1.2)), "attachment": swaps})

    def attachment_timelines(self, attachment):
        timelines = {}
        if "vertices" in attachment:
            offsets = lambda: {"offset": 1, "vertices": [self.number(-9, 9) for _ in range(5)]}  # noqa: E731
            timelines["deform"] = self.keys(lambda: offsets() if self.chance(0.8) else {}, 1, (-0.2, 1.2))
        if "sequence" in attachment:
            timelines["sequence"] = self.keys(self.sequence_key)
        return timelines

    def sequence_key(self):
        key = {"mode": self.random.choice(spine.SEQUENCE_MODES), "index": self.random.randint(0, 3)}
        return self.some(key | {"delay": self.number(0.02, 0.2)}, 0.8)

    def order_keys(self, slots):
        def shuffle():
            moved = sorted(self.random.sample(range(len(slots)), 2))
            places = self.random.sample(range(len(slots)), 2)
            offsets = [{"slot": slots[a], "offset": b - a} for a, b in zip(moved, places, strict=True)]
            return self.some({"offsets": offsets}, 0.8)

        return self.keys(shuffle)

    def physics_timelines(self):
        # An absent value is 0, and a spring with no mass is NaN.
        timelines = {
            name: self.keys(lambda span=span: {"value": self.number(*span)}, 1, span)
            for name, span in PHYSICS_RANGES.items()
        }
        return self.some(timelines | {"reset": self.keys(dict)}, 0.2)

    def constraint_timelines(self, kind):
        if kind == "ik":
            return self.keys(self.ik_values, 2)
        if kind == "transform":
            return self.numeric_keys((0, 1), TRANSFORM_MIXES)
        if kind == "physics":
            return self.physics_timelines()
        if kind == "slider":
            return self.some({"time": self.numeric_keys((0, 1)), "mix": self.numeric_keys((0, 1))})
        spacing = self.keys(lambda: {"value": self.number(0.1, 0.4)}, 1, (0.1, 0.4))
        mixes = self.numeric_keys((0, 1), TRANSFORM_MIXES[:3])
        return self.some({"position": self.numeric_keys((-0.2, 1.2)), "spacing": spacing, "mix": mixes})

    def animation(self, is_main):
        share = 0.6 if is_main else 0.25
        slots = [slot["name"] for slot in self.slots]
        attachments = {
            slot: {name: self.attachment_timelines(attachment) for name, attachment in named.items()}
            for slot, named in self.skins["default"].items()
        }
        folder = sorted(self.random.sample(slots, 3), key=slots.index)
        animation = {
            "slots": self.some({slot: self.slot_timelines() for slot in slots}, share),
            "bones": self.some({bone["name"]: self.bone_timelines() for bone in self.bones}, share),
            "attachments": {"default": self.some(attachments, share)},
            "events": self.keys(lambda: {"name": "step"}),
        }
        orders = {
            "drawOrder": self.order_keys(slots),
            "drawOrderFolder": [{"slots": folder, "keys": self.order_keys(folder)}],
        }
        for kind in spine.CONSTRAINT_TYPES:
            animation[kind] = self.some(
                {c["name"]: self.constraint_timelines(kind) for c in self.of_type(kind)}, share
            )
        if not self.overlaps:
            del orders["drawOrderFolder"]
            for swaps in (
                named["attachment"] for named in animation["slots"].values() if "attachment" in named
            ):
                swaps[0]["time"] = 0
        elif self.chance(0.3):
            animation["physics"][""] = self.physics_timelines()
        return animation | self.some(orders, share)
