"""How far a rebuilt rig plays from the export that it came from."""

import numpy as np

from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser, frame_count
from bonesmith.engine.pose.poses import WORLD, Poses

# A rate that few keys fall on, since a changed curve differs least at its keys.
_FPS = 59
_MOST_FRAMES = 600


def drift(original: Model, rebuilt: Model) -> dict[str | None, float]:
    """The largest distance along x or y between a bone or vertex of each, by animation; None is setup.

    Every skin is posed at setup. Each animation plays in the default skin and in one other, in turn,
    so that the cost does not grow with skins times animations.
    """
    bare = Poser(original), Poser(rebuilt)
    dressed = [(bare[0].wearing(skin.name), bare[1].wearing(skin.name)) for skin in original.skins]
    others = [pair for pair in dressed if pair[0].skin != "default"]
    worst: dict[str | None, float] = {None: max(_gap(*pair, None) for pair in [bare, *others])}
    for index, animation in enumerate(original.animations):
        pairs = [bare, others[index % len(others)]] if others else [bare]
        worst[animation.name] = max(_gap(*pair, animation.name) for pair in pairs)
    return worst


def _gap(original: Poser, rebuilt: Poser, animation: str | None) -> float:
    duration = original.duration(animation)
    fps = min(_FPS, _MOST_FRAMES / duration) if duration else _FPS
    count = frame_count(duration, fps)
    plays = (poser.play(animation, fps, count=count) for poser in (original, rebuilt))
    return max(_batch_gap(*batches) for batches in zip(*plays, strict=True))


def _batch_gap(first: Poses, second: Poses) -> float:
    points = [
        np.concatenate([np.asarray(poses.world).reshape(-1, WORLD)[:, 4:].ravel(), poses.vertices])
        for poses in (first, second)
    ]
    with np.errstate(invalid="ignore"):
        return float(np.nanmax(np.abs(points[0] - points[1]), initial=0))
