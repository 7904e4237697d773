"""Whether a rigged sprite stays in one piece when it moves, and if not, which line of the rig is to blame."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from bonesmith.author.sprite.codes import SPRITE_PIVOT, SPRITE_POSE_BREAKS
from bonesmith.author.sprite.facts import masses
from bonesmith.author.sprite.joints import Joint
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.base.findings import Finding, Place
from bonesmith.formats.sprites.parts import PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

# With fewer opaque pixels, limbs are so thin that sampling alone breaks them, and no rig is at fault.
POSE_MIN = 200
# A smaller crumb, in pixels or as a share of the figure, can be shed by sampling at any size.
_CRUMB, _CRUMB_SHARE = 4, 0.005
# How far a pivot may be from its seam, in pixels or as a share of the height: a joint lies inside the body.
_SLACK, _SLACK_SHARE = 4, 1 / 8


class Break(Struct, frozen=True):
    """`pixels` come away in a frame of a motion. `role` is the one among them that is nearest the root."""

    pixels: int
    role: Role
    kind: str
    frame: int


def survival(sprite: Sprite, rig: PartRig, *, chained: bool) -> tuple[float, list[Finding]]:
    """The least share of the figure that any frame shows in one piece, and a finding for each loose role.

    The sprite must be one mass, and covered. A rig that is not `chained` is only asked to walk and idle.
    A break in the walk fails. The other kinds may never be wanted, so theirs warn.
    """
    least, worst = 1.0, dict[Role, Break]()
    for kind in KINDS if chained else ("walk", "idle"):
        poser = Poser(sprite, rig, max(sprite.pixels.shape) // (1 if kind == "death" else 2))
        motion = canned(kind, None, poser)
        for frame, (pixels, roles) in enumerate(zip(*poser.draw(motion), strict=True)):
            labels, sizes = masses(pixels != CLEAR)
            least = min(least, int(sizes.max()) / max(int(sizes.sum()), 1))
            loose = sizes >= max(_CRUMB, _CRUMB_SHARE * sizes.sum())
            loose[sizes.argmax()] = False
            for mass in np.flatnonzero(loose):
                found = Break(int(sizes[mass]), _topmost(set(roles[labels == mass].tolist())), kind, frame)
                worst[found.role] = max(worst.get(found.role, found), found, key=_gravity)
    return round(least, 3), list(_findings(sprite, rig, worst))


def _gravity(found: Break) -> tuple[bool, int]:
    return found.kind == "walk", found.pixels


def _topmost(roles: set[int]) -> Role:
    return Role.TORSO if Role.TORSO in roles else Role(min(roles - {Role.CARRIED}, default=Role.CARRIED))


def _findings(sprite: Sprite, rig: PartRig, breaks: Mapping[Role, Break]) -> Iterator[Finding]:
    for role in sorted({part.role for part in rig.parts}):
        joint = Joint(sprite, rig, role)
        if found := breaks.get(role):
            part, fix = joint.repair()
            when = f"in frame {found.frame} of the {found.kind}"
            yield SPRITE_POSE_BREAKS.finding(
                "fail" if found.kind == "walk" else "warn",
                f'{found.pixels} pixels come away with "{part.name}" {when}',
                Place(rig.file, line=part.line),
                fix=fix,
                found=found.pixels,
                required=0,
            )
        elif role and (error := joint.error()) > max(_SLACK, sprite.height * _SLACK_SHARE):
            # An arm that slides over the chest never comes away, and is as wrong.
            message = f'the pivot of "{joint.part.name}" is {error} pixels from where it joins the body'
            yield SPRITE_PIVOT.warn(message, Place(rig.file, line=joint.part.line), fix=joint.move())
