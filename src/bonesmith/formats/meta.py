"""`skeleton.meta.json`: what a build knows that Spine's format cannot hold.

This is a stored format. Fields are only ever added, each with a default, and unknown ones are
ignored, so every release reads the files of every other. Paths use `/` and are relative to the
folder that holds the file.
"""

import os
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import msgspec
from msgspec import Struct, field

from bonesmith.base.files import native, shown
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import read_json, value_at
from bonesmith.base.shapes import shape
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.spine.attachments import influences

META_SPEC: Final = "bonesmith-meta/1"
_Count = Annotated[int, msgspec.Meta(ge=0)]
_Degrees = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
_Rate = Annotated[float, msgspec.Meta(gt=0, le=1e9)]
# What a motion spec calls the fields of an emitted key; it spells the others as Spine does.
_KEY_FIELDS = {"time": "t"} | dict.fromkeys(
    ("value", "x", "y", "color", "light", "dark", "name", "inherit", "mixRotate", "mixX", "mixY"), "v"
)


class _Record(Struct, omit_defaults=True, rename="camel"):
    pass


class Waiver(_Record):
    """Lets `target` break a rule of the gate or of lint. `code` may be short, as "A23"."""

    code: str
    target: str
    why: str


class Planted(_Record):
    bone: str
    start: float = field(name="from", default=0)
    end: float | None = field(name="to", default=None)
    speed: float = 0
    within: float | None = None


class Joined(_Record):
    slots: list[str]
    within: float | None = None


class Reach(_Record):
    bone: str
    t: float
    point: tuple[float, float]
    tip: bool = False
    within: float | None = None


class Range(_Record):
    bone: str
    min: float | None = None
    max: float | None = None


class Settle(_Record):
    physics: str
    after: float


class Expect(_Record):
    """An animation's block of the same name in the motion spec, entry for entry."""

    loops: bool = False
    planted: list[Planted] = []
    joined: list[Joined] = []
    reaches: list[Reach] = []
    ranges: list[Range] = []
    settles: list[Settle] = []


class AnimationMeta(_Record):
    """`duration` is the declared one, in seconds. `loop` is None where the spec does not say."""

    duration: float
    loop: bool | None = None
    expect: Expect | None = None
    waive: list[Waiver] = []


class Mix(_Record):
    """Cross-fade times in seconds, for a player. A pair is from, to and its time."""

    default: float | None = None
    pairs: list[tuple[str, str, float]] = []


class Look(_Record):
    """An entry of the rig spec's `looks`. Angles are degrees; `min` and `max` are from the setup rotation."""

    bone: str
    target: Annotated[str, msgspec.Meta(min_length=1)] = "default"
    axis: _Degrees = 0
    speed: _Rate | None = None
    slerp: _Rate | None = None
    min: _Degrees | None = None
    max: _Degrees | None = None


class Detached(_Record):
    bone: str
    not_under: str
    why: str | None = None


class MayFold(_Record):
    slot: str
    why: str


class DrivenMix(_Record):
    """A muted constraint that the game turns on. `type` is "ik" or "transform"."""

    constraint: str
    type: str
    why: str


class Reason(_Record):
    why: str


class BoneAxis(_Record):
    """The x axes of `bones` follow the line through two bones' origins, to `tolerance` degrees."""

    name: str
    through: tuple[str, str]
    bones: list[str]
    tolerance: float


class SliderInput(_Record):
    """`value` is that of the slider's bone property, or its time if it has no bone."""

    slider: str
    value: float


class SliderCombination(_Record):
    inputs: list[SliderInput]


class StageBox(_Record):
    """The bounding box in the default skin that holds the stage's corners."""

    slot: str
    attachment: str


class Invariants(_Record):
    """The rig spec's block of the same name."""

    mesh_slots: float | None = None
    mesh_triangles: float | None = None
    axis_bone: str | None = None
    mass_bone: str | None = None
    detached: list[Detached] = []
    deform_may_fold: list[MayFold] = []
    consumer_driven_mix: list[DrivenMix] = []
    idle_drives_meshes: Reason | None = None
    axes: list[BoneAxis] = []
    deform_slider_combinations: list[SliderCombination] = []
    waive: list[Waiver] = []


class GeneratedMesh(_Record):
    """A mesh that a generator built, so the gate may assume its topology.

    The first `rim` vertices are pinned to the bone `anchor`. A ribbon has `rows` rows: its
    vertices go down the left edge and up the right, and row 0 is pinned. `controls` are the bones
    that move it: a ring's controls, a ribbon's chain, a soft bone, or the bones that lie on its art.
    """

    skin: str
    slot: str
    placeholder: str
    kind: str
    anchor: str
    controls: list[str] = []
    rim: _Count = 0
    rows: _Count = 0


class Cut(_Record):
    """What the gate needs of a cut manifest.

    `axis_degrees` is in screen degrees, y down. The two limits on the stroke are in pixels.
    `base_plates` are the atlas regions of the part whose window is the whole crop.
    """

    axis_degrees: float | None = None
    contact_depth: float | None = None
    cap_containment_ceiling: float | None = None
    base_plates: list[str] = []


