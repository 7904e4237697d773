"""Valid random specs over the whole format. A seed always gives the same ones."""

import math
import random

from bonesmith.formats.spine.document import (
    BLEND_MODES,
    INHERIT_MODES,
    POSITION_MODES,
    PROPERTIES,
    ROTATE_MODES,
    SCALE_Y_MODES,
    SEQUENCE_MODES,
    SPACING_MODES,
)
from support.specs import Project

EASINGS = {"soft": [0.4, 0, 0.6, 1]}
# For each timeline of numbers: how many a key has, and their range.
BONE_VALUES = (
    {"rotate": (1, -90, 90)},
    {"translate": (2, -30, 30), "translatex": (1, -30, 30), "translatey": (1, -30, 30)},
    {"scale": (2, 0.7, 1.3), "scalex": (1, 0.7, 1.3), "scaley": (1, 0.7, 1.3)},
    {"shear": (2, -15, 15), "shearx": (1, -15, 15), "sheary": (1, -15, 15)},
)
COLOURS = {"rgba": 4, "rgb": 3, "alpha": 1, "rgba2": 7, "rgb2": 6}
CONSTRAINT_VALUES = {
    "physics": {
        "mix": (1, 0.1, 1),
        "inertia": (1, 0, 1),
        "strength": (1, 20, 200),
        "damping": (1, 0.5, 0.95),
        "mass": (1, 0.5, 3),
        "wind": (1, -5, 5),
        "gravity": (1, -5, 5),
    },
    "path": {"position": (1, 0, 1), "spacing": (1, 0.05, 0.3), "mix": (3, 0.1, 1)},
    "slider": {"time": (1, 0, 1), "mix": (1, 0.1, 1)},
}
MIXES = ("mixRotate", "mixX", "mixY", "mixScaleX", "mixScaleY", "mixShearY")


def random_project(folder, seed):
    """A `Project` whose images are written to `folder`, and whose build is green."""
    rig = _Rig(Dice(seed))
    return Project(folder, rig.spec, _Motion(rig).spec, rig.images)


class Dice(random.Random):
    def number(self, low, high):
        """Short as people write them, or with every digit that a program would leave."""
        value = self.uniform(low, high)
        return min(high, max(low, round(value, self.choice([2, 2, 4, 17]))))

    def numbers(self, count, low, high):
        return [self.number(low, high) for _ in range(count)]

    def some(self, **fields):
        return {key: value for key, value in fields.items() if self.random() < 0.5}

    def flag(self):
        return self.random() < 0.5

    def flags(self, *keys):
        return self.some(**{key: self.flag() for key in keys})

    def colour(self, size=4):
        return self.randbytes(size).hex()


