"""A whole `bonesmith build` of a one-box rig beside `python -c "import numpy"`: python benchmarks/build.py

The two run in turn, each from cached bytecode as in a real install. The target is at most 2.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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
BUILD = ["-m", "bonesmith", "build", "--rig", "rig.json", "--motion", "motion.json", "--out", "build"]
COMMANDS = {"build": BUILD, "import numpy": ["-c", "import numpy"]}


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
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "images").mkdir()
        Image.new("RGBA", (64, 64), "orange").save(folder / "images/box.png")
        (folder / "rig.json").write_text(json.dumps(RIG))
        (folder / "motion.json").write_text(json.dumps(MOTION))
        # The first round fills the bytecode cache, and is not counted.
        rounds = [[timed(command, folder) for command in COMMANDS.values()] for _ in range(runs + 1)][1:]
    print(f"{'ms':<12}{'build':>8}{'numpy':>8}{'ratio':>8}")
    for label, clock, pick in (
        ("best wall", 0, min),
        ("median wall", 0, statistics.median),
        ("best CPU", 1, min),
    ):
        ours, peer = (pick(each[side][clock] for each in rounds) for side in (0, 1))
        print(f"{label:<12}{ours:8.1f}{peer:8.1f}{ours / peer:8.2f}")


if __name__ == "__main__":
    main()
