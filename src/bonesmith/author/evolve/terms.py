"""How good a walk is, as seven measurements. Each closes a way that a search can cheat the others."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import ndimage

from bonesmith.author.evolve.feet import Feet, Floats
from bonesmith.author.sprite.posing import Poser, owners
from bonesmith.formats.sprites.motion import ANGLE, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import UPPER_OF, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

Masks = NDArray[np.bool_]

WEIGHTS = {"keep": 2.0, "ground": 1.5, "stride": 1.5, "flow": 1.0, "poise": 1.0, "tread": 2.0, "upright": 1.0}
# Scores are rounded to this, so that the last bits of a sine do not decide between two walks.
DECIMALS = 4

# Distances are in leg lengths, and angles in radians.
_STEP = 0.8  # A person's step: the legs part by about 47 degrees.
_CLEARANCE = 0.07  # A foot this far above the other is off the ground.
_HIGH_STEP = 0.22  # A foot any higher is marching.
_FLOAT = 0.05  # A lowest foot this far off the ground halves `ground`.
_ARM_SWING = 0.3
_ARM_TRAVEL = 0.085  # In heights, each way. An arm that holds a staff swings less than an empty one.
_LEAST_HIGH_STEP = 1.5  # In pixels, since one is the least that a frame can show.
_BOB_STEP = 0.07  # The most that the body drops or rises in an eighth of a cycle.
_TILT = 0.12  # A body this far over halves `upright`.
_HIDDEN = 0.15  # The share of a figure that its own limbs may hide as they pass.
_TORN = 0.03  # The share of a figure that, once adrift, halves `keep`.
_OVERLAP_FLOOR = 0.72
_LEG_OF = {Role.ARM_FRONT: Role.LEG_FRONT, Role.ARM_BACK: Role.LEG_BACK}
# Pixels touch by a side or a corner, and never across frames.
_TOUCHING = np.array([np.zeros((3, 3)), np.ones((3, 3)), np.zeros((3, 3))], bool)


class Terms(Struct, frozen=True):
    """Each is from 0 to 1, the best. `tread` is signed: a walk that goes backward has -1."""

    keep: float
    ground: float
    stride: float
    flow: float
    poise: float
    tread: float
    upright: float

    @property
    def total(self) -> float:
        """Out of 10."""
        return round(float(sum(weight * getattr(self, name) for name, weight in WEIGHTS.items())), DECIMALS)


class Judge:
    """Scores motions of one sprite and rig. Several threads may share one."""

    def __init__(self, sprite: Sprite, rig: PartRig) -> None:
        self.feet = Feet(sprite, rig)
        self._roles = {part.role for part in rig.parts}
        self._arm_swings = {
            arm: min(_ARM_SWING, _ARM_TRAVEL * self.feet.height / reach)
            for arm in _LEG_OF
            if (reach := _reach(sprite, rig, arm))
        }
        # Hips that are wide for their legs cannot bring one foot past the other, and that is no limp.
        self._straddle = max(self.feet.straddle / self.feet.leg_length - 0.5, 0)
        # Room for a leg held out, so that nothing is lost to the canvas's edge and blamed on the motion.
        self.poser = Poser(sprite, rig, max(10, round(0.6 * self.feet.leg_length)))
        still = Motion("still", np.zeros((1, len(Role), 3), np.int32), np.zeros((1, 3), np.int32), 1, True)
        self._drawn = self.poser.pose(still) != CLEAR
        # In a three-quarter view the far foot stands higher than the near one.
        lowest = float(_lowest_rows(self._drawn)[0]) - self.poser.pad
        self._ground_rows = min([lowest, *(leg.sole.imag for leg in self.feet.legs)]), lowest
        self._area = max(int(self._drawn.sum()), 1)
        self._adrift_as_drawn = int(_adrift(self._drawn)[0])

    def terms(self, motion: Motion) -> Terms:
        masks = self.poser.pose(motion) != CLEAR
        across, lift = (pixels / self.feet.leg_length for pixels in self.feet.track(motion))
        angles = motion.roles[:, :, ANGLE] / UNIT
        values = (
            self._keep(masks),
            self._ground(masks, lift),
            _stride(across, self._straddle) * (0.8 + 0.2 * self._counterswing(angles)),
            _flow(across, lift, angles[:, sorted(self._roles)]) * self._carriage(motion),
            self._poise(masks, lift),
            _tread(across, lift),
            _upright(angles, motion.whole[:, ANGLE] / UNIT),
        )
        return Terms(*(round(float(value), DECIMALS) + 0.0 for value in values))

    def _keep(self, masks: Masks) -> float:
        """The body stays whole: its pixels are still there, and nothing new floats free of it."""
        areas = np.array([np.count_nonzero(mask) for mask in masks])
        kept = np.minimum(areas / (self._area * (1 - _HIDDEN)), 1)
        adrift = np.maximum(_adrift(masks) - self._adrift_as_drawn, 0) / self._area
        return float((kept / (1 + adrift / _TORN)).mean())

    def _ground(self, masks: Masks, lift: Floats) -> float:
        """In every frame a foot is on the ground, and none is under it."""
        rows = _lowest_rows(masks) - self.poser.pad
        seen = rows - rows.clip(*self._ground_rows)
        # The frames have the last word, and the feet's exact heights give the search a slope between pixels.
        off = np.array([seen, lift.min(axis=0) * self.feet.leg_length if len(lift) else seen])
        # A frame cannot show less than a pixel, however short the legs.
        return float(_falloff(off, max(_FLOAT * self.feet.leg_length, 1.0)).mean())

    def _poise(self, masks: Masks, lift: Floats) -> float:
        """A walk swings about the pose that was drawn. A floor, since the best overlap is to stand still."""
        overlap = np.count_nonzero(masks & self._drawn) / (len(masks) * self._area)
        high = max(_HIGH_STEP, _LEAST_HIGH_STEP / self.feet.leg_length)
        kick = max(float(lift.max(initial=0)) - high, 0)
        return float(min(overlap / _OVERLAP_FLOOR, 1) ** 2 * _falloff(kick, high))

    def _carriage(self, motion: Motion) -> float:
        """The body rises and falls gently, and as much on one step as on the other."""
        drop = (motion.roles[:, Role.CARRIED, DY] + motion.whole[:, DY]) / UNIT * self.feet.height
        gentle = _BOB_STEP * self.feet.leg_length
        jolt = np.maximum(np.abs(_steps(drop)) - max(gentle * 8 / len(drop), 1.0), 0).max()
        # A walk bobs twice in a cycle, so whatever happens once is a lurch.
        once = np.exp(2j * np.pi * np.arange(len(drop)) / len(drop))
        lurch = 2 * abs(((drop - drop.mean()) * once).mean())
        return float(_falloff(np.hypot(jolt, lurch), 2 * max(gentle, 1.0)))

    def _counterswing(self, angles: Floats) -> float:
        """1 when each arm that the rig has swings well against the leg on its side."""
        swings = angles - angles.mean(axis=0)
        scores = []
        for arm, wanted in self._arm_swings.items():
            # The amplitude of that part of the arm's swing which is opposite to the leg's.
            leg = swings[:, _LEG_OF[arm]]
            size = float(np.sqrt((leg**2).mean() / 2))
            against = -float((swings[:, arm] * leg).mean()) / size if size > 1e-9 else 0.0
            hand = np.ptp(angles[:, self._moving(arm)].sum(axis=1)) / 2
            scores.append(_peak(against / wanted) * float(_falloff(max(hand - 2 * wanted, 0), wanted / 2)))
        return sum(scores) / len(scores) if scores else 1.0

    def _moving(self, limb: Role) -> list[Role]:
        return [role for role in sorted(self._roles) if UPPER_OF.get(role, role) == limb]


def _reach(sprite: Sprite, rig: PartRig, arm: Role) -> float:
    """From the shoulder to the arm's farthest pixel. 0 if the rig has no such arm."""
    shoulder = next((part.pivot for part in rig.parts if part.role == arm), None)
    boxes = [index for index, part in enumerate(rig.parts) if UPPER_OF.get(part.role, part.role) == arm]
    rows, columns = np.nonzero(np.isin(owners(sprite, rig), boxes))
    return float(np.hypot(columns - shoulder[0], rows - shoulder[1]).max(initial=0)) if shoulder else 0.0


