"""The demo stage's bot, on other seeds and with its keys interfered with."""

import random
from typing import NamedTuple

from msgspec.structs import replace

from bonesmith.play.stage.plugins import load_bot
from bonesmith.stage import DOWN, FPS, JUMP, LEFT, RIGHT, World, load_scene
from support.needs import REPOSITORY

DEMO = REPOSITORY / "examples/stage"
MOST_FRAMES = 600 * FPS
SLIP_EVERY, SLIP_FRAMES = 4 * FPS, 20
SLIPS = (0, LEFT, RIGHT, LEFT | JUMP, RIGHT | JUMP, DOWN | JUMP)


class Trial(NamedTuple):
    status: str
    frames: int
    lives: int
    enemy_shots: tuple[int, ...]  # The frame of each.


def trial(seed, *, slips=False):
    """With `slips`, a wrong key replaces the bot's for SLIP_FRAMES, about once in SLIP_EVERY."""
    world, bot = World(replace(load_scene(DEMO / "mill.rml"), seed=seed)), load_bot(DEMO / "bot.py")
    chance, wrong, shots = random.Random(seed), [], []
    while world.status == "playing" and world.frame < MOST_FRAMES:
        keys = bot(world.view())
        if slips and chance.randrange(SLIP_EVERY) == 0:
            wrong = [chance.choice(SLIPS)] * SLIP_FRAMES
        events = world.step(wrong.pop() if wrong else keys)
        shots += [each.frame for each in events if each.name == "shoot" and each.entity != world.player.id]
    return Trial(world.status, world.frame, world.lives, tuple(shots))
