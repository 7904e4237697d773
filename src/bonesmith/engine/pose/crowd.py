"""Posing many instances of one model at once, each with several animations mixed on it."""

from array import array

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.engine.pose.kernels._batch import Bench
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses

_NO_CUE = (-1.0, 0.0, -1.0, 1.0, 0.0)
_AT_ORIGIN = (0.0, 0.0, 1.0, 1.0)


class Crowd:
    """Row i of `poses` is instance i. The methods write these arrays, and so may a caller, in bulk:

    cues        [instance, layer, 5]  animation index or -1, time, time on the frame before, alpha, additive
    placements  [instance, 4]         x, y, x scale, y scale of the skeleton in the world
    states      [instance, n]         the clock and springs; with `poses.world`, all that an update remembers
    """

    def __init__(self, poser: Poser, size: int, layers: int = 1) -> None:
        self.poser = poser
        self.layers = layers
        self.poses = Poses(poser.model, size)
        self.poses.count = size
        self.cues = array("d", _NO_CUE) * (size * layers)
        self.placements = array("d", _AT_ORIGIN) * size
        self.states = poser.resting_state(size)

    def cue(
        self,
        instance: int,
        layer: int,
        animation: str | None,
        time: float,
        alpha: float = 1,
        additive: bool = False,
    ) -> None:
        """Sets what a layer shows at the next update. Each layer mixes over those below it by `alpha`."""
        start = (range(self.poses.count)[instance] * self.layers + range(self.layers)[layer]) * len(_NO_CUE)
        index = self.poser.animation_index(animation)
        since = self.cues[start + 1] if self.cues[start] == index else -1
        self.cues[start : start + len(_NO_CUE)] = array("d", (index, time, since, alpha, additive))

    def place(self, instance: int, x: float, y: float, scale_x: float = 1, scale_y: float = 1) -> None:
        """Puts a skeleton's origin in the world. Physics feels the move."""
        start = range(self.poses.count)[instance] * len(_AT_ORIGIN)
        self.placements[start : start + len(_AT_ORIGIN)] = array("d", (x, y, scale_x, scale_y))

    def update(self, seconds: float, instances: range | None = None) -> Poses:
        """Poses the instances, `seconds` after their last update. Threads may each take their own range."""
        limits.DURATION.check(abs(seconds), Place(), "update more often")
        rows = range(self.poses.count) if instances is None else instances
        bench = Bench(self.poser.tables, self.poser.plan, self.poses)
        bench.mix(self.states, self.cues, self.layers, self.placements, seconds, rows.start, rows.stop)
        return self.poses
