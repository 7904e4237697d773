"""One small pair of specs with every construct that a creature lacks."""

import json

from support.specs import Project, track

SQUARE = [0, 0, 20, 0, 20, 20, 0, 20]
QUAD = {"type": "mesh", "uvs": [0, 1, 1, 1, 1, 0, 0, 0], "triangles": [0, 1, 2, 2, 3, 0]}


def held(*bones):
    return [{"bone": bone, "x": 3 * i, "y": 1, "weight": 1 / len(bones)} for i, bone in enumerate(bones)]


def stagehand(folder):
    names = ("arm", "goal", "rider", "shadow", "knob", "lid", "tail")
    bones = [{"name": name, "parent": "root", "length": 30, "x": 10 * i} for i, name in enumerate(names)]
    cape = QUAD | {
        "image": "cape.png",
        "weights": [held("arm"), held("arm", "tail"), held("tail"), held("lid")],
    }
    rail = {"type": "path", "vertexCount": 6, "vertices": [-10, 0, 0, 0, 10, 0, 20, 0, 30, 0, 40, 0]}
    default = {
        "mask": {"mask": {"type": "clipping", "vertexCount": 4, "vertices": SQUARE, "end": "flag"}},
        "flag": {"flag": QUAD | {"image": "flag.png", "vertices": SQUARE}},
        "cape": {"cape": cape},
        "fire": {"fire": {"path": "fx/fire", "sequence": {"count": 2, "digits": 2}}},
        "hit": {"hit": {"type": "boundingbox", "vertexCount": 4, "vertices": SQUARE}},
        "rail": {"rail": rail},
        "tip": {"tip": {"type": "point", "name": "muzzle", "x": 30}},
    }
    red = {"flag": {"flag": {"type": "linkedmesh", "source": "flag", "image": "red.png"}}}
    slots = [{"name": name, "bone": "root", "attachment": name} for name in default]
    slots[1]["dark"] = "102030"
    rig = {
        "spec": "rigc-rig/1",
        "name": "stagehand",
        "images": "images",
        "skeleton": {
            "x": -50,
            "width": 400,
            "height": 300,
            "stageBox": {"slot": "stage", "attachment": "box"},
        },
        "bones": [{"name": "root"}, *bones, {"name": "plume", "parent": "root", "skin": True}],
        "slots": [*slots, {"name": "stage", "bone": "root"}],
        "skins": {"default": default, "red": {"attachments": red, "bones": ["plume"], "path": ["ride"]}},
        "constraints": [
            {"type": "slider", "name": "open", "animation": "opening", "bone": "knob", "property": "x"},
            {"type": "ik", "name": "aim", "bones": ["arm"], "target": "goal", "bendPositive": False},
            {
                "type": "transform",
                "name": "aim",
                "bones": ["shadow"],
                "source": "goal",
                "properties": {"x": {"to": {"x": {}}}},
            },
            {"type": "path", "name": "ride", "bones": ["rider"], "slot": "rail", "skin": True},
            {"type": "physics", "name": "sway", "bone": "tail", "rotate": 1, "windGlobal": True},
        ],
        "events": {"step": {"int": 1}, "bang": {"audio": "bang.ogg"}},
        "invariants": {
            "deformMayFold": [{"slot": "flag", "why": "it furls"}],
            "consumerDrivenMix": [{"constraint": "aim", "type": "ik", "why": "the game aims"}],
            "idleDrivesMeshes": {"why": "it breathes"},
            "axes": [{"name": "level", "through": ["arm", "goal"], "bones": ["arm"], "tolerance": 5}],
            "deformSliderCombinations": [{"inputs": [{"slider": "open", "value": 0.5}]}],
        },
    }
    tracks = [
        track("slot", "flag", "rgba2", (0, [1, 1, 1, 1, 0, 0, 0], "smooth"), (1, [1, 0, 0, 0.5, 0, 0, 1])),
        track("slot", "cape", "alpha", (0, [1]), (1, [0.3])),
        track("bone", "arm", "inherit", (0.5, "noScale")),
        track("physics", "*", "wind", (0, [0]), (1, [4])),
        track("path", "ride", "mix", (0, [1, 1, 1]), (1, [0, 0.5, 0.25])),
        track("slider", "open", "mix", (0, [1]), (1, [0.5])),
        track("group", "pair", "rotate", (0, [0], "smooth"), (1, {"goal": [10], "knob": [-10]})),
    ]
    act = {
        "duration": 1,
        "tracks": tracks,
        "ik": [{"constraint": "aim", "keys": [{"t": t, "mix": 1 - t} for t in (0, 0.5, 1)]}],
        "transform": [
            {"constraint": "aim", "keys": [{"t": 0, "mixX": 0.5, "ease": "smooth"}, {"t": 1, "mixX": 1}]}
        ],
        "deform": [
            {
                "slot": "cape",
                "attachment": "cape",
                "keys": [{"t": 0, "ease": "smooth"}, {"t": 1, "fromVertex": 2, "vertices": [1, 2]}],
            }
        ],
        "sequence": [
            {"slot": "fire", "attachment": "fire", "keys": [{"t": 0, "mode": "loop", "delay": 0.25}]}
        ],
        "drawOrderFolder": [
            {"slots": ["cape", "fire"], "keys": [{"t": 0.5, "offsets": [{"slot": "cape", "offset": 1}]}]}
        ],
        "events": [{"t": 0.5, "name": "step", "int": 2}, {"t": 0.5, "name": "bang", "volume": 0.5}],
    }
    opening = {"duration": 1, "tracks": [track("bone", "lid", "rotate", (0, [0]), (1, [90]))]}
    motion = {
        "spec": "rigc-motion/1",
        "archetype": "stagehand",
        "easings": {"smooth": [0.25, 0, 0.75, 1]},
        "groups": {"pair": ["goal", "knob"]},
        "animations": {"act": act, "opening": opening},
    }
    images = {f"images/{name}.png": (20, 24) for name in ("flag", "cape", "red", "fx/fire01", "fx/fire02")}
    return Project(folder, *json.loads(json.dumps([rig, motion])), images)


def said(outcome):
    """Each finding's code, and its place spelt as `Project.edit` takes it."""
    return sorted(
        (each.code, f"/{each.file.rpartition('/')[2].removesuffix('.json')}{each.pointer}")
        for each in outcome.findings
    )


def places(value, pointer):
    """Every pointer below this one, with its value."""
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield f"{pointer}/{key}", child
        yield from places(child, f"{pointer}/{key}")
