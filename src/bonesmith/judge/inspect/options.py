"""What `inspect` can be asked for. Light enough for `--help` to import."""

from collections.abc import Iterator

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.base.usage import FASTEST_FPS, SLOWEST_FPS, out_of_range

LAYERS = ("bones", "slots", "meshes", "weights", "constraints", "trails", "onion")
MOTION_LAYERS = ("trails", "onion")
DEFAULT_SIZE = 1000


class Options(Struct, frozen=True, kw_only=True):
    """The flags of `bonesmith inspect`. `bones` and `slots` hold names, lists with commas, or patterns."""

    animation: str | None = None
    time: float | None = None
    skin: str | None = None
    show: tuple[str, ...] = ()
    bones: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    fps: float | None = None
    size: int = DEFAULT_SIZE

    def check(self) -> None:
        """Raises `Misuse` with every value that is wrong whatever the rig."""
        if faults := list(self._faults()):
            raise Misuse(*faults)

    def _faults(self) -> Iterator[Finding]:
        for layer in self.show:
            if layer not in LAYERS:
                fix = suggest(layer, LAYERS, "layer")
                yield USAGE.fail(f'--show has no layer "{layer}"', Place(), found=layer, fix=fix)
        yield from out_of_range(
            ("--time", self.time, 0, limits.DURATION.most),
            ("--fps", self.fps, SLOWEST_FPS, FASTEST_FPS),
            ("--size", self.size, 400, 3000),
        )
