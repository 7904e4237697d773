"""Checking a candidate against reference pictures."""

from collections.abc import Callable, Iterator
from itertools import count

from msgspec.structs import replace

from bonesmith.base.findings import Finding, Refused
from bonesmith.base.names import folded, suggest
from bonesmith.base.progress import Progress
from bonesmith.base.usage import misuse
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.footage import Footage
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import timelines
from bonesmith.judge.check.advice import Adviser
from bonesmith.judge.check.aligning import error
from bonesmith.judge.check.bends import Bender
from bonesmith.judge.check.codes import CHECK_ANIMATION_MISSING, CHECK_FRAMES_SPARSE
from bonesmith.judge.check.comparing import compare, set_report
from bonesmith.judge.check.framing import frame, samples_of
from bonesmith.judge.check.options import Options
from bonesmith.judge.check.pairing import Pairing, takes_for
from bonesmith.judge.check.remedies import Mender
from bonesmith.judge.check.report import Framing, SetReport

_SETUP = "setup"


class Checker:
    """`findings` and `skipped`, the sets for which the candidate has no animation, fill as it runs."""

    def __init__(self, model: Model, export: Export, options: Options) -> None:
        self._model, self._export, self._options = model, export, options
        self._names = [each.name for each in model.animations]
        self._painter = Painter(model, export)
        self.findings: list[Finding] = []
        self.skipped: list[str] = []

    def run(
        self, footage: list[Footage], progress: Progress | None = None
    ) -> list[tuple[Pairing, SetReport]]:
        """Raises `Refused` if the candidate has none of the animations."""
        options = self._options
        poser = Poser(self._model, options.skin if options.skin is not None else self._skin(footage[0]))
        groups: dict[tuple[object, ...], list[list[Pairing]]] = {}
        for each, animation in self._named(footage):
            ways = [Pairing(each, poser, self._painter, take) for take in takes_for(each, poser, animation)]
            # Frames of one shot share a box. Each of our sheets has its own.
            shot = (
                each.viewport or (each.source == "frames" and (ways[0].width, ways[0].height)) or each.place
            )
            groups.setdefault((each.source, shot), []).append(ways)
        if not groups:
            raise Refused(*self.findings)
        total, done = (
            sum(len(ways[0].footage.indices) for group in groups.values() for ways in group),
            count(1),
        )

        def tick() -> None:
            if progress:
                progress(next(done), total)

        checked = [self._check(*pair, tick) for group in groups.values() for pair in self._framed(group)]
        self.findings += _sparse([pairing.footage for pairing, _ in checked])
        return sorted(checked, key=lambda pair: footage.index(pair[0].footage))

    def _skin(self, footage: Footage) -> str | None:
        """The reference's, if the candidate has one of that name."""
        return footage.skin if any(each.name == footage.skin for each in self._model.skins) else None

    def _named(self, footage: list[Footage]) -> Iterator[tuple[Footage, str | None]]:
        """Each set with the candidate's animation for it; None for the setup pose."""
        if (chosen := self._options.animation) is not None:
            yield from self._chosen(footage, chosen)
            return
        alike = {folded(name): name for name in self._names}
        for each in footage:
            name = each.animation
            if name is None or name in self._names:
                yield each, name
            elif folded(name) in alike:
                yield each, alike[folded(name)]
            elif name == _SETUP or not (each.stated or self._names):
                yield each, None
            elif not each.stated and len(footage) == len(self._names) == 1:
                yield each, self._names[0]
            elif each.name not in self.skipped:
                self.skipped.append(each.name)
                fix = suggest(name, self._names, "animation") + " (give one set's folder, and --as NAME)"
                message = f'the candidate has no animation "{name}"'
                self.findings.append(CHECK_ANIMATION_MISSING.fail(message, each.place, found=name, fix=fix))

    def _chosen(self, footage: list[Footage], chosen: str) -> Iterator[tuple[Footage, str | None]]:
        animation = None if chosen == _SETUP and chosen not in self._names else chosen
        if len({each.animation for each in footage}) > 1:
            footage = [each for each in footage if each.animation == animation]
        if not footage:
            message = "--as names one animation, and the frames show several"
            raise misuse(message, "give one animation's folder as --frames")
        yield from ((each, animation) for each in footage)

    def _framed(self, group: list[list[Pairing]]) -> list[tuple[Pairing, Framing]]:
        """Sets that share a framing.

        A lone one may come in several ways of playing it, and the best stands.
        """
        tried = []
        for way in range(len(group[0]) if len(group) == 1 else 1):
            pairings = [ways[way] for ways in group]
            samples = samples_of(pairings)
            framing = frame(samples, self._options.viewport)
            mae = error(samples, framing.viewport, framing.supersample) if len(group[0]) > 1 else 0
            tried.append((mae, [(each, framing) for each in pairings]))
        return min(tried, key=lambda pair: pair[0])[1]

    def _check(
        self, pairing: Pairing, framing: Framing, tick: Callable[[], None]
    ) -> tuple[Pairing, SetReport]:
        frames = compare(pairing, framing, tick)
        report = set_report(pairing, framing, frames, self._options.slots)
        root, name = self._export.source.root, pairing.take.animation
        animations = self._export.sound_document().animations
        keyed = [] if name is None else list(timelines(animations[name], root / "animations" / name))
        # The numbers are the candidate's own. The advice is for what is left once its limbs bend rightly.
        bender = Bender(pairing, framing, keyed)
        report.bends = bender.bends(frames)
        if report.bends:
            if framing.how == "fitted":
                framing = frame(samples_of([bender.pairing]), None)
            frames = compare(bender.pairing, framing, lambda: None)
        mender = Mender(bender.pairing, framing, frames, keyed, self._export)
        report.remedies = mender.remedies()
        reframed = replace(report, framing=framing)
        adviser = Adviser(bender.pairing, reframed, frames, mender.remaining(), self._export, keyed)
        self.findings += adviser.findings()
        return pairing, report


def _sparse(footage: list[Footage]) -> Iterator[Finding]:
    for name in dict.fromkeys(each.name for each in footage):
        sources = [each for each in footage if each.name == name]
        seen, sampled = len({index for each in sources for index in each.indices}), sources[0].sampled
        if seen < sampled:
            message = f'"{name}" has pictures of {seen} of its {sampled} frames; the others were not compared'
            fix = "render the reference in full, if you can"
            yield CHECK_FRAMES_SPARSE.note(message, sources[0].place, found=seen, required=sampled, fix=fix)
