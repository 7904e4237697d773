"""Deciding what to draw: which animations, at which moments, under which names."""

import math
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE, USAGE
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.names import listed, suggest
from bonesmith.base.output import safe_names
from bonesmith.base.usage import FASTEST_FPS, SLOWEST_FPS
from bonesmith.engine.pose.poser import Poser, index_of
from bonesmith.engine.take import (
    INSTANT,
    SAME_POSE,
    Take,
    ends_meet,
    fitted_take,
    plain_take,
    settled,
    without_physics,
)
from bonesmith.formats.frames import FRAMES_FILE, Frames, FrameSet
from bonesmith.formats.meta import Meta
from bonesmith.pipeline.render.codes import RENDER_LOOP_POPS, RENDER_RESAMPLED
from bonesmith.pipeline.render.options import DEFAULT_FPS, FORMATS, Options

SETUP = "setup"


class Job(Struct, frozen=True):
    """One output. `name` is safe as a file name; `seconds` and `repeats` say how it plays."""

    name: str
    take: Take
    seconds: float
    repeats: bool

    @property
    def title(self) -> str:
        return SETUP if self.take.animation is None else self.take.animation


class Planner:
    """Turns the options into jobs, and gathers in `findings` what the user should know about them."""

    def __init__(self, poser: Poser, meta: Meta | None, options: Options) -> None:
        self._poser = poser
        self._options = options
        self._declared = {name: each.loop for name, each in meta.animations.items()} if meta else {}
        self._animations = [each.name for each in poser.model.animations]
        # A sheet's data is NAME.json, which must not pass for a frames.json.
        self._taken = [FRAMES_FILE.removesuffix(".json") if options.format == "sheet" else FRAMES_FILE]
        self.findings: list[Finding] = []

    def jobs(self) -> list[Job]:
        # Named all together, so that an animation has the same folder whichever others are drawn.
        names = safe_names([*self._animations, SETUP], self._taken)
        chosen: list[str | None] = [*self._animations] or [None]
        if self._options.animation is not None:
            chosen = [self._chosen(self._options.animation)]
        fps = self._options.fps or DEFAULT_FPS
        return [
            self._job(names[SETUP if each is None else each], plain_take(self._poser, each, fps))
            for each in chosen
        ]

    def jobs_like(self, like: Frames, file: JsonFile) -> list[Job]:
        sets = list(enumerate(like.sets))
        if (name := self._options.animation) is not None:
            animation = self._chosen(name)
            sets = [(index, each) for index, each in sets if each.animation == animation]
            if not sets:
                held = listed([each.animation or SETUP for each in like.sets])
                message = f'--like has no frames of "{name}"'
                raise Misuse(USAGE.fail(message, Place(file.name), found=name, fix=f"choose from {held}"))
        faults = [
            fault for index, each in sets for fault in self._set_faults(each, file.root / "sets" / index)
        ]
        if faults:
            raise Refused(*file.with_lines(faults))
        names = safe_names([each.dir for each in like.sets], self._taken)
        takes = {
            names[each.dir]: Take(
                each.animation,
                each.fps,
                each.sampled,
                each.loop,
                each.lead_in or 0.0,
                each.stride,
                not each.played,
            )
            for _, each in sets
        }
        return [self._job(name, take) for name, take in takes.items()]

    def _chosen(self, name: str) -> str | None:
        if name == SETUP and SETUP not in self._animations:
            return None
        index_of(name, [*self._animations, SETUP], "animation")
        return name

    def _set_faults(self, frames: FrameSet, at: Place) -> list[Finding]:
        faults = []
        if frames.animation is not None and frames.animation not in self._animations:
            message = f'the rig has no animation "{frames.animation}"'
            fix = suggest(frames.animation, self._animations, "animation")
            fix += " (--animation draws one set alone)"
            faults.append(FIELD_VALUE.fail(message, at / "animation", found=frames.animation, fix=fix))
        if not SLOWEST_FPS <= frames.fps <= FASTEST_FPS:
            span = f"{SLOWEST_FPS} to {FASTEST_FPS}"
            message = f"the frame rate is {frames.fps:g}"
            faults.append(
                FIELD_VALUE.fail(message, at / "fps", found=frames.fps, required=span, fix=f"give {span}")
            )
        return faults

    def _job(self, name: str, plain: Take) -> Job:
        options, animation = self._options, plain.animation
        if options.format == "png" and not options.loop:
            take = plain if options.loop is None else replace(plain, loop=False)
            if options.lead_in is not None:
                take = replace(
                    take, lead_in=options.lead_in, loop=options.lead_in > 0 and self._is_loop(animation)
                )
            return Job(name, take, (take.count - 1) / take.fps, repeats=False)
        loop = self._is_loop(animation)
        take = self._playable(animation, plain.fps, loop)
        take = self._settled(take) if options.lead_in is None else replace(take, lead_in=options.lead_in)
        duration = round(self._poser.duration(animation), 6)
        return Job(name, take, duration if duration >= INSTANT else 1 / take.fps, loop)

    def _is_loop(self, animation: str | None) -> bool:
        if self._options.loop is not None:
            return self._options.loop
        declared = None if animation is None else self._declared.get(animation)
        return ends_meet(self._keyed, animation) if declared is None else declared

    @cached_property
    def _keyed(self) -> Poser:
        return without_physics(self._poser)

    def _playable(self, animation: str | None, fps: float, loop: bool) -> Take:
        """With no more frames than the format can show in the animation's time."""
        kind = FORMATS[self._options.format]
        most = round(self._poser.duration(animation) * kind.ticks) // kind.shortest
        take = fitted_take(self._poser, animation, fps, loop, most)
        wanted = fitted_take(self._poser, animation, fps, loop).count
        if take.count < wanted:
            label, fastest = self._options.format.upper(), math.floor(kind.ticks / kind.shortest)
            message = (
                f'{label} plays at most {fastest} frames a second, so "{animation}" has {take.count} frames, '
                f"not {wanted}, in the same time"
            )
            fix = "lower --fps, or choose --format mp4 or png to keep every frame"
            self.findings.append(
                RENDER_RESAMPLED.note(message, Place(), found=fps, required=f"at most {fastest}", fix=fix)
            )
        return take

    def _settled(self, take: Take) -> Take:
        take, gap = settled(self._poser, take)
        if gap > SAME_POSE:
            message = (
                f'the physics of "{take.animation}" never repeats: where the loop closes, it jumps by '
                f"{gap:.1%} of the figure's size"
            )
            fix = "lower `damping` on its physics constraints (1 never comes to rest), or give --no-loop"
            self.findings.append(RENDER_LOOP_POPS.warn(message, Place(), found=round(gap, 4), fix=fix))
        return take


def check_viewport(like: Frames, file: JsonFile, options: Options) -> None:
    view, at = like.viewport, file.root / "viewport"
    side = limits.Limit(limits.IMAGE_SIDE.what, FORMATS[options.format].longest_side)
    side.check(max(view.pixel_width, view.pixel_height), at, "use smaller reference frames")
    limits.IMAGE_PIXELS.check(view.pixel_width * view.pixel_height, at, "use smaller reference frames")
