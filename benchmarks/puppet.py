"""`World.update` on one thread, against spine-core in Node (`oracle speed`), vertices included.

Each spineboy runs at its own phase, and has a look-at on its head with its own target. Ours is CPU time
for the best of several runs; the two sides alternate for several rounds, and the best of each is kept.
spine-core poses a single warm instance, with no AnimationState and no look-at.

    uv run python benchmarks/puppet.py [INSTANCES]...
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from bonesmith import World

REPOSITORY = Path(__file__).resolve().parents[1]
SKELETON = REPOSITORY.parent / "shared/data/spine/4.3/spineboy/spineboy-pro.json"
ANIMATION = "run"
CROWDS = [100, 1000, 10_000]
POSES_A_RUN = 10_000
RUNS = 7
ROUNDS = 3


def official() -> float:
    command = [REPOSITORY / "tests/oracle/oracle", "speed", SKELETON, "--animation", ANIMATION]
    return float(json.loads(subprocess.check_output(command))["microsecondsPerPose"])


def crowd(count: int) -> World:
    world = World()
    rig = world.load(SKELETON)
    for index in range(count):
        puppet = world.spawn(rig, x=index % 100 * 50, y=index // 100 * 50)
        # Slightly different speeds, and the long step below, spread the phases evenly.
        puppet.play(ANIMATION, loop=True, speed=1 + index * 0.618034 % 1 * 0.1)
        puppet.look_at("head", "enemy")
        puppet.set_look_target("enemy", 2500, index % 17 * 100)
    world.update(600)
    return world


def microseconds_each(world: World) -> float:
    count = len(world.puppets)
    updates = max(POSES_A_RUN // count, 1)
    runs = []
    for _ in range(RUNS):
        start = time.process_time()
        for _ in range(updates):
            world.update(1 / 60)
        runs.append(time.process_time() - start)
    return min(runs) / (updates * count) * 1e6


def main(arguments: list[str]) -> None:
    worlds = [crowd(count) for count in list(map(int, arguments)) or CROWDS]
    rounds = [(official(), *map(microseconds_each, worlds)) for _ in range(ROUNDS)]
    theirs, *ours = map(min, zip(*rounds, strict=True))
    print(f"{'instances':>10}{'microseconds each':>19}{'spine-core':>12}{'ratio':>7}{'ms an update':>14}")
    for world, each in zip(worlds, ours, strict=True):
        count = len(world.puppets)
        print(f"{count:10,}{each:19.2f}{theirs:12.2f}{theirs / each:6.1f}x{each * count / 1000:14.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
