"""From loose images and frames to a rig, and its pose in every frame.

The images are first laid on each frame as free layers (`survey`), and followed through time (`following`).
How they move gives the slots, the joints and the tree (`slots`, `joints`, `rigging`). That rig is refined
on the pixels (`polishing`), and worked out once more from the better poses.
"""

from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
from msgspec import Struct

from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.fit.zero.art import Art, read_art
from bonesmith.author.fit.zero.codes import FIT_IMAGES_ABSENT
from bonesmith.author.fit.zero.effects.rigging import with_effects
from bonesmith.author.fit.zero.following import ordered, stacking, steady, trails_of
from bonesmith.author.fit.zero.joints import tree_of
from bonesmith.author.fit.zero.lifting import Reel, lifted, reel_of
from bonesmith.author.fit.zero.parts import Timeline
from bonesmith.author.fit.zero.polishing import Polisher
from bonesmith.author.fit.zero.rigging import Rigging
from bonesmith.author.fit.zero.sizing import common_scale
from bonesmith.author.fit.zero.slots import merged, slots_of
from bonesmith.author.fit.zero.survey import PASSES, Survey
from bonesmith.author.fit.zero.untangling import untangled
from bonesmith.author.trial import Json
from bonesmith.base.files import shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.progress import Progress

# The loss that a change of draw order must save: over all the frames, and in one frame alone.
_FOR_ALL, _FOR_ONE = 0.01, 8.0


class Drafted(Struct, frozen=True):
    """`rig` is a rig spec whose `images` is the absolute folder, and `subject` is that spec compiled.

    `tracked` has one for each shot. `unseen` names the files that no frame shows.
    """

    rig: Json
    subject: Subject
    tracked: list[Tracked]
    unseen: list[str]


def draft_rig(images: Path, shots: list[Shot], scratch: Path, advance: Progress | None = None) -> Drafted:
    """Raises `Refused` if there are no images, or the frames show none of them."""
    arts, blank = read_art(images)
    reels, done = [reel_of(shot) for shot in shots], count(1)
    total = (PASSES + 2) * sum(len(shot.pictures) for shot in shots)

    def tick() -> None:
        if advance:
            advance(next(done), total)

    survey = Survey(arts, [reel.frames for reel in reels], _scales(arts, reels, images))
    survey.run(tick)
    if not survey.cast.arts:
        raise _absent(images)
    rig, subject, tracked = _rigged(survey, reels, images, scratch, tick)
    rig, subject, tracked = with_effects(rig, subject, tracked, arts, shots, scratch)
    used = {look["image"] for slot in rig["skins"]["default"].values() for look in slot.values()}
    return Drafted(rig, subject, tracked, sorted({*blank, *(art.file for art in arts)} - used))


def _rigged(
    survey: Survey, reels: list[Reel], images: Path, scratch: Path, tick: Callable[[], None]
) -> tuple[Json, Subject, list[Tracked]]:
    trails = trails_of(survey)
    if not trails:
        raise _absent(images)
    steady(survey, trails)
    singles, viewports = lifted(survey, reels, trails)
    timeline = Timeline(np.array(survey.shot), np.array([viewports[shot].scale for shot in survey.shot]))
    groups = slots_of(singles, timeline)
    holders = [singles[group[0]] for group in groups if len(group) == 1]
    parts = [merged([singles[each] for each in group], holders, timeline) for group in groups]

    evidence = stacking(
        survey, [dict(item for each in group for item in trails[each].items()) for group in groups]
    )
    largest_first = sorted(range(len(parts)), key=lambda index: -parts[index].usual.area)
    order = ordered(evidence.sum(axis=0), largest_first, _FOR_ALL)
    orders = [ordered(each, order, _FOR_ONE) for each in evidence]

    folder, shots = images.resolve(), [reel.shot for reel in reels]
    name = shown((folder.parent if folder.name.lower() == "images" else folder).name) or "rig"
    size = max(view.width for view in viewports), max(view.height for view in viewports)
    parts = untangled(parts, tree_of(parts, timeline), timeline)
    for last in (False, True):
        rigging = Rigging(parts, tree_of(parts, timeline), timeline, share=last)
        spec = rigging.spec(name, shown(folder), order, size)
        polisher = Polisher(rigging, spec, shots, viewports, scratch)
        fits = polisher.polished(orders, tick, fade=last)
        parts = polisher.parts(fits)
    tracked = []
    for index, view in enumerate(viewports):
        own = [fits[frame] for frame in np.flatnonzero(timeline.shots == index)]
        tracked.append(
            Tracked([fit.stance for fit in own], np.array([fit.survey.visibility for fit in own]), view)
        )
    return spec, polisher.subject, tracked


def _scales(arts: list[Art], reels: list[Reel], images: Path) -> list[float]:
    """Each reel's pixels a texel. Shots with viewports share one world, so one search serves them all."""

    def search(reel: Reel) -> float:
        fullest = sorted(reel.frames, key=lambda frame: -frame.area)
        scale = common_scale(arts, fullest[:: len(fullest) // 2 + 1])
        if scale is None:
            raise _absent(images)
        return scale

    zooms = {
        index: reel.shot.viewport.scale / reel.shrink
        for index, reel in enumerate(reels)
        if reel.shot.viewport
    }
    clearest = max(zooms, key=zooms.__getitem__, default=None)
    unit = 1.0 if clearest is None else search(reels[clearest]) / zooms[clearest]
    return [unit * zooms[index] if index in zooms else search(reel) for index, reel in enumerate(reels)]


def _absent(images: Path) -> Refused:
    fix = "give the images that these frames were drawn from, on a background of one colour"
    return Refused(
        FIT_IMAGES_ABSENT.fail("the frames show none of these images", Place(shown(images)), fix=fix)
    )
