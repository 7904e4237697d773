"""From loose images and frames to a rig, and its pose in every frame."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.trial import Json


class Drafted(Struct, frozen=True):
    """`rig` is a rig spec whose `images` is the absolute folder, and `subject` is that spec compiled.

    `tracked` has one for each shot. `unseen` names the files that no frame shows.
    """

    rig: Json
    subject: Subject
    tracked: list[Tracked]
    unseen: list[str]


def draft_rig(
    images: Path, shots: list[Shot], scratch: Path, advance: Callable[[int, int], None] | None = None
) -> Drafted:
    """Raises `Refused` if there are no images, or the frames show none of them."""
    raise NotImplementedError
