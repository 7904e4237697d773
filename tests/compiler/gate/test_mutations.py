"""Seeded damage gets findings and never an exception, and what passes steps in the official runtime."""

import os
import random

import msgspec
import pytest

from support.exports import BODY, REMOVE, RIBBON, TAIL, TIP, Specimen, put, verdict, weighted
from support.oracle import assert_steps

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
NUMBERS = [0, 0, 1, -1, 2, 3, 0.5, -0.5, 1e-9, 90, 180, 1000, 2**31, 1e39, -1e300, 10**400]
WORDS = [
    "",
    "root",
    "upper",
    "lower",
    "tip",
    "tail",
    "body",
    "default",
    "idle",
    "stepped",
    "mesh",
    "path",
    "noScale",
]
WORDS += ["linkedmesh", "clipping", "ik", "slider", "rotate", "chainScale", "a/b~c", "头", "\0", "ff00ff"]
OTHERS = [None, True, False, [], {}, [{}], [0], REMOVE, REMOVE, REMOVE]
ATLAS_LINES = [
    "",
    " ",
    "a:b",
    "size: 0, 0",
    "size: 8",
    "bounds: 0, 0, 0, 0",
    "bounds: -1, 0, 8, 8",
    "rotate: 90",
]
ATLAS_LINES += [
    "offsets: 1, 1, 0, 9",
    "offsets: 9, 9, 1, 1",
    "pma: true",
    "filter: ",
    "index: 2",
    "body",
    "\0",
    "x" * 300,
]
ATLAS_LINES += [
    "eye.png",
    ".",
    "xy: 1, 1",
    "orig: 0, 0",
    "size: 99999999999, 1",
    "repeat: xy",
    "filter: Linear",
]
CURVE = [(x, x * x / 9) for x in range(-3, 15, 3)]
# The parts of the format that the specimen lacks.
EXTRAS = {
    "/slots/0/dark": "202020",
    "/slots/-": {"name": "rail", "bone": "root", "attachment": "rail"},
    "/skins/0/attachments/rail/rail": {
        "type": "path",
        "vertexCount": 6,
        "vertices": [number for point in CURVE for number in point],
        "lengths": [14, 28],
        "closed": False,
        "constantSpeed": True,
    },
    "/skins/0/attachments/rail/clip": {
        "type": "clipping",
        "end": "eye",
        "vertexCount": 3,
        "vertices": weighted([(TAIL, 0, 0, 1)], [(TIP, 9, 0, 1)], [(TAIL, 0, 9, 1)]),
    },
    f"{BODY}2": {
        "path": "frame",
        "width": 8,
        "height": 8,
        "sequence": {"count": 2, "start": 1, "setup": 0, "digits": 0},
    },
    "/skins/-": {
        "name": "other",
        "bones": ["mass"],
        "transform": ["copy"],
        "attachments": {
            "tail": {"tail": {"type": "linkedmesh", "source": "tail", "skin": "default", "name": "eye"}}
        },
    },
    f"{RIBBON}/hull": 4,
    "/bones/2/inherit": "normal",
    "/bones/4/scaleX": 1,
    "/bones/6/scaleY": 1,
    "/events": {"step": {"int": 1}},
    "/animations/dial": {"bones": {"tip": {"rotate": [{"value": 5}, {"time": 1, "value": 40}]}}},
    "/animations/push/events": [{"time": 0.1, "name": "step"}],
    "/animations/push/slots/body": {
        "rgba2": [{"light": "ffffffff", "dark": "000000"}],
        "attachment": [{"time": 0.2, "name": "body2"}],
    },
    "/animations/push/ik/reach": [{"mix": 0.5, "softness": 1, "stretch": True}, {"time": 0.4}],
    "/animations/push/physics/sway": {
        "mass": [{"value": 2}],
        "damping": [{"value": 0.5}],
        "reset": [{"time": 0.3}],
    },
    "/animations/push/path/ride": {"position": [{"value": 0.2}], "spacing": [{"value": 1}]},
    "/animations/push/attachments/default": {
        "tail": {
            "tail": {"deform": [{"offset": 2, "vertices": [1, 1], "curve": [0.1, 0, 0.2, 1]}, {"time": 0.3}]}
        },
        "body": {"body2": {"sequence": [{"mode": "pingpong", "index": 1, "delay": 0.1}]}},
    },
    "/animations/push/drawOrderFolder": [
        {"slots": ["body", "tail"], "keys": [{"offsets": [{"slot": "body", "offset": 1}]}]}
    ],
}
CONSTRAINTS = [
    {
        "type": "path",
        "name": "ride",
        "bones": ["piston"],
        "slot": "rail",
        "rotateMode": "chain",
        "position": 0.5,
    },
    {
        "type": "transform",
        "name": "copy",
        "bones": ["mass"],
        "source": "tip",
        "skin": True,
        "localSource": False,
        "properties": {"rotate": {"to": {"x": {"scale": 2}}}},
    },
    {
        "type": "slider",
        "name": "knob",
        "animation": "dial",
        "bone": "goal",
        "property": "x",
        "scale": 0.1,
        "loop": True,
    },
]


def elaborate(folder):
    specimen = Specimen(folder).edit(EXTRAS)
    specimen.skeleton["constraints"] += msgspec.json.decode(msgspec.json.encode(CONSTRAINTS))
    specimen.atlas += "frame1\nbounds: 0, 0, 4, 4\nframe2\nbounds: 4, 4, 4, 4\n"
    return specimen


def places(value, pointer=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{pointer}/{key}", item
            yield from places(item, f"{pointer}/{key}")


def mutate(data, chance):
    """Usually keeps the type, since that gets further into the checks."""
    pointer, old = chance.choice(list(places(data)))
    alike = WORDS if isinstance(old, str) else NUMBERS if isinstance(old, int | float) else OTHERS
    put(data, pointer, chance.choice(alike if chance.random() < 0.75 else NUMBERS + WORDS + OTHERS))


def holds(specimen):
    """Whether it passed, having checked what must be true either way."""
    report = specimen.gate("spine" if specimen.meta is None else "spine-html")
    assert all(finding.fix and finding.message for finding in report.findings)
    msgspec.json.encode(specimen.export().source.with_lines(report.findings))
    # A bare export may pass with a warning that a scale key of 0 makes NaN.
    if report.ok and verdict(report, "A10").status == "PASS":
        assert_steps(specimen.write())
    return report.ok


def test_the_elaborate_specimen_is_sound(tmp_path):
    assert holds(elaborate(tmp_path).bare())


@pytest.mark.parametrize("seed", range(6))
def test_mutated_skeletons(tmp_path, seed):
    chance, passed = random.Random(seed), 0
    for _ in range(ROUNDS):
        specimen = elaborate(tmp_path)
        for _ in range(chance.choice((1, 1, 2, 4))):
            mutate(specimen.skeleton, chance)
        holds(specimen)
        passed += holds(specimen.bare())
    assert 0 < passed < ROUNDS


@pytest.mark.parametrize("seed", range(3))
def test_mutated_atlases(tmp_path, seed):
    chance, passed = random.Random(seed), 0
    for _ in range(ROUNDS):
        specimen = elaborate(tmp_path).bare()
        lines = specimen.atlas.split("\n")
        for _ in range(chance.choice((1, 1, 2))):
            at = chance.randrange(len(lines))
            lines[at : at + chance.randrange(2)] = chance.sample(ATLAS_LINES, chance.choice((0, 1, 1)))
        specimen.atlas = "\n".join(lines)
        passed += holds(specimen)
    assert 0 < passed < ROUNDS
