"""Codes for running and replaying a stage."""

from bonesmith.base.findings import Code

REPLAY_DIVERGED = Code(
    "REPLAY_DIVERGED",
    "Playing the recorded keys gave another world than the recorded one: the keys, the scene or a rule "
    "has changed, or a rule reads something outside the world. The exit code is 90.",
)
REPLAY_SCENE = Code(
    "REPLAY_SCENE",
    "The scene is not the one that was recorded. That is refused unless `--scene` asks for it. If the "
    "scene's file is gone, the copy in the recording is played, with a note.",
)
REPLAY_GAME = Code(
    "REPLAY_GAME",
    "The run was recorded with a game's own rules. A recording never causes code to be loaded, so the "
    "game must be given with `--game`.",
)
GAME_FAILED = Code(
    "GAME_FAILED",
    "The Python file given to `--game` or `--bot` raised, or lacks the name that it must define.",
)
