"""`fit` with a given rig: how close it comes to motion that it never sees, and how long it takes.

    python benchmarks/fit.py [GROUP ...] [--keep DIR]

The command gets an imported rig without its motion, and the official renderer's frames. Its result is
built, and scored against the original's vertices. The peer for time is drawing the same frames once.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fitting import Case, case, original_keys, score_build

RIGID = [
    *(("spineboy-ess", name) for name in ("walk", "run", "jump", "hit", "shoot")),
    ("speedy", "run"),
    ("alien", "run"),
    ("goblins-ess", "walk"),
]
GROUPS = {
    "rigid": RIGID,
    "meshed": [("spineboy-pro", "walk"), ("raptor", "walk")],
    "jpeg": RIGID,
    "30fps": RIGID,
    "hard": [("alien", "death")],
}
JPEG_QUALITY = 75


def bonesmith(*arguments: object) -> tuple[dict, float]:
    """A command's JSON, and its seconds."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "bonesmith", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, check=False)
    return json.loads(done.stdout), time.perf_counter() - start


def as_jpeg(frames: Path, out: Path) -> Path:
    shutil.copytree(frames, out)
    for path in sorted(out.glob("*/f*.png")):
        Image.open(path).convert("RGB").save(path.with_suffix(".jpg"), quality=JPEG_QUALITY)
        path.unlink()
    return out


def measure(group: str, clip: Case, work: Path) -> str:
    frames = as_jpeg(clip.frames, work / "frames") if group == "jpeg" else clip.frames
    motion, skin = work / "motion.json", ["--skin", clip.skin] if clip.skin else []
    outcome, seconds = bonesmith("fit", "--rig", clip.rig, "--frames", frames, "--out", motion, *skin)
    if not outcome["ok"]:
        return f"refused: {outcome['findings'][-1]['message']}"
    (fit,) = outcome["result"]["animations"]
    bonesmith("build", "--rig", clip.rig, "--motion", motion, "--out", work / "build")
    _, drawing = bonesmith(
        "render", work / "build", "--like", clip.frames / "frames.json", "--out", work / "drawn", *skin
    )
    score = score_build(clip, work / "build", between=3 if group == "30fps" else 1)
    return (
        f"median {score.median:.2f}  worst {score.worst:5.2f} ({score.worst_at})  wrong {len(score.wrong)}  "
        f"keys {fit['keys']}/{original_keys(clip)}  {seconds / len(fit['frames']):.2f} s a frame, "
        f"{seconds / drawing:.0f}x render"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help=", ".join(GROUPS))
    parser.add_argument("--keep", type=Path, help="a folder in which rigs and frames stay between runs")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for group in given.groups:
            for rig, animation in GROUPS[group]:
                clip = case(rig, animation, given.keep or Path(scratch), 30 if group == "30fps" else 12)
                line = measure(group, clip, Path(tempfile.mkdtemp(dir=scratch)))
                print(f"{group:7}{rig + ' ' + animation:20}{line}", flush=True)


if __name__ == "__main__":
    main()
