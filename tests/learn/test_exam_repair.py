"""The repair task's grader names the slot that is out of order."""

import pytest

from bonesmith.learn.exam.figure import rebuilt
from bonesmith.learn.exam.tasks.repair import TASK
from bonesmith.learn.exam.wren import motion_spec, named, rig_spec, write_project


@pytest.mark.parametrize(
    ("slot", "before", "told"),
    [
        ("arm_r", "torso", 'in front of "torso", "satchel", so list it after "satchel"'),
        ("hair_back", "sidelock", "behind "),
    ],
)
def test_the_slot_that_is_out_of_order_is_named_with_its_place(tmp_path, slot, before, told):
    rig = rig_spec()
    slots, moved = rig["slots"], named(rig["slots"], slot)

    def order(beside, after):
        slots.remove(moved)
        slots.insert(slots.index(named(slots, beside)) + after, moved)
        folder = tmp_path / beside
        write_project(folder, rig, motion_spec("walk"))
        figure, _ = rebuilt(folder, folder / "rebuilt")
        return next(each for each in TASK.measure(figure) if each.bar.name == "order")

    detail = order(before, False).detail
    assert detail.startswith(f'"{slot}" is out of place: it belongs {told}') and ";" not in detail
    word, beside = detail.split()[-2:]
    assert order(beside.strip('"'), word == "after").value == 0
