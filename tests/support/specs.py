"""Writing specs and building them, for tests."""

import json
import shutil
import struct
import zlib

from bonesmith.formats.spec.read import read_specs
from bonesmith.pipeline.build import build
from support.oracle import assert_steps


def write_png(path, width, height, colour=(200, 80, 40, 200)):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + bytes(colour) * width) * height))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


class Project:
    """Specs in a folder. Change `rig`, `motion` and `manifest` (data, or text), then `build`."""

    def __init__(self, folder, rig, motion, images, manifest=None):
        """`images` holds the size of each PNG, by its path in the folder."""
        self.folder, self.rig, self.motion, self.manifest = folder, rig, motion, manifest
        self.out = folder / "build"
        for name, size in images.items():
            write_png(folder / name, *size)

    def save(self):
        """Writes the specs, and returns their flags for a command line."""
        flags = []
        for name in ("rig", "motion", "manifest"):
            if (spec := getattr(self, name)) is not None:
                text = spec if isinstance(spec, str) else json.dumps(spec, indent=1, ensure_ascii=False)
                (self.folder / f"{name}.json").write_text(text, encoding="utf-8")
                flags += [f"--{name}", self.folder / f"{name}.json"]
        return flags

    def build(self, profile="spine"):
        """The outcome. Whatever is written must also play in the official runtime, if Node is here."""
        outcome = build(read_specs(*self.save()[1::2]), self.out, profile)
        assert bool(outcome.files) == outcome.ok
        if outcome.files and shutil.which("node"):
            assert_steps(self.out / "skeleton.json")
        return outcome

    def skeleton(self, profile="spine"):
        """The emitted JSON of a build that must be green."""
        outcome = self.build(profile)
        assert outcome.ok, outcome.findings
        return json.loads((self.out / "skeleton.json").read_text(encoding="utf-8"))

    def edit(self, pointer, value):
        """Sets the value at a pointer such as "/rig/bones/1/x". `...` deletes it; "-" appends."""
        spec, *steps, last = pointer.split("/")[1:]
        holder = getattr(self, spec)
        for step in steps:
            holder = holder[int(step) if isinstance(holder, list) else step]
        if last == "-":
            holder.append(value)
        elif value is ...:
            del holder[int(last) if isinstance(holder, list) else last]
        else:
            holder[int(last) if isinstance(holder, list) else last] = json.loads(json.dumps(value))
        return self


def track(kind, target, name, *keys, **fields):
    """Each key is a time, a value and perhaps an easing."""
    keys = [dict(zip(("t", "v", "ease"), key, strict=False)) for key in keys]
    return {kind: target, "property": name, "keys": keys, **fields}


def minimal(folder):
    """One box that bobs."""
    rig = {
        "spec": "rigc-rig/1",
        "name": "hello",
        "images": "images",
        "skeleton": {"width": 400, "height": 300},
        "bones": [{"name": "root"}, {"name": "box", "parent": "root", "x": 0, "y": 120}],
        "slots": [{"name": "box", "bone": "box", "attachment": "box"}],
        "skins": {"default": {"box": {"box": {"image": "box.png"}}}},
    }
    bob = track("bone", "box", "translate", (0, [0, 0], "smooth"), (0.5, [0, 40], "smooth"), (1, [0, 0]))
    motion = {
        "spec": "rigc-motion/1",
        "archetype": "hello",
        "cut": "hello",
        "easings": {"smooth": [0.25, 0, 0.75, 1]},
        "animations": {"bob": {"duration": 1, "loop": True, "tracks": [bob]}},
    }
    return Project(folder, rig, motion, {"images/box.png": (40, 20)})


def hexagon(x, y):
    return [[x + dx, y + dy] for dx, dy in ((10, 0), (5, 8), (-5, 8), (-10, 0), (-5, -8), (5, -8))]


