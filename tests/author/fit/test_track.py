import json

import numpy as np
import pytest

from bonesmith.author.fit.posing import copied, posed, setup_stance, visibility
from bonesmith.author.fit.search.parts import ANGLES, Window, backdrop, scores, softened, template
from bonesmith.author.fit.search.tree import Cell, Piece, arrangements
from bonesmith.author.fit.shot import Shot, Stance, Subject
from bonesmith.author.fit.track import track
from bonesmith.author.trial import trial_of
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.layout import BLOCK, BoneField, SlotField
from bonesmith.formats.viewport import framing
from support.fitting import SEEN
from support.ladder import LADDER

GREY, CLEAR = (232, 232, 232, 255), (0, 0, 0, 0)


def played(name, animation=None, times=()):
    """A rung's rig, and its stances at `times`."""
    motion = json.loads((LADDER / name / "motion.json").read_text())
    with trial_of(LADDER / name / "rig.json", motion) as trial:
        rig = trial.rig({})
    subject, stances = Subject(rig.model, rig.export, None), []
    for poses in subject.poser.at(animation, times) if times else ():
        arrays = [
            np.reshape(each, (poses.capacity, -1)) for each in (poses.values, poses.attachments, poses.order)
        ]
        stances += [Stance(*(each[row].copy() for each in arrays)) for row in range(poses.count)]
    return subject, stances


def filmed(subject, stances, *, fps=12, size=128, background=GREY):
    poses = posed(subject, stances)
    viewport = framing(drawn_bounds(poses), size)
    pictures = list(subject.painter.draw(poses, viewport, background=background))
    return Shot("x", [index / 12 for index in range(len(stances))], pictures, background, viewport, fps)


def assert_found(subject, shot, truth, tracked, within=0.6):
    for wanted, found in zip(truth, tracked.stances, strict=True):
        poses = posed(subject, [wanted, found])
        for slot in np.flatnonzero(visibility(subject, wanted, shot.viewport) >= SEEN).tolist():
            assert found.attachments[slot] == wanted.attachments[slot]
            theirs, ours = (np.reshape(poses.slot_vertices(row, slot), (-1, 2)) for row in (0, 1))
            assert np.hypot(*(theirs - ours).T).mean() * shot.viewport.scale < within


def index_of(things, name):
    return [each.name for each in things].index(name)


def test_a_part_scores_best_where_it_lies():
    art = np.zeros((15, 9, 4), np.uint8)
    art[2:13, 2:7], art[2:6, 2:7] = (200, 30, 30, 255), (30, 30, 200, 255)
    picture = np.zeros((40, 50, 4), np.uint8)
    picture[10:19, 20:35] = np.rot90(art, -1)
    scene = backdrop(softened(picture), softened(np.zeros_like(picture)))
    grid = scores(template(softened(art), (4.5, 7.5)), scene, Window(-5, -5, 60, 45))
    angle, y, x = np.unravel_index(grid.argmin(), grid.shape)
    assert (x - 5, y - 5) == (27, 14)
    assert np.degrees(ANGLES[angle]) == pytest.approx(90, abs=7)


def test_a_joint_outweighs_a_slightly_better_match_far_away():
    window = Window(0, 0, 30, 30)
    parent, child = np.zeros((2, len(ANGLES), 30, 30), np.float32)
    parent[15, 10, 10], child[15, 18, 10], child[15, 2, 25] = -100, -50, -60
    pieces = [Piece(-1, np.zeros(2), 0, 0, window, parent), Piece(0, np.array([8.0, 0]), 4, 6, window, child)]
    assert next(arrangements(pieces)) == [Cell(15, 10, 10), Cell(15, 18, 10)]


def test_a_walk_is_found_and_threads_change_nothing():
    subject, truth = played("robot", "walk", [index / 12 for index in range(6)])
    shot, calls = filmed(subject, truth, size=160), []
    one = track(subject, shot, threads=1)
    two = track(subject, shot, lambda *counts: calls.append(counts), threads=2)
    assert_found(subject, shot, truth, one)
    assert np.array_equal(*(world_vertices(posed(subject, each.stances)) for each in (one, two)))
    assert np.array_equal(one.visibility, two.visibility)
    assert [done for done, _ in calls] == list(range(1, calls[0][1] + 1))


@pytest.mark.parametrize(("size", "background"), [(128, CLEAR), (640, GREY)])
def test_key_poses_far_from_setup_are_found(size, background):
    subject, _ = played("lamp")
    truth = [setup_stance(subject), setup_stance(subject)]
    for stance, turns in zip(truth, [(-40, 70, 100), (50, -30, -120)], strict=True):
        bones = [index_of(subject.model.bones, name) for name in ("lower", "upper", "shade")]
        stance.values.reshape(-1, BLOCK)[bones, BoneField.ROTATION] += turns
    shot = filmed(subject, truth, fps=None, size=size, background=background)
    assert_found(subject, shot, truth, track(subject, shot))


def test_a_swap_a_draw_order_and_a_fade_are_found():
    subject, _ = played("owl")
    model, rest = subject.model, setup_stance(subject)
    blink, behind, faint = copied(rest), copied(rest), copied(rest)
    blink.attachments[index_of(model.slots, "eyes")] = index_of(model.attachments, "eyes_shut")
    body, wing = (index_of(model.slots, name) for name in ("body", "wing_r"))
    behind.order[[body, wing]] = wing, body
    alpha = (len(model.bones) + wing) * BLOCK + SlotField.ALPHA
    faint.values[alpha] = 0.5
    truth = [blink, behind, faint, rest, blink]
    shot = filmed(subject, truth)
    tracked = track(subject, shot)
    assert_found(subject, shot, truth, tracked)
    assert [each.order.tolist() for each in tracked.stances] == [each.order.tolist() for each in truth]
    assert [each.values[alpha] for each in tracked.stances] == pytest.approx([1, 1, 0.5, 1, 1], abs=0.03)


def test_pictures_of_something_else_or_of_nothing_still_give_finite_stances():
    (robot, _), (owl, _) = played("robot"), played("owl")
    shot = filmed(owl, [setup_stance(owl)] * 2, size=64)
    shot.pictures[1][:] = GREY
    tracked = track(robot, shot)
    assert tracked.visibility.shape == (2, len(robot.model.slots))
    assert np.isfinite(world_vertices(posed(robot, tracked.stances))).all()
