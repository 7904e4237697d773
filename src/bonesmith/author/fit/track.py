"""A stance for every picture of a shot.

The pictures are cut into runs of a fixed length, and each starts from the ones before it in its run. Then
those that are still in doubt are mended with hints from both sides. A thread takes a whole run or a whole
picture, and reads only what an earlier stage finished, so the number of threads changes nothing.
"""

import hashlib
import math
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bonesmith.author.fit.mismatch import is_blank
from bonesmith.author.fit.posing import choices, copied, setup_stance
from bonesmith.author.fit.refine.descent import SHARP, SOFT, Frame, Level, refine
from bonesmith.author.fit.refine.reach import with_ik, without_ik
from bonesmith.author.fit.search.limbs import figure_in, part_of
from bonesmith.author.fit.search.parts import Window
from bonesmith.author.fit.search.repair import Moves, Solver
from bonesmith.author.fit.search.rig import Anatomy
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.base.cores import usable_cores
from bonesmith.base.pixels import Pixels
from bonesmith.base.progress import Progress
from bonesmith.engine.layout import BLOCK, BoneField, SlotField
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Floats

_FINE = Level(0.4, 1, 0.08)
_RUN = 4
_WORKING_AREA = 16_000
"""About how many of the figure's pixels are used, until the last few steps use up to four times as many."""
_MARGIN = 0.25
"""The background kept around the figure, as a share of its longer side."""
_FADING = 0.9
"""A slot with less than this share of its setup opacity is on its way in or out."""


def track(
    subject: Subject,
    shot: Shot,
    advance: Progress | None = None,
    *,
    threads: int | None = None,
) -> Tracked:
    """`shot.viewport` must be set. `advance(done, total)` is told of progress, by one thread at a time."""
    if shot.viewport is None:
        raise ValueError("the shot has no viewport")
    digests = [hashlib.sha256(picture.tobytes()).digest() for picture in shot.pictures]
    drawn = [index for index, picture in enumerate(shot.pictures) if not is_blank(picture, shot.background)]
    distinct = {digests[index]: shot.pictures[index] for index in drawn}
    tracker = _Tracker(without_ik(subject), shot, shot.viewport, list(distinct.values()), advance)
    threads = threads or usable_cores()
    pool = ThreadPoolExecutor(threads)
    try:
        found = dict(zip(distinct, tracker.run(pool.map if threads > 1 else map), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)
    stances, visibility = [], np.zeros((len(digests), len(subject.model.slots)))
    for index, digest in enumerate(digests):
        if digest in found:
            stance, visibility[index] = found[digest]
            stances.append(copied(stance))
        elif drawn:
            nearest = drawn[np.abs(np.subtract(drawn, index)).argmin()]
            stances.append(_vanished(subject, found[digests[nearest]][0]))
        else:
            stances.append(_vanished(subject, setup_stance(subject)))
    return with_ik(subject, shot, Tracked(stances, visibility, shot.viewport))


def _vanished(subject: Subject, stance: Stance) -> Stance:
    """For a blank picture, which says nothing of the bones: what was fading is gone, the rest is off."""
    result = copied(stance)
    for slot, arts in enumerate(choices(subject)):
        alpha = BLOCK * (len(subject.model.bones) + slot) + SlotField.ALPHA
        if stance.values[alpha] < _FADING * subject.model.setup[alpha]:
            result.values[alpha] = 0
        elif stance.attachments[slot] in arts:
            result.attachments[slot] = -1
    return result


class _Tracker:
    """The work on a shot's distinct `pictures`."""

    def __init__(
        self,
        subject: Subject,
        shot: Shot,
        viewport: Viewport,
        pictures: list[Pixels],
        advance: Progress | None,
    ) -> None:
        self._anatomy, self._shot, self._viewport, self._pictures = Anatomy(subject), shot, viewport, pictures
        self._advance, self._done, self._lock = advance, 0, threading.Lock()
        self._found: dict[int, tuple[Stance, Moves]] = {}

    def run(self, mapper: Callable[..., Iterable[Any]]) -> list[tuple[Stance, Floats]]:
        """A stance and a visibility for each picture. `mapper` is a `map`."""
        indices, length = range(len(self._pictures)), _RUN if self._shot.fps else 1
        list(mapper(self._follow, [indices[first : first + length] for first in indices[::length]]))
        return list(mapper(self._finish, indices))

    def _follow(self, run: range) -> None:
        earlier: list[Stance] = []
        for index in run:
            solver, _ = self._solver(index, self._anatomy.setup)
            onward = [self._between(earlier[-2], earlier[-1], 2)] if len(earlier) > 1 else []
            solver.solve(earlier[-1:] + onward)
            earlier.append(solver.fit.stance)
            self._found[index] = solver.fit.stance, solver.tried
            self._report()

    def _finish(self, index: int) -> tuple[Stance, Floats]:
        stance, tried = self._found[index]
        solver, step = self._solver(index, stance)
        solver.resume(tried)
        if solver.faults.blame and self._shot.fps:
            hints = [self._found[each][0] for each in (index - 1, index + 1) if each in self._found]
            solver.mend([*hints, self._between(hints[0], hints[1], 0.5)] if hints[1:] else hints)
        solver.repaint()
        picture, view = self._cropped(index, math.ceil(step / 2))
        frame = Frame(self._anatomy.subject, picture, self._shot.background, view)
        # A sharp picture has small pits at hard edges, and the way through softer ones leads out of them.
        ways = [SHARP], [SOFT, _FINE, SHARP, SHARP] if step == 1 else [_FINE, SHARP]
        fits = (refine(frame, solver.fit.stance, levels=levels, steps=5) for levels in ways)
        fit = min(fits, key=lambda each: each.energy)
        self._report()
        return fit.stance, fit.survey.visibility

    def _solver(self, index: int, start: Stance) -> tuple[Solver, int]:
        area = figure_in(self._pictures[index], self._shot.background)[1]
        step = max(1, round(math.sqrt(area / _WORKING_AREA)))
        picture, view = self._cropped(index, step)
        return Solver(self._anatomy, picture, self._shot.background, view, start), step

    def _cropped(self, index: int, step: int) -> tuple[Pixels, Viewport]:
        """Every `step`th pixel around the figure: just what a renderer would have drawn at that size."""
        picture = self._pictures[index]
        box = figure_in(picture, self._shot.background)[0]
        box = box.grown(_MARGIN * max(box.right - box.left, box.bottom - box.top))
        left, top, right, bottom = box.within(Window(0, 0, picture.shape[1], picture.shape[0]))
        kept, shift = picture[top:bottom:step, left:right:step], (1 - step) / 2
        view = part_of(self._viewport, left + shift, top + shift, kept.shape[1], kept.shape[0], step)
        return np.ascontiguousarray(kept), view

    def _between(self, first: Stance, second: Stance, share: float) -> Stance:
        """`second`, with its bones `share` of the way from `first` to it, turning the short way round."""
        result, count = copied(second), len(self._anatomy.parents)
        start, end = (each.values.reshape(-1, BLOCK)[:count, : BoneField.SCALE_X] for each in (first, result))
        way = end - start
        way[:, BoneField.ROTATION] = shortest(way[:, BoneField.ROTATION])
        end += (share - 1) * way
        return result

    def _report(self) -> None:
        with self._lock:
            self._done += 1
            if self._advance:
                self._advance(self._done, 2 * len(self._pictures))