class _Rig:
    def __init__(self, dice):
        self.dice, self.images = dice, {}
        self.bones = ["root", *(f"bone{index}" for index in range(dice.randint(3, 6)))]
        bones = [{"name": "root"}]
        bones += [self._bone(name, dice.choice(self.bones[:i])) for i, name in enumerate(self.bones) if i]
        bones += [self._bone("thigh", "root"), self._bone("shin", "thigh"), self._bone("goal", "root")]
        bones += [self._bone(name, "root") for name in ("rider", "shadow", "tail", "knob", "slid")]
        bones += [self._bone("crest", "root") | {"skin": True}]
        table = self._attachments()
        slots = [self._slot(name, list(held)) for name, held in table.items()]
        dice.shuffle(slots)
        slots += [{"name": "spare", "bone": "root", "keep": True}][: dice.flag()]
        self.slots = [slot["name"] for slot in slots]
        table["clip"]["clip"] |= dice.some(end=dice.choice(self.slots))
        header = {"width": 400, "height": 300} | dice.some(
            x=-200, y=dice.number(-9, 9), fps=24, referenceScale=50
        )
        if dice.flag():
            header["stageBox"] = {"slot": "stage", "attachment": "stage"}
            slots.append({"name": "stage", "bone": "root"})
        link = {"type": dice.choice(["mesh", "linkedmesh"]), "source": "cloth", "timelines": False}
        crest = {"name": "crest", "type": "physics", "bone": "crest", "rotate": 1, "skin": True}
        gala = {"attachments": {"cloth": {"cloth": link | self._image("gala/cloth")}}}
        self.spec = {
            "spec": "rigc-rig/1",
            "name": "random",
            "images": "images",
            "skeleton": header,
            "bones": bones,
            "slots": slots,
            "skins": {
                "default": table,
                "plain": {"face": {"open": self._region("plain/open")}},
                "gala": gala | {"bones": ["crest"], "physics": ["crest"]} | dice.some(color=dice.colour()),
            },
            "constraints": [*self._constraints(), crest],
            "events": {
                "step": dice.some(int=dice.randint(-9, 9), float=dice.number(0, 9), string="left \u5de6"),
                "shout": {"audio": "shout.ogg"} | dice.some(volume=dice.number(0, 1), balance=-0.5),
            },
        }

    def _placing(self, reach):
        x, y = self.dice.numbers(2, -reach, reach)
        return self.dice.some(x=x, y=y, rotation=self.dice.number(-180, 180))

    def _bone(self, name, parent):
        dice = self.dice
        fields = {"name": name, "parent": parent, "length": dice.number(20, 60), "x": dice.number(20, 60)}
        fields |= self._placing(60) | dice.some(color=dice.colour(), icon="circle", iconSize=2)
        if name in self.bones:
            fields |= dice.some(scaleX=dice.number(0.7, 1.3), scaleY=dice.number(0.7, 1.3))
            fields |= dice.some(shearX=dice.number(-9, 9), shearY=5, inherit=dice.choice(INHERIT_MODES))
        return fields

    def _slot(self, name, held):
        dice = self.dice
        shown = dice.choice([*held, None]) if name == "face" else held[0]
        bone = "root" if name == "track" else dice.choice(self.bones)
        fields = {"name": name, "bone": bone, "attachment": shown}
        fields |= {"dark": dice.colour(3)} if name == "cloth" else {}
        return fields | dice.some(color=dice.colour(), blend=dice.choice(BLEND_MODES), visible=False)

    def _image(self, path):
        self.images[f"images/{path}.png"] = (self.dice.randint(4, 40), self.dice.randint(4, 40))
        fields = {"image": f"{path}.png"} | ({"path": path} if "/" in path else {})
        return fields | self.dice.some(name=f"{path} art", color=self.dice.colour())

    def _region(self, path):
        extras = self.dice.some(type="region", scaleX=self.dice.number(0.5, 2), scaleY=-1, width=25.5)
        return self._image(path) | self._placing(20) | extras

    def _sequence(self, path):
        frames = {"count": 3} | self.dice.some(start=self.dice.choice([0, 9]), digits=2, setup=1)
        for index in range(3):
            number = str(frames.get("start", 1) + index).zfill(frames.get("digits", 0))
            self.images[f"images/{path}{number}.png"] = (12, 16)
        return {"path": path, "sequence": frames}

    def _around(self, count):
        turns = [2 * math.pi * (index + self.dice.uniform(0, 0.3)) / count for index in range(count)]
        return [(round(math.cos(turn), 3), round(math.sin(turn), 3)) for turn in turns]

    def _geometry(self, points, size, bones):
        """Unweighted, or held by `bones`."""
        if self.dice.flag():
            return {"vertices": [round(size * number, 2) for point in points for number in point]}
        weights = []
        for x, y in points:
            share = round(self.dice.uniform(0.1, 0.9), 3)
            shares = [1] if len(bones) == 1 or self.dice.flag() else [share, round(1 - share, 3)]
            at = {"x": round(size * x, 2), "y": round(size * y, 2)}
            weights.append([{"bone": bones[i], **at, "weight": each} for i, each in enumerate(shares)])
        return {"weights": weights}

    def _mesh(self):
        count = self.dice.randint(3, 7)
        points = [*self._around(count), (0, 0)]
        fan = [corner for index in range(count) for corner in (index, (index + 1) % count, count)]
        uvs = [round(0.5 + number / 2, 4) for point in points for number in point]
        fields = {"type": "mesh", "uvs": uvs, "triangles": fan} | self.dice.some(hull=count)
        return fields | self._geometry(points, 30, self.dice.sample(self.bones, 2))

    def _polygon(self, kind, count, size, bone):
        fields = {"type": kind, "vertexCount": count} | self._geometry(self._around(count), size, [bone])
        return fields | self.dice.some(name=f"the {kind}", color=self.dice.colour())

    def _attachments(self):
        dice = self.dice
        path = self._polygon("path", dice.choice([6, 9, 12]), 120, "root") | dice.flags(
            "closed", "constantSpeed"
        )
        copy = {"type": "linkedmesh", "source": "cloth", "slot": "cloth"} | dice.some(skin="default")
        return {
            "face": {"open": self._region("open"), "shut": self._region("parts/shut")},
            "cloth": {"cloth": self._mesh() | self._image("cloth")},
            "copy": {"copy": copy | dice.flags("timelines") | self._image("copy")},
            "fire": {"fire": self._sequence("fx/fire") | (self._mesh() if dice.flag() else self._placing(9))},
            "hit": {"hit": self._polygon("boundingbox", dice.randint(3, 6), 40, dice.choice(self.bones))},
            "clip": {"clip": self._polygon("clipping", 5, 200, "root") | dice.flags("convex", "inverse")},
            "track": {"track": path},
            "muzzle": {"muzzle": {"type": "point"} | self._placing(30) | dice.some(color=dice.colour())},
        }

    def _constraints(self):
        """Two share a name, which is free across types."""
        dice = self.dice
        ik = {"type": "ik", "name": "leg", "bones": ["thigh", "shin"][: dice.randint(1, 2)], "target": "goal"}
        ik |= dice.flags("bendPositive", "compress", "stretch")
        ik |= dice.some(mix=dice.number(0.1, 1), softness=5, scaleY=dice.choice(SCALE_Y_MODES))
        driven = {name: {"to": {name: dice.some(offset=0.25, max=2, scale=0.5)}} for name in PROPERTIES}
        transform = {
            "type": "transform",
            "name": "leg",
            "bones": ["shadow"],
            "source": dice.choice(self.bones),
        }
        transform |= {"properties": driven} | dice.flags("localSource", "localTarget", "additive")
        transform |= self._placing(9) | dice.some(**{mix: dice.number(0.1, 1) for mix in MIXES})
        path = {"type": "path", "name": "ride", "bones": ["rider"], "slot": "track"}
        path |= dice.some(positionMode=dice.choice(POSITION_MODES), spacingMode=dice.choice(SPACING_MODES))
        path |= dice.some(rotateMode=dice.choice(ROTATE_MODES), rotation=10, position=0.3, mixX=0.5)
        path |= {"spacing": 0.2}
        physics = {"type": "physics", "name": "sway", "bone": "tail", "rotate": dice.number(0.1, 1)}
        physics |= {f"{name}Global": True for name in CONSTRAINT_VALUES["physics"]}
        physics |= dice.some(x=0.5, y=1, limit=500, fps=30, inertia=0.3, damping=0.7, mass=2, gravity=3)
        slider = {"type": "slider", "name": "dial", "animation": "Posed"} | dice.flags("additive", "loop")
        by_bone = {"bone": "knob", "property": dice.choice(["x", "y"]), "scale": 0.01, "from": -60}
        slider |= by_bone | dice.some(to=0.1, max=1, local=True) if dice.flag() else dice.some(time=0.4)
        constraints = [ik, transform, path, physics, slider | dice.some(mix=0.8)]
        dice.shuffle(constraints)
        return constraints