def _stride(across: Floats, straddle: float) -> float:
    """The feet part and pass each other by a step's length. Feet that move together hop, and score 0."""
    if len(across) < 2:
        return _peak(float(np.ptp(across)) / _STEP) if len(across) else 0.0
    lead = across[0] - across[1]
    # One long step and one short is a limp.
    limp = max(abs(lead.max() + lead.min()) / 2 - straddle, 0)
    return _peak(float(np.ptp(lead)) / 2 / _STEP) * (0.7 + 0.3 * float(_falloff(limp, _STEP / 3)))


def _tread(across: Floats, lift: Floats) -> float:
    """The share of the feet's travel that is backward while down. No other term can tell a reversed walk."""
    travel = _steps(across)
    total = float(np.abs(travel).sum())
    return -2 * float((_down(lift) * travel).sum()) / total if total > 1e-9 else 0.0


def _flow(across: Floats, lift: Floats, angles: Floats) -> float:
    """No joint jerks, at the seam of the loop either, and the ground passes at an even speed."""
    speed = _steps(angles.T)
    energy = float((speed**2).sum())
    if energy == 0:
        return 0.0
    # Against a pure sine of as many frames, which has 1.
    roughness = float((_steps(speed) ** 2).sum()) / energy / (2 * np.sin(np.pi / len(angles))) ** 2
    smooth = float(_falloff(max(roughness - 1, 0), 2.0))
    if not len(across):
        return smooth
    down = _down(lift)
    pace = (down * _steps(across)).sum(axis=0) / np.maximum(down.sum(axis=0), 1e-9)
    power = float((pace**2).mean())
    return (smooth + (float(pace.mean()) ** 2 / power if power > 1e-18 else 0.0)) / 2


