"""Opening a scene in the words of a game."""

import os
from pathlib import Path

from bonesmith.base.findings import Finding
from bonesmith.base.statements import Source
from bonesmith.formats.stage.rml import read_scene
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.sim.game import Game

PRACTICE = """\
scene name=practice gravity=1800 tile=32 seed=1
layer name=sky kind=4 depth=0 color=16,20,44
layer name=town kind=1 depth=0.3 color=34,40,72 y=150 h=240
entity kind=player at=2,10
entity kind=enemy at=14,10 range=64
entity kind=pickup at=10,8
entity kind=hostage at=20,4
entity kind=goal at=3,4
tiles
#........................#
#........................#
#........................#
#.....------------.......#
#........................#
######............####T###
#.....................H..#
#.....................H..#
#.....................H..#
#........===..........H..#
#......^..............H..#
##########################
end
"""


def open_scene(path: Path | None, game: Game | None = None) -> tuple[Scene, list[Finding]]:
    """A scene and its warnings; with no path, a small practice room. Raises `Refused`."""
    source = Source(PRACTICE, "<practice>") if path is None else Source.read(path)
    return read_scene(source, (game or Game()).vocabulary())


def load_scene(path: os.PathLike[str] | str, game: Game | None = None) -> Scene:
    """Reads a `.rml` file. Raises `Refused`, with every problem in it."""
    return open_scene(Path(path), game)[0]


def parse_scene(text: str, game: Game | None = None) -> Scene:
    """As `load_scene`, from text."""
    return read_scene(Source(text, "<scene>"), (game or Game()).vocabulary())[0]


def scene_path(scene: Scene) -> str | None:
    """The file that a scene came from, if any, as it was given."""
    return None if scene.file.startswith("<") and scene.file.endswith(">") else scene.file
