"""Whether a rigged sprite stays in one piece when it moves, and if not, which line of the rig is to blame."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from scipy import ndimage

from bonesmith.author.sprite.codes import SPRITE_POSE_BREAKS
from bonesmith.author.sprite.facts import Mask, box_of, masses
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.posing import Poser, owners
from bonesmith.base.findings import Finding, Place
from bonesmith.formats.sprites.parts import UPPER_OF, Part, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

# With fewer opaque pixels, limbs are so thin that sampling alone breaks them, and no rig is at fault.
POSE_MIN = 200
# A smaller crumb, in pixels or as a share of the figure, can be shed by sampling at any size.
_CRUMB, _CRUMB_SHARE = 4, 0.005
_AROUND = np.ones((3, 3), bool)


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
        for frame, (pixels, roles) in enumerate(zip(*poser.draw(canned(kind)), strict=True)):
            labels, sizes = masses(pixels != CLEAR)
            least = min(least, int(sizes.max()) / max(int(sizes.sum()), 1))
            loose = sizes >= max(_CRUMB, _CRUMB_SHARE * sizes.sum())
            loose[sizes.argmax()] = False
            for mass in np.flatnonzero(loose):
                found = Break(int(sizes[mass]), _topmost(set(roles[labels == mass].tolist())), kind, frame)
                worst[found.role] = max(worst.get(found.role, found), found, key=_gravity)
    return round(least, 3), list(_findings(sprite, rig, [worst[role] for role in sorted(worst)]))


def _gravity(found: Break) -> tuple[bool, int]:
    return found.kind == "walk", found.pixels


def _topmost(roles: set[int]) -> Role:
    return Role.TORSO if Role.TORSO in roles else Role(min(roles - {Role.CARRIED}, default=Role.CARRIED))


def _findings(sprite: Sprite, rig: PartRig, breaks: list[Break]) -> Iterator[Finding]:
    owner = owners(sprite, rig)

    def pixels_of(*roles: Role) -> Mask:
        return np.isin(owner, [at for at, part in enumerate(rig.parts) if part.role in roles])

    for found in breaks:
        own = pixels_of(found.role)
        part = rig.parts[int(np.bincount(owner[own]).argmax())]
        parent = UPPER_OF.get(found.role, Role.TORSO)
        holder = sprite.opaque & ~own if parent == found.role else pixels_of(parent)
        message = (
            f'{found.pixels} pixels come away with "{part.name}" in frame {found.frame} of the {found.kind}'
        )
        severity = SPRITE_POSE_BREAKS.fail if found.kind == "walk" else SPRITE_POSE_BREAKS.warn
        fix = _fix(part, own, holder, parent)
        yield severity(message, Place(rig.file, line=part.line), fix=fix, found=found.pixels, required=0)


def _fix(part: Part, own: Mask, holder: Mask, parent: Role) -> str:
    """`holder` is the pixels that the part should hang from."""
    labels, sizes = masses(own)
    body = labels == sizes.argmax()
    if part.role == Role.CARRIED:
        return "write parent= with the name of the part that holds it"
    ys, xs = np.nonzero(body & ndimage.binary_dilation(holder, _AROUND))
    if ys.size:
        # An arm lies along the torso, and hangs from the top of that seam; a head sits on the bottom of its.
        if part.role in (Role.ARM_BACK, Role.ARM_FRONT, Role.HEAD):
            near = ys >= ys.max() - 1 if part.role == Role.HEAD else ys <= ys.min() + 1
            ys, xs = ys[near], xs[near]
        x, y = round(xs.mean()), round(ys.mean())
        if max(abs(x - part.pivot[0]), abs(y - part.pivot[1])) > max(2, len(own) // 16):
            return f"move its pivot onto the joint: pivot={x},{y}"
    if len(sizes) > 2:
        stray = box_of(labels == np.argsort(sizes, kind="stable")[-2])
        return f"its pixels in {stray} do not touch the rest of it: give them to the part that they touch"
    if not ys.size:
        return f"it does not touch {parent.prefix}: extend one of the two boxes until they meet"
    if part.parent is None and part.role in (Role.HEAD, Role.ARM_BACK, Role.ARM_FRONT):
        return "write parent=torso, so that it follows the body"
    return f"draw the joint at {x},{y} thicker, and check the pivots of the parts that meet there"
