"""Peak memory of whole `render` and `sample` processes, as the number of frames grows.

    python benchmarks/memory.py [BUILD --animation A] [--frames 100] [--times 10] [--size 256]

Without BUILD it plays a ring of shaded tiles, which never shows the same frame twice. The exit code
is 1 if any grows by more than a fifth. Needs Linux or macOS.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FORMATS = ("png", "gif", "apng", "webp", "mp4", "sheet")
# Equal runs differ by up to a tenth, with how many frames the threads happen to hold at once.
FLAT = 1.2
TILES = 12
# In a child, because a process starts with its parent's peak: this one must stay small.
DRAW_PAGE = """
import sys
from PIL import Image
ramp = Image.linear_gradient("L")
Image.merge("RGB", (ramp, ramp.rotate(90), Image.radial_gradient("L"))).save(sys.argv[1])
"""


def write_ring(folder: Path) -> Path:
    subprocess.run([sys.executable, "-c", DRAW_PAGE, folder / "page.png"], check=True)
    (folder / "skeleton.atlas").write_text("page.png\nsize:256,256\ntile\nbounds:0,0,256,256\n")
    names = [f"spoke{index}" for index in range(TILES)]
    spokes = [{"name": name, "parent": "root", "rotation": 360 * i / TILES} for i, name in enumerate(names)]
    skins = {name: {"tile": {"x": 100, "width": 40, "height": 20 + i}} for i, name in enumerate(names)}
    skeleton = {
        "skeleton": {"spine": "4.3.13"},
        "bones": [{"name": "root"}, *spokes],
        "slots": [{"name": name, "bone": name, "attachment": "tile"} for name in names],
        "skins": [{"name": "default", "attachments": skins}],
        "animations": {"spin": {"bones": {"root": {"rotate": [{"value": 0}, {"time": 120, "value": 360}]}}}},
    }
    (folder / "skeleton.json").write_text(json.dumps(skeleton))
    return folder


def peak_megabytes(*arguments: object) -> float:
    """Of the largest process: for MP4 that may be ffmpeg."""
    command = [sys.executable, "-m", "bonesmith", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))


def duration(build: Path, animation: str) -> float:
    command = [sys.executable, "-m", "bonesmith", "render", build, "--animation", animation, "--json"]
    with tempfile.TemporaryDirectory() as out:
        said = subprocess.check_output([*command, "--format", "apng", "--size", "8", "--out", out])
    return json.loads(said)["result"]["outputs"][0]["seconds"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("build", nargs="?", type=Path)
    parser.add_argument("--animation", default="spin", help="long enough for the frames at under 50 fps")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--size", type=int, default=256)
    options = parser.parse_args()
    counts = options.frames, options.frames * options.times
    grew = []
    with tempfile.TemporaryDirectory() as scratch:
        build = options.build or write_ring(Path(scratch))
        seconds = duration(build, options.animation)
        print(f"{'peak MB, frames:':16}{counts[0]:8}{counts[1]:8}   ratio")
        for kind in ("sample", *FORMATS):
            if kind == "mp4" and not shutil.which("ffmpeg"):
                print(f"{kind:16}SKIP: no ffmpeg")
                continue
            peaks = []
            for count in counts:
                out = Path(scratch, f"{kind}{count}")
                render = ["render", "--format", kind, "--size", options.size, "--out", out]
                verb = ["sample"] if kind == "sample" else render
                peaks.append(
                    peak_megabytes(*verb, build, "--animation", options.animation, "--fps", count / seconds)
                )
            ratio = peaks[1] / peaks[0]
            print(f"{kind:16}{peaks[0]:8.1f}{peaks[1]:8.1f}{ratio:8.2f}", flush=True)
            if ratio > FLAT:
                grew.append(kind)
    print(f"grew: {', '.join(grew)}" if grew else "flat")
    return bool(grew)


if __name__ == "__main__":
    sys.exit(main())