def _upright(angles: Floats, whole: Floats) -> float:
    """A figure that was drawn standing stays standing, with its head up, whichever way it would lean."""
    torso = whole + angles[:, Role.TORSO]
    head = torso + angles[:, Role.HEAD]
    return float(_falloff(np.sqrt((2 * torso**2 + head**2).mean() / 3), _TILT))


def _down(lift: Floats) -> Floats:
    """How firmly each foot bears weight, 0 to 1, between each frame and the next."""
    between = lift + _steps(lift) / 2
    floor = between.min(axis=0) if len(lift) == 2 else between.min(initial=np.inf)
    return np.asarray(np.clip(1 - (between - floor) / _CLEARANCE, 0, 1))


def _steps(values: Floats) -> Floats:
    """The change from each frame to the next along the last axis, round the loop."""
    return np.diff(values, append=values[..., :1])


def _falloff(error: Floats | float, half: float) -> Floats:
    """1 at no error and 0.5 at `half`. It never reaches 0, so a search always has a slope to climb."""
    return np.asarray(1 / (1 + (error / half) ** 2))


def _peak(ratio: float) -> float:
    """1 at 1, and 0 at 0 and at 2: twice the aim is as wrong as none."""
    return max(1 - (1 - ratio) ** 2, 0.0)


def _adrift(masks: Masks) -> NDArray[np.int64]:
    """The pixels in each frame that are not joined to its largest mass."""
    drawn = np.asarray(masks.any(axis=0))
    if not drawn.any():
        return np.zeros(len(masks), np.int64)
    masks = masks[(slice(None), *ndimage.find_objects(drawn.view(np.uint8))[0])]
    labels, count = ndimage.label(masks, _TOUCHING)
    if count == len(masks) and masks.any(axis=(1, 2)).all():
        return np.zeros(len(masks), np.int64)
    sizes = [np.bincount(frame[mask], minlength=1) for frame, mask in zip(labels, masks, strict=True)]
    return np.array([each.sum() - each.max() for each in sizes], np.int64)


def _lowest_rows(masks: Masks) -> Floats:
    return np.asarray(masks.shape[1] - 1 - masks[:, ::-1].max(axis=2).argmax(axis=1), np.float64)