class Origin(Struct, array_like=True, frozen=True):
    """Where something in the output was written: `pointer` into the file `SourceMap.specs[spec]`.

    `below` says what becomes of a pointer to something inside it. "same": the rest is appended.
    "keys": it is a track's array of keys, so the index is kept and the field renamed (`time` to `t`,
    a value to `v`). "timed": keys whose fields keep their names, but for `time`. "weights": it is a weighted
    run, whose vertices the spec lists one by one. "whole", or any other word: the rest is dropped, as
    for a generated mesh.
    """

    spec: _Count
    pointer: str
    below: str = "same"


class SourceMap(_Record):
    """From the output back to the specs.

    `skeleton` is keyed by pointers into the skeleton, and the longest prefix wins: a field that the
    spec spells differently (`vertices` for `weights`) gets an entry of its own. `regions` is keyed by
    atlas region, and also serves the page that holds the region.
    """

    specs: list[str] = []
    skeleton: dict[str, Origin] = {}
    regions: dict[str, Origin] = {}

    def origin(self, pointer: str, data: Any = None) -> Origin | None:
        """The exact place in a spec of what `pointer` names in the skeleton, whose JSON is `data`."""
        prefix = pointer
        while prefix and prefix not in self.skeleton:
            prefix = prefix.rpartition("/")[0]
        if (origin := self.skeleton.get(prefix)) is None:
            return None
        if origin.below == "weights" and data is not None and pointer != prefix:
            vertex = _vertex_at(value_at(data, prefix), int(pointer.rpartition("/")[2]))
            return Origin(origin.spec, f"{origin.pointer}/{vertex}")
        steps = pointer[len(prefix) :].split("/")[1:] if origin.below in ("same", "keys", "timed") else []
        if origin.below == "keys" and len(steps) > 1:
            steps[1] = _KEY_FIELDS.get(steps[1], steps[1])
        elif origin.below == "timed" and steps[1:2] == ["time"]:
            steps[1] = "t"
        return Origin(origin.spec, "/".join([origin.pointer, *steps]))


def _vertex_at(run: list[float], position: int) -> int:
    """The vertex that a position in a sound weighted run belongs to."""
    ends = accumulate(1 + 4 * len(vertex) for vertex in influences(run))
    return next(index for index, end in enumerate(ends) if position < end)


class Meta(_Record):
    """`slots` is the rig's whole slot table, emitted or not. `files` holds each written file's `digest`."""

    spec: Literal["bonesmith-meta/1"]
    animations: dict[str, AnimationMeta] = {}
    mix: Mix | None = None
    waive: list[Waiver] = []
    """Findings of lint that the motion spec accepts at setup and in every animation."""
    invariants: Invariants = field(default_factory=Invariants)
    slots: list[str] = []
    meshes: list[GeneratedMesh] = []
    cut: Cut | None = None
    stage_box: StageBox | None = None
    facing: str | None = None
    """As the rig's `figure` says: left, right or front."""
    target: str | None = None
    """The older version of Spine, such as "4.2", that the skeleton was written for."""
    looks: list[Look] = []
    files: dict[str, str] = {}
    sources: SourceMap = field(default_factory=SourceMap)


def meta_path(skeleton: Path) -> Path:
    return skeleton.with_name(f"{skeleton.stem}.meta.json")


def read_meta(skeleton: Path) -> Meta | None:
    """The meta file beside a skeleton, or None for a bare export."""
    if not os.path.isfile(meta_path(skeleton)):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        return None
    file = read_json(meta_path(skeleton))
    refuse_newer(file, META_SPEC)
    shaped = shape(file, Meta)
    if shaped.findings:
        fix = "bonesmith writes this file: build again, or delete it to treat the skeleton as a bare export"
        raise Refused(*(msgspec.structs.replace(each, fix=fix) for each in file.with_lines(shaped.findings)))
    return shaped.value


def encode_meta(meta: Meta) -> bytes:
    """The file's bytes: one top-level field a line."""
    fields = msgspec.to_builtins(meta).items()
    lines = [b'  "%s": %s' % (name.encode(), msgspec.json.encode(value)) for name, value in fields]
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def digest(data: bytes) -> str:
    """What `Meta.files` holds for a file, so that a later run can tell whether it was edited."""
    from hashlib import sha256

    return sha256(data).hexdigest()


def relative_path(path: Path, folder: Path) -> str:
    """`path` as stored by a build in `folder`, which need not exist. The working directory plays no part."""
    real = path.parent.resolve() / path.name
    try:
        return shown(Path(os.path.relpath(real, folder.resolve())).as_posix())
    except ValueError:  # Another Windows drive.
        return shown(real.as_posix())


def spec_paths(meta: Meta, folder: Path) -> list[Path]:
    """Where the specs of the build in `folder` were: relative to the working directory if beneath it."""
    here = Path.cwd()
    paths = [Path(os.path.normpath(folder.resolve() / native(name))) for name in meta.sources.specs]
    return [path.relative_to(here) if path.is_relative_to(here) else path for path in paths]
