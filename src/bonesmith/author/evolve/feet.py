"""Where a motion puts a figure's feet, to a fraction of a pixel.

Frames cannot say: one foot hides the other as they pass, and a small sprite's step is a few whole pixels.
Points here are complex numbers, x + iy in sprite pixels with y down, so a product turns clockwise on screen.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.posing import owners
from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import UPPER_OF, Part, PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite

Floats = NDArray[np.float64]
Points = NDArray[np.complex128]
LEGS = (Role.LEG_FRONT, Role.LEG_BACK)


@dataclass(frozen=True, eq=False)
class Leg:
    """`chain` runs from the part that holds the foot up to a root. `outline` is that part's edge pixels."""

    role: Role
    chain: tuple[Part, ...]
    hip: complex
    sole: complex
    outline: Points

    @property
    def length(self) -> float:
        return max(abs(self.sole - self.hip), 1.0)

    @property
    def has_knee(self) -> bool:
        return any(part.role in UPPER_OF for part in self.chain)

    @property
    def splay(self) -> float:
        """The angle, in radians, that would bring the foot as drawn under its hip."""
        reach = self.sole - self.hip
        return float(np.arctan2(reach.real, max(reach.imag, 1.0)))


class Feet:
    """The legs of a rig that hold pixels: none, one or two, the front one first."""

    def __init__(self, sprite: Sprite, rig: PartRig) -> None:
        _, _, top, bottom = sprite.extent() or (0, 0, 0, 0)
        self.height = bottom - top + 1
        self._anchor = complex(*sprite.anchor) - (0.5 + 0.5j)
        owner = owners(sprite, rig)
        self.legs = tuple(leg for role in LEGS if (leg := _leg(role, rig, owner)))
        self.leg_length = sum(leg.length for leg in self.legs) / len(self.legs) if self.legs else 1.0

    def track(self, motion: Motion) -> tuple[Floats, Floats]:
        """Each foot's x, and how far its lowest point is above where it was drawn: (legs, frames) pixels."""
        roles, whole = motion.roles / UNIT, motion.whole / UNIT
        across, lift = np.empty((2, len(self.legs), motion.frames))
        for index, leg in enumerate(self.legs):
            points = np.append(leg.outline, leg.sole)[None, :]
            for part in _rigid(leg.chain):
                points = self._moved(points, complex(*part.pivot), roles[:, part.role])
            points = points + self._offset(roles[:, Role.CARRIED])
            points = self._moved(points, self._anchor, whole)
            across[index] = points[:, -1].real
            lift[index] = leg.sole.imag - points.imag.max(axis=1)
        return across, lift

    def _offset(self, values: Floats) -> Points:
        return np.asarray((values[:, DX, None] + 1j * values[:, DY, None]) * self.height)

    def _moved(self, points: Points, pivot: complex, values: Floats) -> Points:
        turn = np.exp(1j * values[:, ANGLE, None])
        return np.asarray((points - pivot) * turn + pivot + self._offset(values))


def _rigid(chain: tuple[Part, ...]) -> list[Part]:
    """The parts of a chain that add a move. Boxes with one role and pivot add it once."""
    return list({(part.role, part.pivot): part for part in chain if part.role}.values())


def _leg(role: Role, rig: PartRig, owner: NDArray[np.int16]) -> Leg | None:
    """The foot is in whichever part reaches lowest, of those that this leg moves."""
    chains = {index: chain for index, chain in enumerate(_chains(rig)) if _side(chain) == role}
    rows, columns = np.nonzero(np.isin(owner, list(chains)))
    if not rows.size:
        return None
    chain = chains[int(owner[rows[-1], columns[-1]])]
    moves = [(part.role, part.pivot) for part in _rigid(chain)]
    alike = [
        index for index, each in chains.items() if [(part.role, part.pivot) for part in _rigid(each)] == moves
    ]
    held = np.isin(owner, alike)
    edge = held.copy()
    edge[:, 1:-1] &= ~(held[:, :-2] & held[:, 2:])
    bottom = int(rows[-1])
    rows, columns = np.nonzero(edge)
    hip = next(part for part in reversed(chain) if UPPER_OF.get(part.role, part.role) == role)
    sole = complex(np.flatnonzero(held[bottom]).mean(), bottom)
    return Leg(role, chain, complex(*hip.pivot), sole, columns + 1j * rows)


def _chains(rig: PartRig) -> list[tuple[Part, ...]]:
    """For each part, itself and its ancestors."""
    named = {part.name: part for part in reversed(rig.parts)}
    chains = []
    for part in rig.parts:
        chain = [part]
        while (parent := chain[-1].parent) is not None:
            chain.append(named[parent])
        chains.append(tuple(chain))
    return chains


def _side(chain: tuple[Part, ...]) -> Role | None:
    roles = (UPPER_OF.get(part.role, part.role) for part in chain)
    return next((role for role in roles if role in LEGS), None)
