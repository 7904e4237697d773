"""The tools that make a rig and its motion."""

from typing import Annotated, Literal

from msgspec import Meta

import bonesmith
from bonesmith.base.progress import Progress
from bonesmith.base.usage import misuse
from bonesmith.jobs.report import Report
from bonesmith.mcp.tools.tool import Atlas, Build, Force, RigSpec, Skin, Tool, Viewport, about, path_to

Facing = Annotated[
    Literal["left", "right", "front"] | None, about("Which way the drawing faces. Default: worked out.")
]
BoneMap = Annotated[str | None, path_to('JSON from the standard bone names to yours: {"hip": "pelvis"}.')]


class Demo(Tool, kw_only=True):
    """Write an example character to learn from: rig.json, motion.json, images/, their build in build/,
    and the same figure as layered art in layers/, to try `parts` on. Keeps files that were edited.
    """

    folder: Annotated[str, path_to("The folder to write into.")] = "bonesmith-demo"

    def run(self, progress: Progress) -> Report:
        return bonesmith.demo(self.folder, layers=True, progress=progress)


class Compile(Tool, kw_only=True):
    """Compile a rig spec and a motion spec to Spine, and run the gate. Reports every fault at once, each
    with its file, line and fix, and writes nothing unless all pass. Run it after each change to a spec:
    the tools that look and check read the build, not the specs.
    """

    rig: RigSpec
    motion: Annotated[str, path_to("The motion spec, such as hero/motion.json.")]
    out: Annotated[str, path_to("The folder to write the build into, such as hero/build.")]
    images: Annotated[str | None, path_to("The images folder, in place of the one that the rig names.")] = (
        None
    )
    manifest: Annotated[str | None, path_to("A cut manifest, for art measured in one picture.")] = None
    profile: Annotated[
        Literal["spine", "rig-play", "spine-html"] | None,
        about(
            "spine (default): validity. rig-play: also a simple renderer's limits. spine-html: every rule."
        ),
    ] = None
    pack: Annotated[bool, about("Pack the images onto atlas pages, for shipping.")] = False
    copy_images: Annotated[bool, about("Copy the images into the build, so that it stands alone.")] = False
    binary: Annotated[bool, about("Write skeleton.skel too.")] = False
    target: Annotated[Literal["4.3", "4.2"] | None, about("The version of Spine. Default: 4.3.")] = None

    def run(self, progress: Progress) -> Report:
        return bonesmith.build(**self.given(), progress=progress)


class Import(Tool, kw_only=True):
    """Turn a Spine 3.8 to 4.3 export into an editable rig.json, motion.json and images/."""

    build: Build
    out: Annotated[str, path_to("The folder for the specs and images.")]
    atlas: Atlas = None
    force: Force = False

    def run(self, progress: Progress) -> Report:
        return bonesmith.import_export(**self.given(), progress=progress)


class Parts(Tool, kw_only=True):
    """Turn layered art of a figure into a rigged character with an idle. Writes rig.json, motion.json,
    images/, keypoints.json and build/ in `out`, and shows the bones and the idle. Next, `animate`.
    Without `source`, it builds and checks the specs that are already in `out`.
    """

    out: Annotated[str, path_to("The character's folder.")]
    source: Annotated[
        str | None,
        path_to("A PSD, a folder of PNG layers, a layers.json, or one flat picture with `keypoints`."),
    ] = None
    keypoints: Annotated[str | None, path_to("Joints to use in place of those that are found.")] = None
    painting: Annotated[str | None, path_to("For See-through's layers: the picture it was run on.")] = None
    head: Annotated[str | None, path_to("For See-through's layers: its run on the head crop.")] = None
    scale: Annotated[float | None, about("World units in a source pixel, 0.01 to 8. Default: 1.")] = None
    triangles: Annotated[int | None, about("The most triangles in all meshes together.")] = None
    facing: Facing = None
    force: Force = False

    def run(self, progress: Progress) -> Report:
        if self.source is not None:
            done = bonesmith.build_parts(**self.given(), progress=progress)
        elif unused := self.given("keypoints", "painting", "head", "scale", "triangles", "facing"):
            raise misuse(f"{', '.join(unused)} cannot apply without `source`", "give the art as `source`")
        else:
            done = bonesmith.check_parts(self.out)
        # The idle's contact sheet is among them already.
        done.pictures = [path for path in done.pictures if path.suffix != ".gif"]
        return done


class Animate(Tool, kw_only=True):
    """Add a ready-made animation, fitted to a two-legged figure, to a motion spec as editable keys. The
    rest of the file is kept. Next, `build`, then `render` and `lint`.
    """

    preset: Annotated[Literal["idle", "walk", "run", "jump", "wave", "dance", "hit"], about("The motion.")]
    rig: RigSpec
    out: Annotated[str, path_to("The motion spec to add to, or to start.")]
    name: Annotated[str | None, about("The animation's name. Default: the preset's.")] = None
    duration: Annotated[float | None, about("Seconds; for all but dance.")] = None
    bpm: Annotated[float | None, about("Beats a minute, for dance. Default: 120.")] = None
    beats: Annotated[int | None, about("A dance's length: 4, 8 and so on to 64. Default: 4.")] = None
    energy: Annotated[float | None, about("How large the motion is, 0.1 to 2. Default: 1.")] = None
    stride: Annotated[float | None, about("For walk and run, 0.3 to 1.5. Default: 1.")] = None
    height: Annotated[float | None, about("For jump, 0.1 to 3. Default: 1.")] = None
    side: Annotated[Literal["l", "r"] | None, about("The figure's hand that waves.")] = None
    facing: Facing = None
    bone_map: BoneMap = None
    force: Force = False

    def run(self, progress: Progress) -> Report:
        return bonesmith.animate(**self.given())


