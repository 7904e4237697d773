"""The stage as a library: a deterministic platform game, with record, replay and verify."""

from typing import TYPE_CHECKING

from bonesmith.formats.stage.keys import ACTION, DOWN, FIRE, JUMP, LEFT, RIGHT, UP
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.checks.check import SceneCheck, check_scene
from bonesmith.play.stage.recorder import Recorder
from bonesmith.play.stage.replay import Replay, Verdict
from bonesmith.play.stage.scenes import load_scene, parse_scene
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import FPS, ONE, Entity, Event
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.sim.world import Snapshot, World

if TYPE_CHECKING:
    from bonesmith.play.stage.view.renderer import Renderer

__all__ = [
    "ACTION",
    "DOWN",
    "FIRE",
    "FPS",
    "JUMP",
    "LEFT",
    "ONE",
    "RIGHT",
    "UP",
    "Entity",
    "Event",
    "Game",
    "Recorder",
    "Renderer",
    "Replay",
    "Scene",
    "SceneCheck",
    "Snapshot",
    "Verdict",
    "View",
    "World",
    "check_scene",
    "load_scene",
    "parse_scene",
]


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The renderer brings NumPy and Pillow, which a bot or a replay has no use for."""
        if name != "Renderer":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from bonesmith.play.stage.view.renderer import Renderer

        return Renderer
