"""Compiling a drafted rig, and refining its pose on the pixels of every frame."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np

from bonesmith.author.fit.posing import copied, setup_stance
from bonesmith.author.fit.refine import SHARP, SOFT, Fit, Frame, assess, refine
from bonesmith.author.fit.refine_trials import faded
from bonesmith.author.fit.repair import Solver
from bonesmith.author.fit.search_rig import Anatomy
from bonesmith.author.fit.shot import Shot, Stance, Subject
from bonesmith.author.fit.zero.lifting import trust_of
from bonesmith.author.fit.zero.parts import Part
from bonesmith.author.fit.zero.rigging import Rigging
from bonesmith.author.trial import Json, trial_of
from bonesmith.base.cores import usable_cores
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.formats.viewport import Viewport

# A part that was not found stays on show, as a hidden one would, unless that adds this much loss.
_HARM = 8.0
_FIELDS = BoneField.SHEAR_Y + 1


class Polisher:
    """`spec` is `rigging`'s, with its images. Frames are numbered through all the shots."""

    def __init__(
        self, rigging: Rigging, spec: Json, shots: list[Shot], viewports: list[Viewport], scratch: Path
    ) -> None:
        path = scratch / "drafted-rig.json"
        path.write_bytes(msgspec.json.encode(spec))
        with trial_of(path) as trial:
            compiled = trial.rig({"rest": {"duration": 0}})
        self.subject = Subject(compiled.model, compiled.export, None)
        self._rigging = rigging
        self._scenes = [
            (picture, shot.background, view)
            for shot, view in zip(shots, viewports, strict=True)
            for picture in shot.pictures
        ]
        model, filled = self.subject.model, self.subject.poser.plan.filled
        slots, bones = ([each.name for each in named] for named in (model.slots, model.bones))
        self._slots = [slots.index(name) for name in rigging.names]
        self._bones = {part: bones.index(rigging.names[part]) for part in rigging.values}
        self._attachments = [
            [filled[model.placeholders.index((slot, name))] for name in rigging.look_names(part)]
            for part, slot in enumerate(self._slots)
        ]

    def polished(self, orders: list[list[int]], tick: Callable[[], None], *, mend: bool) -> list[Fit]:
        """`orders` has each frame's parts, back to front. With `mend`, what stays wrong is searched for."""
        starts = [self._stance(index, order) for index, order in enumerate(orders)]
        anatomy, shots = Anatomy(self.subject), self._rigging.timeline.shots

        def polish(index: int) -> Fit:
            frame = Frame(self.subject, *self._scenes[index])
            stance = self._completed(frame, starts[index], index)
            fit = refine(frame, stance, prior=self._expected(stance), levels=[SOFT, SHARP], steps=6)
            if not mend:
                return faded(frame, fit, self._expected(stance))
            solver = Solver(anatomy, *self._scenes[index], fit.stance)
            if solver.faults.blame:
                near = [
                    each
                    for each in (index - 1, index + 1)
                    if 0 <= each < len(shots) and shots[each] == shots[index]
                ]
                solver.mend([starts[each] for each in near])
            return solver.fit

        fits = []
        with ThreadPoolExecutor(usable_cores()) as pool:
            for fit in pool.map(polish, range(len(starts))):
                fits.append(fit)
                tick()
        return fits

    def parts(self, fits: list[Fit]) -> list[Part]:
        """The rigging's parts, where these fits have them."""
        blocks = np.array([fit.stance.values.reshape(-1, BLOCK) for fit in fits])
        worlds = self._rigging.worlds({part: blocks[:, bone, :_FIELDS] for part, bone in self._bones.items()})
        found = []
        for index, (part, slot) in enumerate(zip(self._rigging.parts, self._slots, strict=True)):
            looks = {attachment: look for look, attachment in enumerate(self._attachments[index])}
            shows = np.array([looks.get(fit.stance.attachments[slot], -1) for fit in fits])
            trust = np.array([trust_of(fit.survey.shown[slot] * (1 - fit.survey.bad[slot])) for fit in fits])
            found.append(Part(part.looks, shows, worlds[index], trust) if (shows >= 0).any() else part)
        return found

    def _stance(self, index: int, order: list[int]) -> Stance:
        stance = setup_stance(self.subject)
        for part, bone in self._bones.items():
            stance.values.reshape(-1, BLOCK)[bone, :_FIELDS] = self._rigging.values[part][index]
        for part, slot, attachments in zip(self._rigging.parts, self._slots, self._attachments, strict=True):
            stance.attachments[slot] = attachments[part.shows[index]] if part.seen[index] else -1
        stance.order[:] = [self._slots[part] for part in order]
        return stance

    def _expected(self, stance: Stance) -> Stance:
        """The setup pose, turned as in `stance`: joints that hold, and nothing stretched."""
        prior = setup_stance(self.subject)
        rotations = slice(BoneField.ROTATION, BLOCK * len(self.subject.model.bones), BLOCK)
        prior.values[rotations] = stance.values[rotations]
        return prior

    def _completed(self, frame: Frame, stance: Stance, index: int) -> Stance:
        """With each part that was not found put back, if the picture allows it."""
        for number, (part, slot) in enumerate(zip(self._rigging.parts, self._slots, strict=True)):
            if part.seen[index]:
                continue
            seen = np.flatnonzero(part.seen)
            trial = copied(stance)
            trial.attachments[slot] = self._attachments[number][
                part.shows[seen[np.abs(seen - index).argmin()]]
            ]
            bones = [self._bones[number]] if number in self._bones else []
            fit = refine(frame, trial, bones=bones, prior=trial, steps=4) if bones else assess(frame, trial)
            if fit.survey.loss < assess(frame, stance).survey.loss + _HARM:
                stance = fit.stance
        return stance
