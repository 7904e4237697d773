"""The tools that show, measure and check a build, and the guide."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

import bonesmith
from bonesmith.base.progress import Progress
from bonesmith.jobs.report import Report
from bonesmith.mcp.tools.tool import Atlas, Build, Skin, Tool, Viewport, about, path_to

Layer = Literal["bones", "slots", "meshes", "weights", "constraints", "trails", "onion"]
Loop = Annotated[bool | None, about("Whether it is a cycle. Default: as the build says, else worked out.")]


class Render(Tool, kw_only=True):
    """Draw a build's animations to files, and show each as a contact sheet of labelled frames. Look after
    every change: a green build can still look wrong. `read` shows one frame at full size.
    """

    build: Build
    out: Annotated[str, path_to("The folder to write into, such as hero/frames.")]
    animation: Annotated[str | None, about("One animation, or `setup` for the rest pose. Default: all.")] = (
        None
    )
    skin: Skin = None
    format: Annotated[
        Literal["png", "gif", "apng", "webp", "mp4", "sheet"] | None,
        about("png (default): a file for each frame. sheet: a sprite sheet. An mp4 is written, not shown."),
    ] = None
    fps: Annotated[float | None, about("Frames a second. Default: 12.")] = None
    size: Annotated[int | None, about("Pixels along a frame's long side. Default: 512.")] = None
    tight: Annotated[bool, about("Frame this animation alone, not all of the rig's.")] = False
    like: Annotated[str | None, path_to("A frames.json to take the viewport and rate from.")] = None
    background: Annotated[str | None, about("RRGGBB, or transparent.")] = None
    supersample: Annotated[int | None, about("N x N samples a pixel; 4 suits small pictures.")] = None
    loop: Loop = None
    lead_in: Annotated[float | None, about("Seconds of physics to play before frame 0.")] = None
    atlas: Atlas = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.render(**self.given(), progress=progress)


class Inspect(Tool, kw_only=True):
    """Show one labelled picture of a build on a grid in world units (y up): its bones, slots, meshes,
    weights or constraints at one moment, or an animation's trails or onion skins.
    """

    build: Build
    out: Annotated[str, path_to("The PNG to write.")]
    show: Annotated[
        list[Layer] | None, about("What to draw. Default: bones; trails for an animation with no time.")
    ] = None
    animation: Annotated[str | None, about("Default: the setup pose.")] = None
    time: Annotated[float | None, about("Seconds into the animation.")] = None
    skin: Skin = None
    bones: Annotated[list[str] | None, about("Zoom to these bones: names, or patterns such as arm*.")] = None
    slots: Annotated[list[str] | None, about("Zoom to these slots, and fade the rest.")] = None
    fps: Annotated[float | None, about("Trail dots or onion skins a second.")] = None
    size: Annotated[int | None, about("Pixels along the long side.")] = None
    atlas: Atlas = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.inspect(**self.given())


class Measure(Tool, kw_only=True):
    """Give exact numbers where a picture cannot: where points of a build are over time, with their
    travel, speed and angles. World units with y up, seconds, and degrees anticlockwise. With no points,
    it says what the rig holds.
    """

    writes: ClassVar[bool] = False
    build: Build
    points: Annotated[
        list[str] | None, about('Each is "BONE", "BONE:tip", "BONE:X,Y", "SLOT:center" or "X,Y".')
    ] = None
    between: Annotated[
        list[Annotated[list[str], Meta(min_length=2, max_length=2)]] | None,
        about("Pairs of points, for the distance between them."),
    ] = None
    animation: Annotated[str | None, about("Default: the setup pose.")] = None
    times: Annotated[list[float] | None, about("Seconds to measure at. Default: nine even steps.")] = None
    fps: Annotated[float | None, about("In place of `times`: rows a second.")] = None
    skin: Skin = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.measure(**self.given())


class Lint(Tool, kw_only=True):
    """Play a build's animations and warn of what would look wrong, such as sliding feet, folded meshes
    or a loop that jumps. Only a broken expectation of the motion spec fails. Needs no reference.
    """

    build: Build
    animation: Annotated[str | None, about("One animation. Default: all.")] = None
    skin: Skin = None
    loop: Loop = None
    out: Annotated[str | None, path_to("Give a folder to see each finding's worst frame, marked.")] = None
    atlas: Atlas = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.lint(**self.given(), progress=progress)


class Check(Tool, kw_only=True):
    """Compare a build with reference frames, pixel by pixel, and say what differs and what to change."""

    candidate: Build
    frames: Annotated[str, path_to("A folder of frames, a contact sheet, or a GIF, APNG or WebP.")]
    animation: Annotated[str | None, about("Your animation, if it is not named as the frames are.")] = None
    skin: Skin = None
    fps: Annotated[float | None, about("Frames a second, where the frames do not say. Default: 12.")] = None
    viewport: Viewport = None
    out: Annotated[str | None, path_to("Give a PNG to see the worst frames beside the reference.")] = None
    atlas: Atlas = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.check(**self.given(), progress=progress)


class Guide(Tool, kw_only=True):
    """Read the authoring guide: how to write rig and motion specs, coordinates and signs, how to key and
    how to read frames. Call it first, with no topic, for the start and the list of topics.
    """

    writes: ClassVar[bool] = False
    topic: Annotated[str | None, about("A topic from the list, or a finding's code such as A20.")] = None

    def run(self, progress: Progress) -> Report:
        from bonesmith.jobs.guide import guide

        done = guide(self.topic)
        # The result would say the text again.
        return Report(done.findings, None, done.text.splitlines())