def creature(folder):
    """A little of everything that a rig and a motion can say."""
    corners = ((0, 5, "upper"), (40, 5, "lower"), (40, -5, "lower"), (0, -5, "upper"))
    arm = {
        "type": "mesh",
        "image": "arm.png",
        "uvs": [0, 0, 1, 0, 1, 1, 0, 1],
        "triangles": [0, 1, 2, 2, 3, 0],
        "hull": 4,
        "weights": [[{"bone": bone, "x": x, "y": y, "weight": 1}] for x, y, bone in corners],
    }
    ribbon = {"kind": "ribbon", "size": [10, 60], "rows": 5, "chain": ["tail1", "tail2"]}
    ring = {"kind": "ring", "size": [40, 30], "hull": hexagon(20, 15), "center": [20, 15], "inner": 0.5}
    rig = {
        "spec": "rigc-rig/1",
        "name": "creature",
        "images": "images",
        "skeleton": {"width": 400, "height": 300},
        "bones": [
            {"name": "root"},
            {"name": "body", "parent": "root", "y": 100},
            {"name": "upper", "parent": "body", "length": 40, "rotation": -20},
            {"name": "lower", "parent": "upper", "x": 40, "length": 40},
            {"name": "reach", "parent": "root", "x": 60, "y": 80},
            {"name": "tail1", "parent": "body", "length": 30, "rotation": -90},
            {"name": "tail2", "parent": "tail1", "x": 30, "length": 30},
            {"name": "jaw", "parent": "body", "y": -4},
        ],
        "slots": [
            {"name": "tail", "bone": "body", "attachment": "tail"},
            {"name": "torso", "bone": "body", "attachment": "torso"},
            {"name": "mouth", "bone": "body", "attachment": "mouth"},
            {"name": "eyes", "bone": "body"},
            {"name": "arm", "bone": "upper", "attachment": "arm", "blend": "normal"},
        ],
        "skins": {
            "default": {
                "tail": {"tail": {"type": "mesh", "image": "tail.png", "generator": ribbon}},
                "torso": {"torso": {"image": "torso.png", "y": 5}},
                "mouth": {
                    "mouth": {"type": "mesh", "image": "mouth.png", "generator": ring | {"controls": ["jaw"]}}
                },
                "eyes": {"open": {"image": "open.png"}, "shut": {"image": "shut.png"}},
                "arm": {"arm": arm},
            }
        },
        "constraints": [
            {"name": "hand", "type": "ik", "bones": ["upper", "lower"], "target": "reach"},
            {
                "name": "follow",
                "type": "transform",
                "bones": ["jaw"],
                "source": "reach",
                "properties": {"rotate": {"to": {"rotate": {"scale": 0.5}}}},
            },
            {"name": "sway", "type": "physics", "bone": "tail1", "rotate": 1},
        ],
        "invariants": {"meshSlots": 3, "detached": [{"bone": "reach", "notUnder": "body"}]},
    }
    tracks = [
        track("bone", "body", "translate", (0, [0, 0], "smooth"), (0.5, [0, 9]), (1, [0, 0])),
        track("group", "tails", "rotate", (0, [0], "smooth"), (0.5, [20]), lag=0.125, stagger=0.25),
        track("slot", "eyes", "attachment", (0, "open"), (0.5, "shut"), (0.75, None)),
        track("slot", "torso", "rgba", (0, [1, 1, 1, 1], "smooth"), (1, [1, 0.5, 0, 1])),
        track("physics", "sway", "mix", (0, [1]), (1, [0.5])),
        track("physics", "flick", "reset", (0.25, None)),
    ]
    order = [{"t": 0.25, "offsets": [{"slot": "arm", "offset": -4}, {"slot": "tail", "offset": 2}]}, {"t": 1}]
    motion = {
        "spec": "rigc-motion/1",
        "archetype": "creature",
        "easings": {"smooth": [0.25, 0, 0.75, 1]},
        "groups": {"tails": ["tail1", "tail2"]},
        "setup": {"eyes": {"attachment": "open", "color": [1, 1, 1, 0.5]}},
        "physics": {"flick": {"bone": "tail2", "rotate": 0.5, "damping": 0.8}},
        "animations": {
            "wave": {"duration": 1, "loop": True, "tracks": tracks, "drawOrder": order},
            "nod": {"duration": 0.5, "tracks": [track("bone", "jaw", "translatey", (0, [0]), (0.5, [-4]))]},
        },
        "mix": {"default": 0.2, "pairs": [["wave", "nod", 0.1]]},
    }
    sizes = {"tail": (10, 60), "torso": (50, 70), "mouth": (40, 30), "arm": (80, 10)}
    sizes |= {"open": (20, 8), "shut": (20, 4)}
    return Project(folder, rig, motion, {f"images/{name}.png": size for name, size in sizes.items()})


