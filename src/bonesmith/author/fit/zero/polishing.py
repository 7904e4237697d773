"""Compiling a drafted rig, and refining its pose on the pixels of every frame."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
import numpy as np

from bonesmith.author.fit.posing import copied, setup_stance
from bonesmith.author.fit.refine.descent import SHARP, SOFT, Fit, Frame, assess, refine
from bonesmith.author.fit.refine.trials import faded
from bonesmith.author.fit.shot import Shot, Stance, Subject
from bonesmith.author.fit.zero.art import moved
from bonesmith.author.fit.zero.joints import Link
from bonesmith.author.fit.zero.lifting import trust_of
from bonesmith.author.fit.zero.parts import Part, mean_angle
from bonesmith.author.fit.zero.rigging import Rigging, composed, decomposed
from bonesmith.author.fit.zero.threads import in_threads
from bonesmith.author.trial import Json, trial_of
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.angles import shortest_radians

# A part that was not found stays on show, as a hidden one would, unless that adds this much loss.
_HARM = 8.0
# One found in less than this share of the frames is taken to come and go.
_FLEETING = 0.25
# A part with less trust than this shows too little to vouch for an angle so far from its usual one,
# unless that saves this much loss.
_FAINT, _ODD, _DOUBT = 0.4, math.radians(30), 2.0
_PLACE = [BoneField.X, BoneField.Y]
_SHAPE = [BoneField.SCALE_X, BoneField.SCALE_Y, BoneField.SHEAR_Y]
# A bone that often strays further than this in those fields is meant to.
_RESHAPED = (0.025, 0.025, 1.5)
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
        rest = np.reshape(model.setup, (-1, BLOCK))
        moving = np.zeros(rest.shape, np.bool_)
        for link in rigging.links:
            bone = self._bones[link.part]
            gaps = np.abs(rigging.values[link.part] - rest[bone, :_FIELDS])
            moving[bone, BoneField.ROTATION] = True
            moving[bone, _PLACE] = link.parent < 0 or not link.joint.snug
            moving[bone, _SHAPE] = np.quantile(gaps[:, _SHAPE], 0.8, axis=0) > _RESHAPED
        self._moving = moving.ravel()

    def polished(self, orders: list[list[int]], tick: Callable[[], None], *, fade: bool) -> list[Fit]:
        """`orders` has each frame's parts, back to front. With `fade`, slots may fade too."""
        starts = [self._stance(index, order) for index, order in enumerate(orders)]

        def polish(index: int) -> Fit:
            frame = Frame(self.subject, *self._scenes[index])
            stance = self._completed(frame, self._plainly_ordered(frame, starts[index]), index)
            stance = self._calmed(frame, stance, index)
            fit = refine(frame, stance, prior=self._expected(stance), levels=[SOFT, SHARP], steps=6)
            return faded(frame, fit, self._expected(stance)) if fade else fit

        return in_threads(polish, range(len(starts)), tick)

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
        for number, bone in self._bones.items():
            stance.values.reshape(-1, BLOCK)[bone, :_FIELDS] = self._rigging.values[number][index]
        for part, slot, attachments in zip(self._rigging.parts, self._slots, self._attachments, strict=True):
            stance.attachments[slot] = attachments[part.shows[index]] if part.seen[index] else -1
        stance.order[:] = [self._slots[part] for part in order]
        return stance

    def _expected(self, stance: Stance) -> Stance:
        """As `stance` in whatever the animator moves, and as the setup pose in the rest."""
        prior = setup_stance(self.subject)
        prior.values[self._moving] = stance.values[self._moving]
        return prior

    def _plainly_ordered(self, frame: Frame, stance: Stance) -> Stance:
        """In the setup's draw order, unless its own is clearly better."""
        plain = Stance(stance.values, stance.attachments, np.sort(stance.order))
        if np.array_equal(plain.order, stance.order):
            return stance
        return (
            plain
            if assess(frame, plain).survey.loss < assess(frame, stance).survey.loss + 3 * _HARM
            else stance
        )

    def _completed(self, frame: Frame, stance: Stance, index: int) -> Stance:
        """With each part that is missing, or out of joint, put on its joint if the picture allows it."""
        rigging, loss = self._rigging, assess(frame, stance).survey.loss
        links = {link.part: link for link in rigging.links}
        for number in dict.fromkeys([*links, *range(len(rigging.parts))]):
            part, link = rigging.parts[number], links.get(number)
            if part.seen[index] and not (link and self._is_dislocated(link, stance, frame.viewport.scale)):
                continue
            if not part.seen[index] and part.seen.mean() < _FLEETING:
                continue
            seen, trial, shots = np.flatnonzero(part.seen), copied(stance), rigging.timeline.shots
            nearest = seen[np.lexsort((np.abs(seen - index), shots[seen] != shots[index]))[0]]
            trial.attachments[self._slots[number]] = self._attachments[number][part.shows[nearest]]
            fit = assess(frame, trial)
            if link:
                trial = min(
                    self._reseated(link, trial, index), key=lambda each: assess(frame, each).survey.loss
                )
                bones = [
                    self._bones[each.part] for each in rigging.links if number in (each.part, each.parent)
                ]
                fit = refine(frame, trial, bones=bones, prior=self._expected(trial), steps=4)
                loss = min(
                    loss,
                    refine(
                        frame, stance, bones=bones, prior=self._expected(stance), levels=[SHARP], steps=2
                    ).survey.loss,
                )
            if fit.survey.loss < loss + _HARM:
                stance, loss = fit.stance, fit.survey.loss
        return stance

    def _calmed(self, frame: Frame, stance: Stance, index: int) -> Stance:
        """With each faint part that is far from its usual angle turned back, unless the picture objects."""
        for link in self._rigging.links:
            part, angles = (
                self._rigging.parts[link.part],
                self._rigging.values[link.part][:, BoneField.ROTATION],
            )
            if link.parent < 0 or not link.joint.snug or not part.seen[index] or part.trust[index] > _FAINT:
                continue
            usual = mean_angle(np.radians(angles), part.trust * part.seen)
            if abs(shortest_radians(np.radians(angles) - usual)[index]) < _ODD:
                continue
            bones = [self._bones[link.part]]
            trial = next(self._reseated(link, stance, index, math.degrees(usual)))
            calm, odd = (
                refine(frame, each, bones=bones, prior=self._expected(each), levels=[SHARP], steps=2)
                for each in (trial, stance)
            )
            if calm.survey.loss < odd.survey.loss + _DOUBT:
                stance = calm.stance
        return stance

    def _is_dislocated(self, link: Link, stance: Stance, scale: float) -> bool:
        gaps = (stance.values - self.subject.model.setup).reshape(-1, BLOCK)[self._bones[link.part]]
        apart = math.hypot(gaps[BoneField.X], gaps[BoneField.Y]) * scale
        return link.parent >= 0 and link.joint.snug and apart > 1 + 3 * link.joint.core * link.joint.hinged

    def _reseated(self, link: Link, stance: Stance, index: int, *first: float) -> Iterator[Stance]:
        """The bone on its joint, at the angles in `first` and a few likely ones. Seen children stay put."""
        rigging, bone = self._rigging, self._bones[link.part]
        blocks, rest = (
            np.reshape(each, (-1, BLOCK))[:, :_FIELDS] for each in (stance.values, self.subject.model.setup)
        )
        old, home = composed(blocks[[bone]])[0], rest[bone].copy()
        if link.parent < 0 or not link.joint.snug:
            home[_PLACE] = blocks[bone, _PLACE]
        children = [
            self._bones[each.part]
            for each in rigging.links
            if each.parent == link.part and rigging.parts[each.part].seen[index]
        ]
        angles = list(rigging.values[link.part][max(index - 1, 0) : index + 2, BoneField.ROTATION])
        for child in children:
            wanted = moved(old, blocks[child, _PLACE]) - home[_PLACE]
            angles.append(math.degrees(math.atan2(*wanted[::-1]) - math.atan2(*rest[child, _PLACE][::-1])))
        for angle in [*first, *angles, home[BoneField.ROTATION]]:
            trial = copied(stance)
            values = trial.values.reshape(-1, BLOCK)[:, :_FIELDS]
            values[bone], values[bone, BoneField.ROTATION] = home, angle
            values[children] = decomposed(
                np.linalg.inv(composed(values[[bone]])) @ old @ composed(blocks[children])
            )
            yield trial
