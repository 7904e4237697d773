import hashlib

import numpy as np
import pytest

from bonesmith.author.sprite.kinds import KINDS, ROLE_LIMITS, canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.sprites.mot_file import mot_text, parse_mot
from bonesmith.formats.sprites.motion import ANGLE, DY
from bonesmith.formats.sprites.parts import Part, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR
from support.manikin import manikin

POSER = Poser(*manikin())
SHINS = (Role.LEG_FRONT_LOWER, Role.LEG_BACK_LOWER)


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_and_its_stored_table_give_the_same_frames(kind: str) -> None:
    motion = canned(kind, poser=POSER)
    stored = parse_mot(mot_text(motion), "a.mot")
    assert np.array_equal(POSER.pose(stored), POSER.pose(motion))
    assert (stored.name, stored.frames, stored.loop) == (kind, KINDS[kind].frames, kind in ("walk", "idle"))
    assert len({frame.tobytes() for frame in POSER.pose(motion)}) > 2


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("frames", [1, 2, 7, 48])
def test_every_joint_keeps_to_its_limits(kind: str, frames: int) -> None:
    angles = canned(kind, frames, POSER).roles[..., ANGLE]
    least, most = np.array([ROLE_LIMITS[role] for role in Role]).T
    assert ((least <= angles) & (angles <= most)).all()


def test_knees_and_elbows_bend_one_way() -> None:
    assert ROLE_LIMITS[Role.LEG_FRONT_LOWER][0] == ROLE_LIMITS[Role.LEG_BACK_LOWER][0] == 0
    assert ROLE_LIMITS[Role.ARM_FRONT_LOWER][1] == ROLE_LIMITS[Role.ARM_BACK_LOWER][1] == 0


def test_a_cycle_divides_by_n() -> None:
    assert np.array_equal(canned("walk", 16).roles[::4], canned("walk", 4).roles)
    assert not np.array_equal(*canned("walk", 4).roles[[0, -1]])


@pytest.mark.parametrize("frames", [1, 2, 4, 13])
def test_a_transition_arrives_on_its_last_frame(frames: int) -> None:
    assert canned("death", frames).whole[-1, ANGLE] == -15708
    assert canned("aim", frames).roles[-1, Role.ARM_FRONT, ANGLE] == -2400


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("shin", "scale"), [(2, 1), (9, 1), (25, 1), (9, 3)])
def test_every_frame_touches_the_ground_whatever_the_legs(kind: str, shin: int, scale: int) -> None:
    poser = Poser(*manikin(shin, scale))
    for frame in poser.strip(canned(kind, poser=poser)).frames:
        assert np.flatnonzero(frame.opaque.any(axis=1))[-1] == frame.anchor[1] - 1


def test_the_standing_foot_travels_back_while_the_other_is_off_the_ground() -> None:
    poser = Poser(*manikin(scale=2), pad=20)
    labels = poser.labels(canned("walk", poser=poser))
    sole = labels[:, poser.anchor[1] - 1]
    for step, (down, up) in enumerate([SHINS, SHINS[::-1]]):
        frames = sole[4 * step : 4 * step + 4]
        assert (np.diff([np.flatnonzero(row == down).mean() for row in frames]) < 0).all()
        assert not (frames[1:] == up).any()


def test_legs_drawn_apart_do_not_limp() -> None:
    def unevenness(poser: Poser | None) -> int:
        feet = POSER.pose(canned("walk", poser=poser))[[0, 4], -15:] != CLEAR
        first, second = (int(np.ptp(np.nonzero(frame)[1])) for frame in feet)
        return abs(first - second)

    assert unevenness(POSER) <= 4 < 8 <= unevenness(None)
    bob = canned("walk", poser=POSER).roles[:, Role.CARRIED, DY]
    assert bob.any()
    assert np.array_equal(bob[:4], bob[4:])


def test_a_figure_without_legs_still_bobs() -> None:
    sprite, rig = manikin()
    poser = Poser(sprite, PartRig(tuple(part for part in rig.parts if not part.name.startswith("leg"))))
    assert canned("walk", poser=poser).roles[:, Role.CARRIED, DY].any()


def test_an_arm_that_holds_a_rifle_swings_less() -> None:
    sprite, rig = manikin()
    sprite.pixels[20, 7:20] = 0
    rifle = Part("rifle", (7, 19), (20, 20), (8, 20), 6, "arm_front_lower")
    laden, free = (
        canned("walk", poser=each) for each in (Poser(sprite, PartRig((*rig.parts, rifle))), POSER)
    )
    assert np.ptp(laden.roles[:, Role.ARM_FRONT, ANGLE]) < 2400 < np.ptp(free.roles[:, Role.ARM_FRONT, ANGLE])
    assert np.array_equal(laden.roles[:, Role.ARM_BACK], free.roles[:, Role.ARM_BACK])


def test_a_wrong_kind_or_count_says_what_to_do() -> None:
    with pytest.raises(Misuse, match='"walk"'):
        canned("wlak")
    with pytest.raises(Misuse, match="1 or more"):
        canned("walk", 0)
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        canned("walk", 10**9)


def test_the_frames_are_pinned_because_recipes_store_their_checksums() -> None:
    sums = [frame.checksum() for kind in KINDS for frame in POSER.strip(canned(kind, poser=POSER)).frames]
    assert hashlib.sha256("".join(sums).encode()).hexdigest()[:16] == "725fe642ef323e06"