def cut(folder):
    """Art measured in a picture of 200 by 100 pixels."""
    mouth = {"hull": "polygon", "center": [120, 65], "inner": 0.5, "control_bone": "lips"}
    manifest = {
        "schema": "cut/1",
        "crop": {"x": 10, "y": 10, "w": 200, "h": 100},
        "anchors": {"neck": [50, 80, 30], "tip": [165, 60]},
        "axis": {"deg": 90, "unit": [0, 1]},
        "stroke": {"contact_depth": 12},
        "parts": [
            {"slot": "plate", "draw_order": 0, "offset": [0, 0], "image": "art/plate.png"},
            {
                "slot": "eye-left",
                "rig_slot": "eye",
                "draw_order": 1,
                "offset": [30, 20],
                "size": [20, 10],
                "states": {"open": None, "half": "art/half.png", "shut": "art/shut.png"},
            },
            {
                "slot": "mouth",
                "draw_order": 2,
                "offset": [100, 50],
                "size": [40, 30],
                "image": "art/mouth.png",
                "polygon": hexagon(120, 65),
                "mesh": mouth,
            },
            {
                "slot": "hair",
                "offset": [160, 10],
                "size": [10, 60],
                "image": "art/hair.png",
                "mesh": {"kind": "ribbon", "rows": 3, "chain": ["tip"]},
            },
        ],
    }
    rig = {
        "spec": "rigc-rig/1",
        "name": "face",
        "bones": [
            {"name": "root"},
            {"name": "head", "parent": "root", "from": {"anchor": "neck", "rotation": "anchor"}},
            {"name": "socket", "parent": "head", "from": {"slotWindow": "eye"}},
            {"name": "lips", "parent": "head", "from": {"meshCenter": "mouth"}},
            {"name": "tip", "parent": "root", "from": {"anchor": "tip", "rotation": "axis"}},
        ],
        "slots": [
            {"name": "plate", "bone": "root", "attachment": "plate"},
            {"name": "eye", "bone": "head", "attachment": "half"},
            {"name": "mouth", "bone": "head", "attachment": "mouth"},
            {"name": "hair", "bone": "head", "attachment": "hair"},
        ],
    }
    talk = {"duration": 1, "tracks": [track("bone", "lips", "translate", (0, [0, 0]), (1, [0, -4]))]}
    motion = {"spec": "rigc-motion/1", "archetype": "face", "animations": {"talk": talk}}
    sizes = {"plate": (200, 100), "half": (20, 10), "shut": (20, 10), "mouth": (40, 30), "hair": (10, 60)}
    return Project(folder, rig, motion, {f"art/{name}.png": size for name, size in sizes.items()}, manifest)


def gallery(folder, names):
    """A slot that shows each of these images, which are left for the caller to write."""
    project = Project(folder, {}, {"spec": "rigc-motion/1", "archetype": "gallery", "animations": {}}, {})
    project.rig = {
        "spec": "rigc-rig/1",
        "name": "gallery",
        "images": "images",
        "skeleton": {"width": 400, "height": 300},
        "bones": [{"name": "root"}],
        "slots": [{"name": name, "bone": "root", "attachment": name} for name in names],
        "skins": {"default": {name: {name: {"image": f"{name}.png"}} for name in names}},
    }
    return project
