"""The web player's script time beside spine-webgl 4.3: python benchmarks/web_draw.py [--rig raptor]

A frame poses every rig and draws it. Each scene has a tab in one Chromium, and they take turns. "script"
is the median frame by the clock. "main thread" is processor time, which a busy machine does not add to;
it includes what the browser does to hand canvases to the compositor. WebGL is in software, so rigs are
drawn small, and neither figure says what a graphics card would take.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from support.oracle import oracle
from support.web import Site, chromium, served, write_model

DATA = Path(__file__).resolve().parents[2] / "shared/data/spine/4.3"
RIGS = {
    "spineboy": ("spineboy/spineboy-pro.json", "run"),
    "raptor": ("raptor/raptor-pro.json", "walk"),
    "stretchyman": ("stretchyman/stretchyman-pro.json", "sneak"),
}
# What is compared: the number of rigs, our scene and theirs, as web_draw.mjs names them.
CASES = {
    "64 rigs on one canvas": (64, "ourCrowd", "officialCrowd"),
    "64 players; theirs are copied from one context": (64, "ourPlayers", "officialCopied"),
    "16 players; theirs have a context each, the most there can be": (16, "ourPlayers", "officialPlayers"),
}
CELL = 48
WARM_UP, FRAMES = 40, 15


def official_script(skeleton: Path) -> Path:
    """spine-webgl, which the oracle installs on its first run."""
    oracle("step", skeleton)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "spine-oracle"
    return max(cache.glob("*/node_modules/webgl-4.3/dist/iife/spine-webgl.js"), key=os.path.getmtime)


def job_of(skeleton: Path, animation: str) -> dict[str, object]:
    model, _ = load(skeleton)
    box = drawn_bounds(next(Poser(model).play(animation, 10)))
    return {
        "skeleton": skeleton.read_text(encoding="utf-8"),
        "atlas": next(skeleton.parent.glob("*.atlas")).read_text(encoding="utf-8"),
        "animation": animation,
        "box": {"x": box.left, "y": box.bottom},
        "scale": CELL / max(box.right - box.left, box.top - box.bottom),
        "cell": CELL,
    }


def turn(page: Page) -> tuple[float, float]:
    """Milliseconds a frame: of script by the clock, and of the processor for the whole main thread."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    script = statistics.median(page.evaluate(f"time({FRAMES})"))
    metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
    tools.detach()
    return script, metrics["TaskDuration"] * 1000 / FRAMES


def compare(
    site: Site, scenes: list[str], job: dict[str, object], rounds: int, out: Path | None
) -> np.ndarray:
    """[scene, each figure of `turn`], the best of the rounds."""
    body = '<script src="spine-webgl.js"></script><script type="module" src="web_draw.mjs"></script>'
    pages = [site.open(body, viewport={"width": 8 * CELL, "height": 8 * CELL}) for _ in scenes]
    for page, scene in zip(pages, scenes, strict=True):
        page.evaluate("given => prepare(...given)", [scene, job])
        page.evaluate(f"time({WARM_UP})")
    turns = [[turn(page) for page in pages] for _ in range(rounds)]
    for page, scene in zip(pages, scenes, strict=True):
        if out:
            page.screenshot(path=out / f"{scene}-{job['count']}.png")
        page.context.close()
    assert not site.errors, site.errors
    return np.min(turns, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rig", choices=RIGS, default="spineboy")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--out", type=Path, help="a folder for a picture of each scene")
    options = parser.parse_args()
    file, animation = RIGS[options.rig]
    job = job_of(DATA / file, animation)
    with tempfile.TemporaryDirectory() as scratch, served(Path(scratch)) as address, chromium() as browser:
        site = Site(browser, Path(scratch), address)
        write_model(DATA / file, site.folder / "rig")
        shutil.copy(official_script(DATA / file), scratch)
        shutil.copy(Path(__file__).with_suffix(".mjs"), scratch)
        print(f"{options.rig} {animation}: ms a frame, bonesmith and spine-webgl")
        for name, (count, *scenes) in CASES.items():
            ours, theirs = compare(site, scenes, job | {"count": count}, options.rounds, options.out)
            print(f"  {name}")
            for figure, mine, peer in zip(("script", "main thread"), ours, theirs, strict=True):
                print(f"    {figure:12}{mine:6.1f} {peer:6.1f} {mine / peer:5.2f}x", flush=True)


if __name__ == "__main__":
    main()
