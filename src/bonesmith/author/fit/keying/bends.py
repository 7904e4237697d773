"""Keys for the way that IK limbs bend."""

import numpy as np

from bonesmith.author.fit.keying.tracks import written
from bonesmith.author.fit.refine.unknowns import constraint_start
from bonesmith.author.trial import Json
from bonesmith.engine.layout import CONSTRAINT_FIELDS, Step
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats

_MIX, _SOFTNESS, _BEND = map(CONSTRAINT_FIELDS["ik"].index, ("mix", "softness", "bend"))


def with_bends(model: Model, tracks: list[Json], values: Floats, times: Floats) -> list[Json]:
    """An animation's `ik` tracks, bending as [frame, value] `values` do.

    A limb whose softness is keyed can change its bend only on those keys.
    """
    by_name = {each["constraint"]: each for each in tracks}
    for index, each in enumerate(model.constraints):
        start = constraint_start(model, index)
        if each.kind != Step.IK or ((bends := values[:, start + _BEND]) == model.setup[start + _BEND]).all():
            continue
        usual = {"mix": model.setup[start + _MIX], "softness": model.setup[start + _SOFTNESS]}
        switches = [0.0, *times[1 + np.flatnonzero(np.diff(bends))]]
        keys = [{"t": written(time)} | usual for time in switches]
        for key in by_name.setdefault(each.name, {"constraint": each.name, "keys": keys})["keys"]:
            key["bendPositive"] = bool(bends[np.abs(times - key["t"]).argmin()] > 0)
    return list(by_name.values())
