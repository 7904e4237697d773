"""Roles for the parts whose names say nothing, from their shapes and what they touch."""

import numpy as np

from bonesmith.author.parts.naming import ARM_ROLES, FACE_ROLES, LEG_ROLES, Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Mask, Sketch

# A part with this share of its area on another is a detail of that one.
_DETAIL = 0.85
_ITEMS: dict[Role | None, Role] = {
    **dict.fromkeys(("head", "front_hair", "back_hair", *FACE_ROLES), "head_item"),
    **dict.fromkeys(("pelvis", "hip_item", "skirt", "tail"), "hip_item"),
    **{role: role for role in (*ARM_ROLES, *LEG_ROLES)},
}


def guess_roles(parts: list[Part], sketch: Sketch) -> None:
    """Fills in every role that is None, unless there is no body to relate the parts to."""
    unknown = [each for each in parts if each.role is None]
    for part in unknown:
        part.is_stated = False
    if not unknown:
        return
    guesser = _Guesser(parts, sketch)
    if not guesser.has("torso", "dress") and not guesser.find_torso():
        return
    if not guesser.has("head"):
        guesser.find_head()
    if not guesser.has(*LEG_ROLES):
        guesser.find_limbs("leg")
    if not guesser.has(*ARM_ROLES):
        guesser.find_limbs("arm")
    guesser.attach_the_rest()


class _Guesser:
    def __init__(self, parts: list[Part], sketch: Sketch) -> None:
        self._parts, self._sketch = parts, sketch
        self._whole = sketch.box(sketch.mask(*parts))

    def has(self, *roles: Role) -> bool:
        return any(each.role in roles for each in self._parts)

    def _mask(self, *roles: Role) -> Mask:
        return self._sketch.mask(*(each for each in self._parts if each.role in roles))

    def _unknown(self) -> list[Part]:
        return [each for each in self._parts if each.role is None]

    def _level(self, y: float) -> float:
        """0 at the top of the figure and 1 at its bottom."""
        return (y - self._whole[0].imag) / (self._whole[1].imag - self._whole[0].imag)

    def _touches(self, part: Part, mask: Mask) -> bool:
        return bool((self._sketch.grown(self._sketch.mask(part), 0.01 * self._sketch.size) & mask).any())

    def _is_detail(self, part: Part, mask: Mask) -> bool:
        own = self._sketch.mask(part)
        return bool((own & mask).sum() >= _DETAIL * own.sum())

    def find_torso(self) -> bool:
        """A thick part near the middle, with something above it, that many others join."""
        sketch = self._sketch

        def score(part: Part) -> float:
            mask = sketch.mask(part)
            joined = sum(self._touches(each, mask) and not self._is_detail(each, mask) for each in self._parts)
            centre, below_top = sketch.centre(mask), self._level(sketch.box(mask)[0].imag) > 0.08
            middling = np.exp(-(((self._level(centre.imag) - 0.48) / 0.22) ** 2))
            return float(sketch.depth(mask).max() * np.sqrt(joined) * middling * below_top)

        best = max(self._unknown(), key=score)
        if score(best) > 0:
            best.role = "torso"
        return best.role is not None

    def find_head(self) -> None:
        """The thickest of what lies above the body and over its middle."""
        sketch = self._sketch
        low, high = sketch.box(self._mask("torso", "dress"))
        centres = {each: sketch.centre(sketch.mask(each)) for each in self._unknown()}
        width = high.real - low.real
        above = [each for each, at in centres.items() if at.imag < low.imag + 0.1 * (high - low).imag and abs(at.real - (low + high).real / 2) < width]
        if above:
            head = max(above, key=lambda each: sketch.depth(sketch.mask(each)).max())
            head.role = "head"
            for part in above:
                part.role = part.role or ("head_item" if self._touches(part, sketch.mask(head)) and centres[part].imag < sketch.box(sketch.mask(head))[1].imag - 0.02 * sketch.size else None)

    def find_limbs(self, kind: Role) -> None:
        """Legs are what reaches the floor, and the slim parts above that; arms, those that start at the shoulders."""
        sketch, body = self._sketch, self._mask("torso", "dress")
        low, high = sketch.box(body)
        boxes = {each: sketch.box(sketch.mask(each)) for each in self._unknown()}
        waist = low.imag + 0.7 * (high - low).imag
        if kind == "leg":
            seeds = [each for each, box in boxes.items() if self._level(box[1].imag) > 0.94 and box[0].imag > low.imag + 0.3 * (high - low).imag]
            seeds = seeds if self._level(high.imag) < 0.9 else []
        else:
            seeds = [each for each, box in boxes.items() if box[0].imag < (low.imag + waist) / 2 and self._is_slim(each) and self._touches(each, body)]
            seeds = sorted(seeds, key=lambda each: -int(sketch.mask(each).sum()))[:2]
        for part in seeds:
            part.role = kind
        for part in seeds:
            while following := self._next(part, kind, waist):
                following.role, part = kind, following

    def _is_slim(self, part: Part) -> bool:
        sketch, mask = self._sketch, self._sketch.mask(part)
        length = np.abs(sketch.places[mask] - sketch.centre(mask)).max()
        return bool(length > max(1.6 * sketch.depth(mask).max(), 0.04 * sketch.size))

    def _next(self, part: Part, kind: Role, waist: float) -> Part | None:
        """The part that most overlaps this one's free end: its top for a leg, and for an arm the end furthest from the neck."""
        sketch, mask = self._sketch, self._sketch.mask(part)
        low, high = sketch.box(self._mask("torso", "dress"))
        places = sketch.places[mask]
        end = places[places.imag.argmin() if kind == "leg" else np.abs(places - complex((low + high).real / 2, low.imag)).argmax()]
        near = sketch.grown(mask, 0.01 * sketch.size) & (np.abs(sketch.places - end) < 2.5 * sketch.depth(mask).max())
        girth = 1.8 * sketch.depth(mask).max()
        fitting = [
            each
            for each in self._unknown()
            if (sketch.mask(each) & near).any() and sketch.depth(sketch.mask(each)).max() < girth
            if kind == "arm" or (waist < sketch.centre(sketch.mask(each)).imag < sketch.centre(mask).imag and self._is_slim(each))
        ]
        if kind == "leg" and end.imag < high.imag:
            return None
        return max(fitting, key=lambda each: int((sketch.mask(each) & near).sum()), default=None)

    def attach_the_rest(self) -> None:
        """Each goes with the known part that it overlaps most, or is nearest to."""
        sketch = self._sketch
        known = [each for each in self._parts if each.role not in (None, "prop")]
        for part in self._unknown():
            mask = sketch.mask(part)
            gaps = sketch.depth(~mask)
            host = max(known, key=lambda each: int((sketch.mask(each) & mask).sum()) - gaps[sketch.mask(each)].min())
            is_on_limb = host.role in (*ARM_ROLES, *LEG_ROLES)
            is_low = sketch.centre(mask).imag > sketch.box(sketch.mask(host))[1].imag - 0.05 * sketch.size
            part.role = "prop" if is_on_limb else _ITEMS.get(host.role, "hip_item" if is_low else "chest_item")
