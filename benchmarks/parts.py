"""`parts` and `animate` on real art: python benchmarks/parts.py [--joints | --speed] [NAME...]

By default, every shared character is rigged with no config and given every preset.
--joints compares found joints with animators', also on layers cut from rigs that are not among them.
--speed times spring-dress from layers to GIF in a process of its own, beside importing its libraries.
"""

import argparse
import resource
import sys
import tempfile
from pathlib import Path

import numpy as np

from bonesmith.author.animate.options import PRESETS
from bonesmith.author.parts.anatomy import Given, study
from bonesmith.author.parts.assemble import assemble
from bonesmith.author.parts.config import read_config
from bonesmith.base.findings import Place
from bonesmith.formats.keypoints import Point, read_keypoints
from bonesmith.learn.demo import ASSETS
from build import timed

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.gaits import walk_measures
from support.layering import joint_errors, layers_of, write_listed
from support.needs import SHARED
from support.roundtrip import bonesmith, rebuild

DATA = SHARED / "data"
PEER = "import numpy, scipy.ndimage, scipy.sparse.csgraph, shapely, PIL.Image"


def presets(source: Path, out: Path) -> None:
    keypoints = ["--keypoints", source / "char_cfg.yaml"] if source.parent.name == "flat" else []
    made = bonesmith("parts", "build", source, "--out", out, *keypoints)["result"]
    line = f"{source.name}: setup within {made['recomposite'] + made['bars'][0]['found']:.2f} of 255"
    if len(made["slack"]) == 2:
        specs = "--rig", out / "rig.json", "--out", out / "motion.json"
        notes = [
            each["code"] for preset in PRESETS for each in bonesmith("animate", preset, *specs)["findings"]
        ]
        warnings = bonesmith("lint", rebuild(out))["findings"]
        stride, lift, knee = walk_measures(out / "build")
        line += (
            f"; stride {stride:.2f} L, lift {lift:.2f} L, knee {knee:.0f} degrees; "
            f"{len(warnings)} warnings {notes}"
        )
    print(line)


def compare(name: str, source: Path, truth: dict[str, Point], *, is_swapped: bool = False) -> None:
    body = study(assemble(source, read_config(source))[0].parts, Given(), None, Place())[0]
    sides = str.maketrans("lr", "rl" if is_swapped else "lr")
    found = {joint[0].translate(sides) + joint[1:]: (at.real, at.imag) for joint, at in body.joints().items()}
    errors = joint_errors(found, truth, body.sketch.size)
    worst = max(errors, key=errors.__getitem__)
    print(f"{name}: mean {np.mean([*errors.values()]):.1%}, worst {errors[worst]:.1%} ({worst})")


def joints(folder: Path) -> None:
    for name, file in (
        ("spring-dress", "keypoints.json"),
        ("spineboy", "keypoints.json"),
        ("gbot", "layers.json"),
    ):
        truth = read_keypoints(DATA / "layers" / name / file)
        compare(name, DATA / "layers" / name, truth.joints, is_swapped=not truth.has_true_sides)
    bonesmith(
        "build", "--rig", ASSETS / "rig.json", "--motion", ASSETS / "motion.json", "--out", folder / "wren"
    )
    goblins = DATA / "spine/4.3/goblins/goblins-pro.json"
    for name, build, skin in (
        ("wren", folder / "wren", None),
        ("goblin", goblins, "goblin"),
        ("goblin girl", goblins, "goblingirl"),
    ):
        layers, truth = layers_of(build, skin)
        compare(name, write_listed(layers, folder / f"{name} layers"), truth)
        unnamed = [(f"Layer {at}", image) for at, (_, image) in enumerate(layers)]
        compare(f"{name}, unnamed", write_listed(unnamed, folder / f"{name} unnamed"), truth)


def speed(folder: Path) -> None:
    command = ["-m", "bonesmith", "parts", "build", str(DATA / "layers/spring-dress"), "--out"]
    rounds = [(timed([*command, f"run{at}"], folder)[0], timed(["-c", PEER], folder)[0]) for at in range(3)]
    wall, peer = np.min(rounds, axis=0)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{wall / 1000:.1f} s, {wall / peer:.1f} times the import; {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--joints", action="store_true")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if options.joints or options.speed:
            (joints if options.joints else speed)(Path(name))
            return
        for source in sorted([*DATA.glob("layers/*"), *DATA.glob("flat/char*")]):
            if source.name in options.names or not options.names:
                presets(source, Path(name, source.name))


if __name__ == "__main__":
    main()
