"""Posing with vertices, on one thread, against spine-core in Node (`oracle speed`).

Both sides pose 5,000 evenly spaced frames of one animation, warm, and report the median of five
runs. The two alternate for several rounds, and the best of each is kept. The crowd row poses 1,000
instances at unrelated times instead, which is harder on the cache.

    uv run python benchmarks/pose.py [SKELETON ANIMATION]...
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bonesmith.engine.load import load
from bonesmith.engine.pose.crowd import Crowd
from bonesmith.engine.pose.poser import Poser

REPOSITORY = Path(__file__).resolve().parents[1]
RIGS = REPOSITORY.parent / "shared/data/spine/4.3"
CASES = [
    (RIGS / "spineboy/spineboy-pro.json", "run"),
    (RIGS / "spineboy/spineboy-pro.json", "walk"),
    (RIGS / "raptor/raptor-pro.json", "walk"),
]
FRAMES = 5000
INSTANCES = 1000
ROUNDS = 3


def microseconds_each(work: Callable[[], object], count: int) -> float:
    work()
    runs = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        runs.append(time.perf_counter() - start)
    return statistics.median(runs) / count * 1e6


def official(skeleton: Path, animation: str) -> float:
    command = [REPOSITORY / "tests/oracle/oracle", "speed", skeleton, "--animation", animation]
    return float(json.loads(subprocess.check_output(command))["microsecondsPerPose"])


def frames(poser: Poser, animation: str) -> float:
    fps = FRAMES / poser.duration(animation)
    return microseconds_each(lambda: sum(p.count for p in poser.play(animation, fps, count=FRAMES)), FRAMES)


def instances(poser: Poser, animation: str) -> float:
    crowd = Crowd(poser, INSTANCES)
    for instance in range(INSTANCES):
        crowd.cue(instance, 0, animation, instance * 0.618034 % 1 * poser.duration(animation))
    return microseconds_each(lambda: crowd.update(1 / 60), INSTANCES)


def main(arguments: list[str]) -> None:
    cases = list(zip(map(Path, arguments[::2]), arguments[1::2], strict=True)) or CASES
    print(f"{'microseconds a pose':28}{'spine-core':>11}{'frames':>8}{'ratio':>7}{'crowd':>8}{'ratio':>7}")
    for skeleton, animation in cases:
        poser = Poser(load(skeleton)[0])
        rounds = [
            (official(skeleton, animation), frames(poser, animation), instances(poser, animation))
            for _ in range(ROUNDS)
        ]
        theirs, ours, crowd = map(min, zip(*rounds, strict=True))
        name = f"{skeleton.stem} {animation}"
        print(f"{name:28}{theirs:11.2f}{ours:8.2f}{theirs / ours:6.1f}x{crowd:8.2f}{theirs / crowd:6.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