class Pose(Tool, kw_only=True):
    """Put a real person's motion on a rig, in two steps that one call may do together. With `source`:
    mend and smooth the capture, and write it to `pose`. With `rig`, `name` and `out`: add `pose` to the
    motion spec, with feet planted. Next, `build`.
    """

    pose: Annotated[str, path_to("The cleaned sequence (.json): written from `source`, else read.")]
    source: Annotated[str | None, path_to("A keypoints file, an OpenPose folder or a BVH file.")] = None
    layout: Annotated[str | None, about("Which joint each keypoint is. Default: detected.")] = None
    fps: Annotated[float | None, about("The source's frames a second. Default: its own, or 30.")] = None
    person: Annotated[int | None, about("Whom to follow in a crowd. Default: the main one.")] = None
    view: Annotated[
        Literal["front", "left", "back", "right"] | None,
        about("Where to see a BVH from. Default: where it shows best."),
    ] = None
    start: Annotated[float | None, about("Seconds into the source at which to start.")] = None
    end: Annotated[float | None, about("Seconds into the source at which to end.")] = None
    loop: Annotated[bool | None, about("Keep the source's cycle that repeats best, and close it.")] = None
    rig: Annotated[str | None, path_to("The rig spec.")] = None
    name: Annotated[str | None, about("The animation's name.")] = None
    out: Annotated[str | None, path_to("The motion spec to add to, or to start.")] = None
    map_file: Annotated[str | None, path_to("A rig-pose-map/1 file. Default: automatic.")] = None
    in_place: Annotated[bool | None, about("Leave out the travel, for the game to add.")] = None
    carry_idle: Annotated[bool | None, about("Play the spec's idle on what the clip does not drive.")] = None
    tolerance: Annotated[float | None, about("Degrees that keys may miss by. Default: 1.")] = None
    facing: Facing = None
    force: Force = False

    def run(self, progress: Progress) -> Report:
        cleaning = self.given("source", "layout", "fps", "person", "view", "start", "end", "loop")
        aiming = self.given("rig", "name", "out", "map_file", "in_place", "carry_idle", "tolerance", "facing")
        if self.source is None and (cleaning or not aiming):
            raise misuse("there is no capture to clean", "give `source`, or only the second step's arguments")
        if aiming and (absent := [name for name in ("rig", "name", "out") if name not in aiming]):
            raise misuse(f"the second step lacks {', '.join(absent)}", "give `rig`, `name` and `out`")
        steps: dict[str, Report] = {}
        if cleaning:
            source = cleaning.pop("source")
            steps["clean"] = bonesmith.clean_pose(source, self.pose, **cleaning, force=self.force)
        if aiming and all(steps.values()):
            steps["retarget"] = bonesmith.retarget(pose=self.pose, **aiming, force=self.force)
        return Report(
            [finding for step in steps.values() for finding in step.findings],
            {name: step.result for name, step in steps.items()},
            [line for step in steps.values() for line in step.text.splitlines()],
            [picture for step in steps.values() for picture in step.pictures],
        )


class Fit(Tool, kw_only=True):
    """Recover an animation from pictures of it. With `rig`, it adds keys to the motion spec `out`. With
    `images`, it works out a rig too, in the folder `out`. It can take minutes.
    """

    frames: Annotated[str, path_to("A folder of frames, a GIF or a sprite sheet.")]
    out: Annotated[str, path_to("The motion spec to add to or start; with `images`, a folder.")]
    rig: Annotated[str | None, path_to("The rig spec to pose.")] = None
    images: Annotated[str | None, path_to("In place of `rig`: a folder of loose parts.")] = None
    animation: Annotated[str | None, about("Fit only this one of the frames' animations.")] = None
    name: Annotated[str | None, about("What to call it. Default: as the frames are called.")] = None
    skin: Skin = None
    tolerance: Annotated[float | None, about("Pixels that keys may miss by. More gives fewer keys.")] = None
    fps: Annotated[float | None, about("Frames a second, where the frames do not say.")] = None
    times: Annotated[list[float] | None, about("The pictures are key poses, at these seconds.")] = None
    grid: Annotated[
        Annotated[list[int], Meta(min_length=2, max_length=2)] | None,
        about("Columns and rows of a sprite sheet that has no JSON."),
    ] = None
    viewport: Viewport = None
    force: Force = False

    def run(self, progress: Progress) -> Report:
        return bonesmith.fit(**self.given(), progress=progress)
