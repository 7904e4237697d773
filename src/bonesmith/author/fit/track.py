"""A stance for every picture of a shot."""

from collections.abc import Callable

import numpy as np

from bonesmith.author.fit.repair import Solver
from bonesmith.author.fit.search_rig import Anatomy
from bonesmith.author.fit.shot import Shot, Subject, Tracked


def track(subject: Subject, shot: Shot, advance: Callable[[int, int], None] | None = None) -> Tracked:
    """`shot.viewport` must be set. `advance(done, total)` reports progress."""
    assert shot.viewport
    anatomy, fits = Anatomy(subject), []
    for picture in shot.pictures:
        solver = Solver(anatomy, picture, shot.background, shot.viewport)
        solver.solve([each.stance for each in fits[-1:]] if shot.fps else [])
        fits.append(solver.fit)
        if advance:
            advance(len(fits), len(shot.pictures))
    return Tracked(
        [each.stance for each in fits], np.array([each.survey.visibility for each in fits]), shot.viewport
    )
