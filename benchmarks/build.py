"""A whole `bonesmith build` beside `python -c "import numpy"`: python benchmarks/build.py [EXPORT]

The commands run in turn, each from cached bytecode as in a real install. A one-box rig may take twice as
long as the import. EXPORT, such as Spine's spineboy-pro.json, is imported and may take 4 times as long;
ten copies of it in one rig may take 12 times as long as one.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from PIL import Image

RIG = {
    "spec": "rigc-rig/1",
    "name": "hello",
    "images": "images",
    "skeleton": {"width": 400, "height": 300},
    "bones": [{"name": "root"}, {"name": "box", "parent": "root", "x": 0, "y": 120}],
    "slots": [{"name": "box", "bone": "box", "attachment": "box"}],
    "skins": {"default": {"box": {"box": {"image": "box.png"}}}},
}
KEYS = [
    {"t": 0, "v": [0, 0], "ease": "smooth"},
    {"t": 0.5, "v": [0, 40], "ease": "smooth"},
    {"t": 1, "v": [0, 0]},
]
BOB = {"duration": 1, "loop": True, "tracks": [{"bone": "box", "property": "translate", "keys": KEYS}]}
MOTION = {
    "spec": "rigc-motion/1",
    "archetype": "hello",
    "easings": {"smooth": [0.25, 0, 0.75, 1]},
    "animations": {"bob": BOB},
}
PEER = "import numpy"
COPIES = 10
# The keys of an imported spec that hold a name, or a list of them, which each copy needs its own of.
NAME_KEYS = {"parent", "bone", "bones", "slot", "slots", "target", "source", "end", "constraint"}


def build(name: str) -> list[str]:
    specs = ["--rig", f"{name}/rig.json", "--motion", f"{name}/motion.json"]
    return ["-m", "bonesmith", "build", *specs, "--out", f"{name}/build"]


def save(folder: Path, rig: Any, motion: Any) -> None:
    (folder / "rig.json").write_text(json.dumps(rig))
    (folder / "motion.json").write_text(json.dumps(motion))


def renamed(value: Any, suffix: str, is_name: bool = False) -> Any:
    if isinstance(value, dict):
        return {key: renamed(item, suffix, key in NAME_KEYS) for key, item in value.items()}
    if isinstance(value, list):
        return [renamed(item, suffix, is_name) for item in value]
    return value + suffix if is_name and isinstance(value, str) else value


def multiply(source: Path, folder: Path) -> None:
    """Writes specs with COPIES of every bone, slot, constraint, image and animation of those in `source`."""
    rig, motion = (json.loads((source / name).read_text()) for name in ("rig.json", "motion.json"))
    lists = ("bones", "slots", "constraints")
    big = (
        rig | {key: [] for key in lists} | {"skins": {"default": {}}, "trim": {}, "invariants": {"waive": []}}
    )
    big["bones"].append({"name": "all"})
    animations = {}
    for suffix in (f"-{index}" for index in range(COPIES)):
        shutil.copytree(source / "images", folder / "images" / suffix)
        for key in lists:
            big[key] += [renamed(each, suffix) | {"name": each["name"] + suffix} for each in rig[key]]
        big["bones"][-len(rig["bones"])]["parent"] = "all"
        for slot, held in renamed(rig["skins"]["default"], suffix).items():
            big["skins"]["default"][slot + suffix] = held
            for drawn in (each for each in held.values() if "image" in each):
                drawn["image"] = f"{suffix}/{drawn['image']}"
                drawn["path"] = drawn["image"].removesuffix(".png")
        big["trim"] |= {f"{suffix}/{name}": box for name, box in (rig.get("trim") or {}).items()}
        big["invariants"]["waive"] += renamed(rig.get("invariants", {}).get("waive", []), suffix)
        animations |= {name + suffix: renamed(each, suffix) for name, each in motion["animations"].items()}
    save(folder, big, motion | {"animations": animations})


def timed(arguments: list[str], folder: Path) -> tuple[float, float]:
    """Wall and CPU milliseconds of one process."""
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    cpu, wall = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, check=True, capture_output=True)
    wall = time.perf_counter() - wall
    return 1000 * wall, 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("export", type=Path, nargs="?")
    options = parser.parse_args()
    commands = {PEER: ["-c", PEER], "box": build("box")}
    peers = {"box": PEER}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "box/images").mkdir(parents=True)
        Image.new("RGBA", (64, 64), "orange").save(folder / "box/images/box.png")
        save(folder / "box", RIG, MOTION)
        if options.export:
            timed(["-m", "bonesmith", "import", str(options.export.resolve()), "--out", "imported"], folder)
            multiply(folder / "imported", folder / "tenfold")
            commands |= {"imported": build("imported"), "tenfold": build("tenfold")}
            peers |= {"imported": PEER, "tenfold": "imported"}
        # The first round fills the bytecode cache, and is not counted.
        rounds = [
            {key: timed(each, folder) for key, each in commands.items()} for _ in range(options.runs + 1)
        ]
    print(f"{'ms':<24}{'build':>8}{'peer':>8}{'ratio':>8}")
    for rig, peer in peers.items():
        for label, clock, pick in (
            ("best wall", 0, min),
            ("median wall", 0, statistics.median),
            ("best CPU", 1, min),
        ):
            ours, theirs = (pick(each[key][clock] for each in rounds[1:]) for key in (rig, peer))
            print(f"{rig:<10}{label:<14}{ours:8.1f}{theirs:8.1f}{ours / theirs:8.2f}  to {peer}")


if __name__ == "__main__":
    main()
