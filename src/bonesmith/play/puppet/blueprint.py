"""All that the puppets of one rig share, whichever format it came from."""

from collections.abc import Callable

from msgspec import Struct

from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.live.settings import Look, Stepping
from bonesmith.engine.model import Model


class Blueprint(Struct, frozen=True, kw_only=True):
    model: Model
    # Loads the art on its first call, so that a world that never draws reads no image.
    painter: Callable[[], Painter]
    # A top-down rig: y is down, rotation 0 faces up, and scale cascades without shear.
    top_down: bool = False
    # Whether each animation loops unless `play` says; one that is not here does not.
    loops: dict[str, bool] = {}
    # Crossfade seconds: for a pair of animations, else the default.
    mixes: dict[tuple[str, str], float] = {}
    default_mix: float = 0.0
    # The bones that each named track owns, in the order that the tracks are mixed.
    tracks: dict[str, list[int]] = {}
    looks: list[Look] = []
    stepping: Stepping | None = None
