"""For each format in the everyday folder: its file, and commands that read it and use what they read."""

import shutil
from pathlib import Path

from support.everyday import FIGURE, ROBOT, SMALL, command


def _played(build):
    return [
        f"validate {build}",
        f"render {build} --out new {SMALL}",
        f"sample {build} --fps 4 --played",
        f"lint {build}",
        f"import {build} --out new",
        f"inspect {build} --out new.png --size 400",
        f"explain {build}",
        f"measure {build}",
        f"diff {build} packed",
        f"web {build} --out new.html",
    ]


def _built(name, more=""):
    specs = f"--rig {name}/rig.json --motion {name}/motion.json {more}"
    return [f"build {specs} --out new", f"build {specs} --out new --pack --binary", f"explain {specs}"]


def _compared(frames):
    return [f"check --candidate built --frames {frames}"]


def _assembled(source):
    return [f"parts assemble {source} --out new"]


def _cleaned(pose):
    return [f"pose clean --pose {pose} --out new.json", f"pose clean --pose {pose} --out new.json --loop"]


_RETARGET = f"pose retarget {ROBOT} --pose walk.json --name stroll --out new/motion.json"
_POINTED = "parts build layers --out new --triangles 0 --keypoints"
_ANIMATED = [
    "sprite anim figure.spr --kind walk --sheet new.png",
    "sprite export figure.spr --kind idle --out new",
]

READINGS = {
    "whole/rig.json": _built("whole"),
    "whole/motion.json": _built("whole"),
    "beast/rig.json": _built("beast"),
    "beast/motion.json": _built("beast"),
    "face/manifest.json": _built("face", "--manifest face/manifest.json"),
    "cuts.json": ["build --cuts cuts.json"],
    "robot/rig.json": [f"animate walk {ROBOT} --out new.json --map bones.json", _RETARGET],
    "robot/images/head.png": _built("robot"),
    "bones.json": [f"animate idle {ROBOT} --out new.json --map bones.json"],
    "bare/skeleton.json": _played("bare"),
    "bare-beast/skeleton.json": _played("bare-beast"),
    "bare/skeleton.atlas": _played("bare"),
    "bare/skeleton.png": _played("bare"),
    "binary/skeleton.skel": _played("binary/skeleton.skel"),
    "beastly/skeleton.meta.json": _played("beastly"),
    "frames/frames.json": [*_compared("frames"), "render built --out new --like frames"],
    "sheet/walk.json": [f"fit {ROBOT} --frames sheet/walk.json --out new.json"],
    "gif/walk.gif": _compared("gif/walk.gif"),
    "apng/walk.apng": _compared("apng/walk.apng"),
    "webp/walk.webp": _compared("webp/walk.webp"),
    "rung/rung.json": ["bench rung --candidate built"],
    "walk.bvh": _cleaned("walk.bvh"),
    "detected.json": _cleaned("detected.json")[:1],
    "walk.json": [_RETARGET, *_cleaned("walk.json")],
    "strolled/motion.pose-map.json": [f"{_RETARGET} --map strolled/motion.pose-map.json"],
    "layers/layers.json": _assembled("layers"),
    "art.psd": _assembled("art.psd"),
    "joints.json": [f"{_POINTED} joints.json"],
    "joints.yaml": [f"{_POINTED} joints.yaml"],
    "hero/parts.json": ["parts propose hero --triangles 0"],
    "ressort.proj": ["sprite status", "sprite shade ranger.sil --out new.spr"],
    "ranger.sil": ["sprite check ranger.sil", "sprite shade ranger.sil --out new.spr --sheet new.png"],
    "figure.spr": ["sprite show figure.spr --sheet new.png", *_ANIMATED],
    "figure.rig": ["sprite rig figure.spr --sheet new.png", *_ANIMATED],
    "nod.mot": [
        "sprite anim figure.spr --mot nod.mot --out-gif new.gif",
        "sprite export figure.spr --mot nod.mot --out new",
    ],
    "idle.anm": ["sprite verify idle.anm"],
    "taste.pref": [
        "taste report taste.pref",
        "evolve fit taste.pref",
        f"taste winner taste.pref {FIGURE} --out new.mot",
    ],
    "taste.json": [f"evolve walk {FIGURE} --gens 1 --pop 8 --taste taste.json --out new.mot"],
    "room.rml": [
        "stage scene room.rml",
        "stage sim room.rml --inputs keys.txt",
        "stage shot new.png room.rml --at 3",
    ],
    "keys.txt": ["stage sim room.rml --inputs keys.txt"],
    "run.rr": ["stage verify run.rr", "stage shot new.png run.rr --at 3"],
    "notes/feedback.json": ["review built --feedback notes --export new"],
}


def answer(line):
    """The outcome of a command in the working folder, once its findings are seen to be of use."""
    try:
        outcome = command(line)
    finally:
        for path in list(Path().glob("new*")):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    # `sample` prints its frames bare.
    findings = outcome.json.get("findings", [])
    assert outcome.code in (0, 90) or findings, "it failed without a finding"
    assert all(each["message"] and each["fix"] for each in findings)
    return outcome