class _Motion:
    def __init__(self, rig):
        self.rig, self.dice = rig, rig.dice
        posed = {"bone": "slid", "property": "rotate", "keys": [{"t": 0, "v": [0]}, {"t": 1, "v": [40]}]}
        animations = {name: self._animation() for name in ("walk10", "walk2", "idle")}
        self.spec = {
            "spec": "rigc-motion/1",
            "archetype": "random",
            "easings": EASINGS,
            "groups": {"pair": ["goal", "knob"]},
            "animations": animations
            | {"Posed": {"duration": 1, "tracks": [posed]}, "empty": {"duration": 0}},
        }

    def _keys(self, make, channels=0):
        """Keys on frames of the animation, with the fields that `make` gives each."""
        dice = self.dice
        times = [
            frame / self.fps for frame in sorted(dice.sample(range(self.frames + 1), dice.randint(1, 4)))
        ]
        keys = [{"t": time, **make()} for time in times]
        for key, end in zip(keys, times[1:] if channels else (), strict=False):
            early, late = sorted(round(dice.uniform(key["t"], end), 5) for _ in range(2))
            values = key["v"] if isinstance(key.get("v"), list) else [0.5] * channels
            curve = [number for value in values for number in (early, value, late, value)]
            shapes = [{}, {"ease": "soft"}, {"ease": "stepped"}, {"curve": "stepped"}]
            key |= dice.choice(shapes + [{"curve": curve}] * (not isinstance(key.get("v"), dict)))
        return keys

    def _track(self, kind, target, name, count, low, high):
        keys = self._keys(lambda: {"v": self.dice.numbers(count, low, high)}, count)
        return {kind: target, "property": name, "keys": keys}

    def _stepped(self, kind, target, name, values):
        return {kind: target, "property": name, "keys": self._keys(lambda: {"v": self.dice.choice(values)})}

    def _tracks(self):
        dice = self.dice
        for bone in dice.sample(self.rig.bones, 3):
            for family in dice.sample(BONE_VALUES, 2):
                name = dice.choice(list(family))
                yield self._track("bone", bone, name, *family[name])
        yield self._stepped("bone", dice.choice(self.rig.bones[1:]), "inherit", INHERIT_MODES)
        yield self._stepped("slot", "face", "attachment", ["open", "shut", None])
        for name in dice.choice([["rgba"], ["rgb", "alpha"], ["rgba2"], ["alpha", "rgb2"]]):
            yield self._track("slot", "cloth", name, COLOURS[name], 0, 1)
        for kind, target in (("physics", "sway"), ("physics", "*"), ("path", "ride"), ("slider", "dial")):
            name = dice.choice(list(CONSTRAINT_VALUES[kind]))
            yield self._track(kind, target, name, *CONSTRAINT_VALUES[kind][name])
        yield self._stepped("physics", dice.choice(["sway", "*"]), "reset", [None])
        each = self._keys(lambda: {"v": {bone: dice.numbers(2, -20, 20) for bone in ("goal", "knob")}}, 2)
        yield {"group": "pair", "property": "translate", "keys": each}

    def _deform(self, slot):
        dice, attachment = self.dice, self.rig.spec["skins"]["default"][slot][slot]
        length = len(attachment.get("vertices", ())) or 2 * sum(map(len, attachment["weights"]))

        def moves():
            skipped = dice.randrange(length - 1)
            choices = [{}, {"vertices": dice.numbers(length, -3, 3)}]
            choices += [{"offset": skipped, "vertices": dice.numbers(length - skipped, -3, 3)}]
            choices += [{"fromVertex": 1, "vertices": dice.numbers(4, -3, 3)}] * ("vertices" in attachment)
            return dice.choice(choices)

        return {"slot": slot, "attachment": slot, "keys": self._keys(moves, 1)} | dice.some(skin="default")

    def _order(self, slots):
        def offsets():
            first, second = self.dice.sample(range(len(slots)), 2)
            swap = [{"slot": slots[a], "offset": b - a} for a, b in ((first, second), (second, first))]
            return self.dice.some(offsets=swap[: self.dice.randint(1, 2)])

        return self._keys(offsets)

    def _event(self):
        dice = self.dice
        if dice.flag():
            return {"name": "step"} | dice.some(int=7, float=dice.number(0, 9), string="")
        return {"name": "shout"} | dice.some(volume=0.25, balance=dice.number(-1, 1))

    def _animation(self):
        dice = self.dice
        self.fps, self.frames = dice.choice([10, 12, 30]), dice.randint(6, 20)
        duration = self.frames / self.fps
        hold = {
            "bone": "tail",
            "property": "translatex",
            "keys": [{"t": 0, "v": [0]}, {"t": duration, "v": [30]}],
        }
        flags, mixes = list(dice.flags("bendPositive", "compress", "stretch")), dice.sample(MIXES, 3)
        ik = self._keys(lambda: {"mix": dice.number(0.1, 1)} | {flag: dice.flag() for flag in flags}, 2)
        transform = self._keys(lambda: {mix: dice.number(0.1, 1) for mix in mixes}, 6)
        frames = self._keys(lambda: {"mode": dice.choice(SEQUENCE_MODES), "delay": 0.07} | dice.some(index=2))
        folder = sorted(dice.sample(self.rig.slots, 3), key=self.rig.slots.index)
        events = self._keys(self._event)
        others = dice.some(
            loop=dice.flag(),
            color=dice.colour(),
            ik=[{"constraint": "leg", "keys": ik}],
            transform=[{"constraint": "leg", "keys": transform}],
            deform=[self._deform(slot) for slot in dice.sample(["cloth", "hit", "clip", "track"], 2)],
            sequence=[{"slot": "fire", "attachment": "fire", "keys": frames}],
            drawOrder=self._order(self.rig.slots),
            drawOrderFolder=[{"slots": folder, "keys": self._order(folder)}],
            events=[*events, events[-1] | {"string": "again"}],
        )
        return {
            "duration": duration,
            "tracks": [hold, *(each for each in self._tracks() if dice.flag())],
        } | others
