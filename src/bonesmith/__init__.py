"""Make, check and play 2D character rigs without an editor.

The names here are the public API; every module below is internal. Each is imported on first use.
"""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would slow every command's start.
if TYPE_CHECKING:
    from bonesmith.base.findings import Finding, Misuse, Refused
    from bonesmith.jobs.animate import animate
    from bonesmith.jobs.build import build
    from bonesmith.jobs.check import check
    from bonesmith.jobs.clean_pose import clean_pose
    from bonesmith.jobs.demo import demo
    from bonesmith.jobs.diff import diff
    from bonesmith.jobs.explain import explain
    from bonesmith.jobs.fit import fit
    from bonesmith.jobs.importing import import_export
    from bonesmith.jobs.inspect import inspect
    from bonesmith.jobs.lint import lint
    from bonesmith.jobs.measure import measure
    from bonesmith.jobs.parts import build_parts, check_parts
    from bonesmith.jobs.render import render
    from bonesmith.jobs.report import Report
    from bonesmith.jobs.retarget import retarget
    from bonesmith.jobs.validate import validate
    from bonesmith.jobs.web import web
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
    "Report",
    "Rig",
    "Snapshot",
    "Triangles",
    "World",
    "animate",
    "build",
    "build_animation",
    "build_parts",
    "build_rig",
    "check",
    "check_parts",
    "clean_pose",
    "demo",
    "diff",
    "explain",
    "fit",
    "import_export",
    "inspect",
    "lint",
    "load_animation",
    "load_rig",
    "load_textures",
    "measure",
    "render",
    "retarget",
    "sample_animation",
    "validate",
    "web",
]

_HOMES = {
    "base.findings": "Finding Misuse Refused",
    "jobs.animate": "animate",
    "jobs.build": "build",
    "jobs.check": "check",
    "jobs.clean_pose": "clean_pose",
    "jobs.demo": "demo",
    "jobs.diff": "diff",
    "jobs.explain": "explain",
    "jobs.fit": "fit",
    "jobs.importing": "import_export",
    "jobs.inspect": "inspect",
    "jobs.lint": "lint",
    "jobs.measure": "measure",
    "jobs.parts": "build_parts check_parts",
    "jobs.render": "render",
    "jobs.report": "Report",
    "jobs.retarget": "retarget",
    "jobs.validate": "validate",
    "jobs.web": "web",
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
