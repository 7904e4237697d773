"""Where the parts of a rigged sprite meet, and what to change about a part that does not stay there."""

import numpy as np
from scipy import ndimage

from bonesmith.author.sprite.facts import Mask, box_of, masses
from bonesmith.author.sprite.posing import owners
from bonesmith.formats.sprites.parts import UPPER_OF, Part, PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite

_ARMS = (Role.ARM_BACK, Role.ARM_FRONT)
_THIGHS = (Role.LEG_BACK, Role.LEG_FRONT)


class Joint:
    """How the pixels of one role hang from the body. `part` is the box that owns most of them."""

    def __init__(self, sprite: Sprite, rig: PartRig, role: Role) -> None:
        owner = owners(sprite, rig)

        def pixels_of(*roles: Role) -> Mask:
            return np.isin(owner, [at for at, part in enumerate(rig.parts) if part.role in roles])

        own = pixels_of(role)
        counts = np.bincount(owner[own], minlength=len(rig.parts))
        self.role, self.part = role, rig.parts[int(counts.argmax())]
        self._boxes = [part for part, count in zip(rig.parts, counts, strict=True) if count]
        self._holders = _THIGHS if role == Role.TORSO else (UPPER_OF.get(role, Role.TORSO),)
        self._labels, self._sizes = masses(own)
        touched = ndimage.binary_dilation(pixels_of(*self._holders), np.ones((3, 3), bool))
        self._ys, self._xs = np.nonzero(own & touched & (self._labels == self._sizes.argmax()))

    def point(self) -> tuple[int, int] | None:
        """The best pivot, judged by the seam between this role and the one that holds it."""
        ys, xs = self._ys, self._xs
        if not ys.size:
            return None
        # An arm lies along the torso and hangs from the top of that seam; a head sits on the bottom of its.
        if self.role in (*_ARMS, Role.HEAD):
            near = ys >= ys.max() - 1 if self.role == Role.HEAD else ys <= ys.min() + 1
            ys, xs = ys[near], xs[near]
        return round(xs.mean()), round(ys.mean())

    def error(self) -> int:
        """The pixels from the pivot to the nearest part of the seam; 0 if there is no seam."""
        if not self._ys.size:
            return 0
        across, down = self.part.pivot[0] - self._xs, self.part.pivot[1] - self._ys
        if self.role == Role.TORSO:  # It turns between the legs, which may be far apart.
            across = self.part.pivot[0] - np.clip(self.part.pivot[0], self._xs.min(), self._xs.max())
        if self.role in (Role.TORSO, *_THIGHS):  # A coat hides the hips far above its hem.
            down = np.maximum(down, 0)
        return int(np.maximum(np.abs(across), np.abs(down)).min())

    def move(self) -> str:
        x, y = self.point() or self.part.pivot
        return f"move the pivot onto the joint, in each of its boxes: pivot={x},{y}"

    def repair(self) -> tuple[Part, str]:
        """The box to blame if this role comes away, and the fix."""
        part, point = self.part, self.point()
        if self.role == Role.CARRIED:
            return part, "write parent= with the name of the part that holds it"
        if self.error() > 2:
            return part, self.move()
        if odd := next(
            (box for box in self._boxes if box.role == self.role and box.pivot != part.pivot), None
        ):
            return odd, f'to move as one with "{part.name}", write pivot={part.pivot[0]},{part.pivot[1]}'
        if len(self._sizes) > 2:
            stray = box_of(self._labels == np.argsort(self._sizes, kind="stable")[-2])
            return (
                part,
                f"its pixels in {stray} do not touch the rest of it: give them to the part they touch",
            )
        if point is None:
            return (
                part,
                f"it does not touch {self._holders[0].prefix}: extend one of the boxes until they meet",
            )
        if part.parent is None and self.role in (Role.HEAD, *_ARMS):
            return part, "write parent=torso, so that it follows the body"
        if point != part.pivot:
            return part, f"{self.move()}; if it still parts, draw the joint thicker"
        return part, f"draw the joint at {point[0]},{point[1]} thicker"
