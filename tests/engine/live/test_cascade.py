"""The inherit modes of top-down rigs, in which rotations add and scales multiply."""

import cmath
import math
import random

import pytest

from bonesmith.engine.layout import Cascade
from support.steering import chain


@pytest.mark.parametrize("seed", range(20))
def test_a_random_tree_follows_the_formula(seed):
    chance = random.Random(seed)

    def scale():
        return chance.choice([1, 0, -1, *(chance.uniform(-2, 2) for _ in range(9))])

    parents = [None, *(chance.randrange(index) for index in range(1, 8))]
    modes = [chance.choice(list(Cascade)) for _ in parents]
    rig = chain({}, *({"parent": f"b{parent}"} for parent in parents[1:]), cascades=modes)
    home, stretch = complex(40, -7), (scale(), scale())
    rig.actor.place(home.real, home.imag, *stretch)
    expected = {None: (0j, 0, 1, 1)}
    for bone, parent in enumerate(parents):
        rotation, x, y = (chance.uniform(-200, 200) for _ in range(3))
        wide, tall = scale(), scale()
        rig.writes.write(bone, rotation, (x, y), (wide, tall))
        origin, turned, above_wide, above_tall = expected[parent]
        origin += complex(x * above_wide, y * above_tall) * cmath.rect(1, math.radians(turned))
        if modes[bone] == Cascade.WHOLE:
            wide, tall = wide * above_wide, tall * above_tall
        expected[bone] = (origin, turned + rotation, wide, tall)
    rig.step()

    def placed(point):
        return complex(point.real * stretch[0], point.imag * stretch[1])

    for bone in range(len(parents)):
        origin, rotation, wide, tall = expected[bone]
        facing = cmath.rect(1, math.radians(rotation))
        a, b, c, d, x, y = rig.poses.bone(0, bone)
        assert complex(x, y) == pytest.approx(home + placed(origin), abs=1e-3)
        assert complex(a, c) == pytest.approx(placed(facing * wide), abs=1e-5)
        assert complex(b, d) == pytest.approx(placed(facing * 1j * tall), abs=1e-5)


def test_a_foot_with_its_own_scale_follows_a_flipped_leg_without_flipping():
    rig = chain({"scaleY": -2}, {"y": 10}, cascades=[Cascade.WHOLE, Cascade.OWN_SCALE])
    rig.step()
    assert rig.poses.bone(0, 1) == pytest.approx((1, 0, 0, 1, 0, -20))
