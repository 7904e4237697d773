"""`feedback.json` (`bonesmith-review/1`): every comment and verdict on a rig, through all of its builds.

This is a stored format. An unknown field is refused rather than ignored, as the next save would drop it.
"""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from bonesmith.base import limits

FEEDBACK_SPEC: Final = "bonesmith-review/1"

Status = Literal["pending", "approved", "changes-requested"]
Category = Literal["defect", "quality"]
Summary = Annotated[str, Meta(pattern=r"\S", max_length=limits.COMMENT_LETTERS.most, examples=["It pops."])]
_Frame = Annotated[int, Meta(ge=0, le=limits.FRAMES.most)]
_Coordinate = Annotated[float, Meta(ge=-1e9, le=1e9)]


class Record(Struct, rename="camel", forbid_unknown_fields=True):
    """Spelt as the page and the file spell it."""


class Target(Struct, frozen=True, forbid_unknown_fields=True):
    """`name` is a bone's or a slot's, and empty for the whole rig."""

    kind: Literal["bone", "slot", "rig"]
    name: str = ""

    def __str__(self) -> str:
        return "the whole rig" if self.kind == "rig" else f'{self.kind} "{self.name}"'


class Context(Record):
    """What was on show. Frame i is at i / `fps` seconds; `animation` is None for the setup pose.

    `point` is where the person clicked, in world units, on `frame`. A loop had played for `lead_in` seconds
    before frame 0, so that its physics had settled.
    """

    animation: str | None
    fps: Annotated[float, Meta(ge=0.001, le=limits.PHYSICS_FPS.most)]
    frame: _Frame
    skin: str | None = None
    point: tuple[_Coordinate, _Coordinate] | None = None
    lead_in: Annotated[float, Meta(ge=0, le=limits.DURATION.most)] = 0


class Remark(Record):
    """What a person says of the build with this hash. Both ends of the frames are included."""

    source_hash: str
    frame_start: _Frame
    frame_end: _Frame
    target: Target
    category: Category
    summary: Summary
    context: Context

    def when(self) -> str:
        start, end, fps = self.frame_start, self.frame_end, self.context.fps
        if self.context.animation is None:
            return "setup pose"
        frames = f"frame {start}" if start == end else f"frames {start}-{end}"
        seconds = f"{start / fps:.3f}" + (f"-{end / fps:.3f}" if end > start else "")
        return f'"{self.context.animation}", {frames} at {fps:.5g} fps ({seconds} s)'


class Comment(Remark):
    """Its `id` names its picture, and is never used again."""

    id: Annotated[str, Meta(pattern=r"\Ac[0-9]{1,9}\Z", examples=["c1"])]
    created_at: str
    resolved: bool = False


class Reviewed(Record):
    """One build. `reviewed_source` has the SHA-256 of each thing in its hash, and our version."""

    reviewed_source: dict[str, str]
    status: Status = "pending"


class Feedback(Record):
    """`revision` counts the saves, and `issued` the comments ever made. `builds` is keyed by hash."""

    spec: Literal["bonesmith-review/1"]
    revision: Annotated[int, Meta(ge=0)] = 0
    issued: Annotated[int, Meta(ge=0)] = 0
    updated_at: str | None = None
    builds: dict[str, Reviewed] = {}
    feedback: list[Comment] = []

    def status(self, source_hash: str) -> Status:
        """A verdict holds for the very build that it was given on."""
        return self.builds[source_hash].status if source_hash in self.builds else "pending"

    def next_id(self) -> str:
        self.issued = 1 + max([self.issued, *(int(each.id[1:]) for each in self.feedback)])
        return f"c{self.issued}"
