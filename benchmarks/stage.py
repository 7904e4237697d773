"""The stage's simulation against real time, with a checksum every frame.

The stage is 120x40 tiles with three floors. The player runs, jumps, climbs and fires at random among
walkers, chasers, gunners, flyers, hostages and pickups. Everyone has health to spare, so the crowd does not
thin out. The figures are CPU time, the best of several runs; the sizes take turns.

    uv run python benchmarks/stage.py [RECORDING.rr]

With a recording, it measures that run on its own scene as well, and then the same keys among ten times the
entities, with a player who cannot die so that they all stay busy.
"""

import random
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from bonesmith.stage import FIRE, FPS, JUMP, LEFT, RIGHT, UP, Recorder, Replay, Scene, World, parse_scene

WIDTH, HEIGHT, FLOORS = 120, 40, (13, 26, 39)
CROWDS = (40, 400)
FRAMES, RUNS = 1800, 7
CAST = (
    "kind=enemy hp=9999",
    "kind=gunner hp=9999",
    "kind=pickup",
    "kind=enemy hp=9999 beh=patrol,chase",
    "kind=flyer hp=9999",
    "kind=enemy hp=9999",
    "kind=hostage",
    "kind=pickup",
)


def stage(crowd: int) -> Scene:
    rows = [["#", *"." * (WIDTH - 2), "#"] for _ in range(HEIGHT)]
    for floor in FLOORS:
        rows[floor] = ["#"] * WIDTH
        rows[floor - 1][45] = rows[floor - 1][90] = "^"
        for column in range(10, WIDTH - 10, 20):
            rows[floor - 2][column : column + 4] = "===="
    for column in (30, 70):
        for row in range(FLOORS[0], FLOORS[-1]):
            rows[row][column] = "T" if row in FLOORS else "H"
    lines = ["set rescues=9999", "entity kind=player at=60,38 hp=9999"]
    for index in range(crowd - 1):
        column = 2 + index * 37 % (WIDTH - 4)
        lines.append(f"entity {CAST[index % len(CAST)]} at={column},{FLOORS[index % 3] - 1}")
    return parse_scene("\n".join([*lines, "tiles", *map("".join, rows), "end"]))


def tenfold(scene: Scene) -> Scene:
    player, *others = sorted(scene.entities, key=lambda row: row.kind != "player")
    player = replace(player, numbers={**player.numbers, "hp": Fraction(9999)})
    return replace(scene, entities=(player, *(others * 20)[: 10 * len(scene.entities) - 1]))


def wandering() -> list[int]:
    chance = random.Random(1)
    moves = (LEFT, RIGHT, RIGHT | FIRE, LEFT | FIRE, RIGHT | JUMP, LEFT | JUMP | FIRE, UP)
    return [keys for _ in range(FRAMES // 30) for keys in [chance.choice(moves)] * 30]


def cost(scene: Scene, script: list[int], extra: str = "") -> float:
    """Microseconds a frame."""
    world = World(scene)
    with tempfile.TemporaryDirectory() as folder, Recorder(world, Path(folder, "run.rr")) as recorder:
        started = time.process_time()
        for keys in script:
            if extra == "recording":
                recorder.step(keys)
                continue
            world.step(keys)
            world.checksum()
            if extra == "view":
                world.view()
        return (time.process_time() - started) / len(script) * 1e6


def population(scene: Scene, script: list[int]) -> float:
    """The mean number of entities, which falls as the player clears the stage."""
    world, total = World(scene), 0
    for keys in script:
        world.step(keys)
        total += len(world.entities)
    return total / len(script)


def main() -> None:
    script = wandering()
    cases = {f"{crowd} entities": (stage(crowd), script, "") for crowd in CROWDS}
    cases |= {
        f"{CROWDS[0]}, with a {each}": (stage(CROWDS[0]), script, each) for each in ("view", "recording")
    }
    for path in sys.argv[1:]:
        replay = Replay(path)
        keys = [frame.keys for frame in replay.recording.frames[1:]]
        cases |= {path: (replay.scene, keys, ""), f"{path}, tenfold": (tenfold(replay.scene), keys, "")}
    rounds = [{name: cost(*case) for name, case in cases.items()} for _ in range(RUNS)]
    best = {name: min(each[name] for each in rounds) for name in cases}
    for name, microseconds in best.items():
        print(f"{name:32} {microseconds:7.1f} us a frame {1e6 / FPS / microseconds:7.0f}x real time")
    few, many = (best[f"{crowd} entities"] for crowd in CROWDS)
    print(f"ten times the entities cost {many / few:.1f} times as much")
    for path in sys.argv[1:]:
        names = path, f"{path}, tenfold"
        few, many = (population(*cases[name][:2]) for name in names)
        ratio = best[names[1]] / best[names[0]]
        print(f"{path}: a mean of {many:.0f} entities cost {ratio:.1f} times as much as a mean of {few:.0f}")


if __name__ == "__main__":
    main()
