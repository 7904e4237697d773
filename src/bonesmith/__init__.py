"""Make, check and play 2D character rigs without an editor.

The names here are the public API; every module below is internal. Each is imported on first use.
"""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would slow every command's start.
if TYPE_CHECKING:
    from bonesmith.base.findings import Finding, Misuse, Refused
    from bonesmith.play.puppet.canvas import Canvas
    from bonesmith.play.puppet.events import ChannelConflict, Event
    from bonesmith.play.puppet.puppet import Puppet
    from bonesmith.play.puppet.pygame_canvas import PygameCanvas
    from bonesmith.play.puppet.rig import (
        Rig,
        build_animation,
        build_rig,
        load_animation,
        load_rig,
        load_textures,
    )
    from bonesmith.play.puppet.topdown import Animation, sample_animation
    from bonesmith.play.puppet.triangles import Triangles
    from bonesmith.play.puppet.world import Snapshot, World

__version__ = "0.1.0"

__all__ = [
    "Animation",
    "Canvas",
    "ChannelConflict",
    "Event",
    "Finding",
    "Misuse",
    "Puppet",
    "PygameCanvas",
    "Refused",
    "Rig",
    "Snapshot",
    "Triangles",
    "World",
    "build_animation",
    "build_rig",
    "load_animation",
    "load_rig",
    "load_textures",
    "sample_animation",
]

_HOMES = {
    "base.findings": "Finding Misuse Refused",
    "play.puppet.canvas": "Canvas",
    "play.puppet.events": "ChannelConflict Event",
    "play.puppet.puppet": "Puppet",
    "play.puppet.pygame_canvas": "PygameCanvas",
    "play.puppet.rig": "Rig build_animation build_rig load_animation load_rig load_textures",
    "play.puppet.topdown": "Animation sample_animation",
    "play.puppet.triangles": "Triangles",
    "play.puppet.world": "Snapshot World",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
