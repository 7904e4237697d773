"""Importing an export, building it again, and holding the result to the original."""

import json
import shutil
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
from PIL import Image

from bonesmith.cli.main import run
from support.oracle import oracle

BACKGROUND = 0xE8


def bonesmith(*arguments):
    """What a command that must succeed prints with --json."""
    with redirect_stdout(StringIO()) as printed:
        code = run([*map(str, arguments), "--json"])
    outcome = json.loads(printed.getvalue())
    assert code == 0, [each for each in outcome["findings"] if each["severity"] == "fail"]
    return outcome


def rebuild(specs, *flags, out="build"):
    """Builds the specs in a folder, and returns the skeleton file."""
    paths = ("--rig", specs / "rig.json", "--motion", specs / "motion.json", "--out", specs / out)
    bonesmith("build", *paths, *flags)
    return specs / out / ("skeleton.skel" if "--binary" in flags else "skeleton.json")


def playable(skeleton, scratch):
    """The export itself; or, if it has loose images and no atlas, a copy that the oracle can load."""
    if any(skeleton.parent.glob("*.atlas")):
        return skeleton
    scratch.mkdir(parents=True)
    blocks = []
    for index, path in enumerate(sorted(skeleton.parent.rglob("*.png"))):
        shutil.copy(path, scratch / f"{index}.png")
        name = path.relative_to(skeleton.parent / "images").with_suffix("").as_posix()
        with Image.open(path) as image:
            size = f"{image.width}, {image.height}"
        blocks.append(f"{index}.png\nsize: {size}\nfilter: Linear, Linear\n{name}\nbounds: 0, 0, {size}\n")
    (scratch / "loose.atlas").write_text("\n".join(blocks), encoding="utf-8")
    return shutil.copy(skeleton, scratch / "loose.json")


def official_frames(skeleton, out, *, fps, skin=None, size=384):
    """The official renderer's frames of every animation, by file."""
    oracle(
        "render", skeleton, "--out", out, "--fps", fps, "--size", size, *(["--skin", skin] if skin else [])
    )
    frames = {}
    for path in sorted(out.glob("*/f*.png")):
        with Image.open(path) as image:
            frames[path.relative_to(out).as_posix()] = np.asarray(image.convert("RGB"), np.int16)
    return frames


def picture_differences(first, second):
    """For each frame, the mean difference over the pixels that either drew, in levels of 255."""
    assert first.keys() == second.keys()
    means = {}
    for name, frame in first.items():
        drawn = ((frame != BACKGROUND) | (second[name] != BACKGROUND)).any(axis=2)
        if drawn.any():
            means[name] = float(np.abs(frame - second[name])[drawn].mean())
    return means
