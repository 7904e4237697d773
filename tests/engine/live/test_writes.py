import math

import pytest

from bonesmith.engine.live.kernels._writes import Writes
from support.steering import chain


def test_a_write_is_absolute_and_lasts_one_frame():
    rig = chain({}, {"rotation": 10, "x": 5, "scaleX": 2})
    rig.writes.write(1, 30, (1, 2), (3, -4))
    rig.step()
    assert rig.local(1) == (30, 1, 2, 3, -4)
    rig.step()
    assert rig.local(1) == (10, 5, 0, 2, 1)


def test_channels_are_apart_and_the_last_write_of_each_wins():
    rig = chain({})
    rig.animation.write(0, None, None, (2, 3))
    rig.writes.write(0, 30, (1, 2), None)
    rig.writes.write(0, 0, None, None)
    rig.step()
    assert rig.local(0) == (0, 1, 2, 2, 3)


def test_every_bone_can_be_written_in_one_frame():
    rig = chain(*[{}] * 40)
    for bone in reversed(range(40)):
        rig.writes.write(bone, bone, None, None)
    rig.step()
    assert [rig.local(bone)[0] for bone in range(40)] == list(range(40))


def test_load_undoes_the_writes_since_save():
    rig = chain({}, {})
    rig.writes.write(0, 30, None, (2, 2))
    saved = rig.writes.save()
    rig.writes.write(0, 50, (1, 1), None)
    rig.writes.write(1, 50, None, None)
    rig.writes.load(saved)
    rig.step()
    assert (rig.local(0), rig.local(1)) == ((30, 0, 0, 2, 2), (0, 0, 0, 1, 1))
    assert rig.writes.save() == ()


@pytest.mark.parametrize(
    "arguments", [(-1, 0), (2, 0), (0, math.nan), (0, 5, (math.inf, 0)), (0, 5, None, (1,)), (0, "up")]
)
def test_a_refused_write_leaves_nothing(arguments):
    writes = Writes(2)
    with pytest.raises((ValueError, TypeError)):
        writes.write(*arguments)
    assert writes.save() == ()


def test_writes_made_for_a_larger_rig_skip_the_bones_that_are_not_there():
    rig, writes = chain({}), Writes(500)
    rig.actor.drive(1, writes)
    writes.write(499, 1, (1, 1), (1, 1))
    writes.write(0, 7, None, None)
    rig.step()
    assert rig.local(0)[0] == 7
