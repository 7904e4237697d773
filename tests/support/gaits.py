"""How large a walk is."""

import numpy as np

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser


def walk_measures(build):
    """For the leg that does least: stride and lift in leg lengths, and the knee's bend in degrees."""
    model, _ = load(build)
    poses, names = next(Poser(model).play("walk", 60, rows=1000)), [each.name for each in model.bones]
    found = []
    for side in "rl":
        hip, knee, ankle = (
            np.array(
                [complex(*poses.bone(row, names.index(f"{bone}_{side}"))[4:]) for row in range(poses.count)]
            )
            for bone in ("thigh", "shin", "foot")
        )
        length = abs(knee - hip)[0] + abs(ankle - knee)[0]
        found.append(
            (
                np.ptp(ankle.real) / length,
                np.ptp(ankle.imag) / length,
                np.ptp(np.angle((ankle - knee) / (knee - hip), deg=True)),
            )
        )
    return np.min(found, axis=0).tolist()
