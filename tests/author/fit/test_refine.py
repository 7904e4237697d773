import io
import json

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from bonesmith.author.fit.posing import copied, posed, setup_stance, visibility
from bonesmith.author.fit.refine.descent import COARSE, SHARP, Frame, assess, refine
from bonesmith.author.fit.refine.limbs import mended
from bonesmith.author.fit.refine.reach import BEND, with_ik, without_ik
from bonesmith.author.fit.refine.trials import faded, reordered
from bonesmith.author.fit.refine.unknowns import constraint_start
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.author.trial import trial_of
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.layout import BLOCK, BoneField, SlotField
from bonesmith.formats.viewport import framing
from support.ladder import LADDER, rung

GREY, CLEAR = (200, 210, 230, 255), (0, 0, 0, 0)


class Still:
    """A rung, a third of the way through its first animation."""

    def __init__(self, name, rig=None):
        motion = json.loads((LADDER / name / "motion.json").read_text())
        animation = next(iter(motion["animations"].values()))
        with trial_of(rig or LADDER / name / "rig.json", motion | {"animations": {}}) as trial:
            built = trial.rig({"x": animation})
        self.subject = Subject(built.model, built.export, None)
        self.model = self.subject.model
        self.played = poses = next(self.subject.poser.at("x", [animation["duration"] / 3]))
        self.truth = Stance(*map(np.array, (poses.values, poses.attachments, poses.order)))
        self.viewport = framing(drawn_bounds(poses), 160, margin=0.1)

    def picture(self, background=GREY):
        poses = posed(self.subject, [self.truth])
        return self.subject.painter.draw(poses, self.viewport, background=background)[0]

    def frame(self, background=GREY, picture=None):
        picture = self.picture(background) if picture is None else picture
        return Frame(self.subject, picture, background, self.viewport)

    def bone(self, name):
        return [each.name for each in self.model.bones].index(name)

    def slot(self, name):
        return [each.name for each in self.model.slots].index(name)

    def tint(self, stance, name):
        return stance.values[BLOCK * (len(self.model.bones) + self.slot(name)) :][:4]

    def shaken(self):
        stance, count, random = copied(self.truth), len(self.model.bones), np.random.default_rng(1)
        blocks = stance.values.reshape(-1, BLOCK)[1:count]
        blocks[:, :3] += random.uniform(-1, 1, (count - 1, 3)) * (3, *[1 / self.viewport.scale] * 2)
        return stance

    def error(self, stance):
        """The worst mean distance, in pixels, of a slot that is at least half visible."""
        poses, seen = (
            posed(self.subject, [self.truth, stance]),
            visibility(self.subject, self.truth, self.viewport),
        )
        gaps = (
            np.subtract(*(poses.slot_vertices(row, slot) for row in (0, 1)))
            for slot in np.flatnonzero(seen > 0.5)
        )
        return max(np.hypot(*each.reshape(-1, 2).T).mean() for each in gaps) * self.viewport.scale


def edited(name, folder, edit):
    project = rung(name, folder)
    edit(project.rig)
    (folder / "edited.json").write_text(json.dumps(project.rig))
    return Still(name, folder / "edited.json")


def named(entries, name):
    return next(each for each in entries if each["name"] == name)


@pytest.mark.parametrize("name", ["robot", "fish"])
def test_a_stance_poses_as_its_animation_does(name):
    still = Still(name)
    assert np.allclose(
        world_vertices(posed(still.subject, [still.truth])), world_vertices(still.played), atol=1e-6
    )


@pytest.mark.parametrize("background", [GREY, CLEAR, (160, 20, 20, 255)])
@pytest.mark.parametrize("name", ["lamp", "fish", "robot"])
def test_regions_meshes_and_ik_limbs_are_found_from_nearby(name, background):
    still = Still(name)
    start = still.shaken()
    fit = refine(still.frame(background), start)
    assert still.error(start) > 1
    assert still.error(fit.stance) < 0.1
    assert fit.survey.bad.max() < 0.01


def test_compression_noise_costs_little():
    still, file = Still("robot"), io.BytesIO()
    Image.fromarray(still.picture()).convert("RGB").save(file, "JPEG", quality=70)
    frame = still.frame(picture=np.asarray(Image.open(file).convert("RGBA")))
    fit = faded(frame, refine(frame, still.shaken()))
    assert still.error(fit.stance) < 0.4
    slots = slice(BLOCK * len(still.model.bones), None)
    assert np.array_equal(fit.stance.values[slots], still.truth.values[slots])


@pytest.mark.parametrize("blend", ["additive", "multiply", "screen"])
def test_a_blended_part_is_found_too(blend, tmp_path):
    still = edited("robot", tmp_path, lambda rig: named(rig["slots"], "arm_r").update(blend=blend))
    fit = refine(still.frame((90, 90, 110, 255)), still.shaken())
    assert still.error(fit.stance) < 0.15
    assert fit.survey.errors.max() < 0.15


def test_what_is_clipped_away_is_not_looked_for(tmp_path):
    def clip(rig):
        rig["slots"].insert(-2, {"name": "mask", "bone": "root", "attachment": "mask"})
        outline = [-200, 0, 200, 0, 200, 310, -200, 330]
        mask = {"type": "clipping", "end": "head", "vertexCount": 4, "vertices": outline}
        rig["skins"]["default"]["mask"] = {"mask": mask}

    still = edited("robot", tmp_path, clip)
    assert not np.array_equal(still.picture(), Still("robot").picture())
    fit = refine(still.frame(), still.shaken())
    assert still.error(fit.stance) < 0.1
    assert fit.survey.bad.max() < 0.01


def test_the_equations_are_the_slope_of_the_loss():
    still = Still("fish")
    view, stance, bone = still.frame().at(COARSE), still.shaken(), still.bone("tail")
    at, nudge, losses, worlds = BLOCK * bone + BoneField.ROTATION, 0.02, [], []
    for turn in (nudge, -2 * nudge, nudge):
        stance.values[at] += turn
        poses = posed(still.subject, [stance])
        losses.append(view.draw(poses))
        worlds.append(np.reshape(poses.world, (-1, 6))[bone])
    _, gradient = view.equations(np.array([bone]))
    assert 2 * gradient @ (worlds[0] - worlds[1]) == pytest.approx(losses[0] - losses[1], rel=0.05)


def test_a_subset_moves_only_its_bones_and_their_targets():
    still = Still("robot")
    start, foot = copied(still.truth), still.bone("foot_r")
    start.values[BLOCK * foot + BoneField.X] += 2 / still.viewport.scale
    fit = refine(still.frame(), start, bones=[still.bone("shin_r")])
    changed = set(np.flatnonzero(fit.stance.values != start.values) // BLOCK)
    assert foot in changed
    assert changed <= {foot, still.bone("shin_r")}
    assert still.error(fit.stance) < 0.1


def test_a_bone_that_nothing_shows_stays_at_its_prior():
    still = Still("robot")
    still.truth.attachments[still.slot("head")] = -1
    head = slice(BLOCK * still.bone("head"), BLOCK * (still.bone("head") + 1))
    start = still.shaken()
    assert np.array_equal(refine(still.frame(), start, prior=start).stance.values[head], start.values[head])


def test_nothing_to_draw_or_nothing_to_see_is_no_error():
    still = Still("lamp")
    bare = replace(still.truth, attachments=np.full_like(still.truth.attachments, -1))
    for bones in (None, [], [1]):
        assert np.array_equal(refine(still.frame(), bare, bones=bones).stance.values, bare.values)
    blank = still.frame(picture=np.zeros_like(still.picture()) + np.uint8(GREY))
    assert np.isfinite(refine(blank, still.truth).stance.values).all()


def test_a_misplaced_part_is_the_one_with_bad_pixels():
    still = Still("robot")
    stance = copied(still.truth)
    stance.values[BLOCK * still.bone("head") + BoneField.X] += 40
    survey = assess(still.frame(), stance).survey
    assert survey.bad.argmax() == still.slot("head")
    assert survey.visibility == pytest.approx(visibility(still.subject, stance, still.viewport), abs=0.02)


def test_shear_is_found():
    still = Still("robot")
    start, at = copied(still.truth), BLOCK * still.bone("head") + BoneField.SHEAR_Y
    still.truth.values[at] = 4
    assert refine(still.frame(), start, levels=[COARSE, SHARP], steps=20).stance.values[at] == pytest.approx(
        4, abs=0.3
    )


@pytest.mark.parametrize("tint", [(1, 1, 1, 0.4), (1, 0.5, 0.3, 1)])
def test_fades_are_found_and_undone(tint):
    still = Still("robot")
    plain, start = still.frame(), copied(still.truth)
    still.tint(still.truth, "head")[:] = tint
    frame = still.frame()
    found = faded(frame, assess(frame, start)).stance
    assert still.tint(found, "head") == pytest.approx(tint, abs=0.03)
    assert np.array_equal(faded(plain, assess(plain, found)).stance.values, start.values)


def test_a_faint_part_in_a_slot_that_is_empty_at_rest_is_found(tmp_path):
    still = edited("robot", tmp_path, lambda rig: named(rig["slots"], "head").update(color="ffffff00"))
    start = copied(still.truth)
    start.attachments[still.slot("head")] = -1
    still.tint(still.truth, "head")[SlotField.ALPHA] = 0.03
    frame = still.frame()
    found = faded(frame, assess(frame, start)).stance
    assert np.array_equal(found.attachments, still.truth.attachments)
    assert still.tint(found, "head")[SlotField.ALPHA] == pytest.approx(0.03, abs=0.01)


def test_a_change_of_draw_order_is_found():
    still = Still("robot")
    start = copied(still.truth)
    still.truth.order[:] = np.roll(still.truth.order, -1)
    frame = still.frame()
    before = assess(frame, start)
    assert before.survey.bad.max() > 0.05
    assert reordered(frame, before).survey.bad.max() < 0.01


@pytest.mark.parametrize("bend", [1, -1])
def test_ik_comes_off_and_goes_back_on_bending_either_way(bend):
    still = Still("robot")
    subject, loose = still.subject, without_ik(still.subject)
    rests = (world_vertices(posed(each, [setup_stance(each)])) for each in (subject, loose))
    assert np.allclose(*rests, atol=1e-4)
    at = constraint_start(still.model, 0) + BEND
    still.truth.values[at] = bend
    stance = replace(still.truth, values=np.array(posed(subject, [still.truth]).values))
    stance.values[constraint_start(still.model, 0) :] = loose.model.setup[constraint_start(still.model, 0) :]
    shot = Shot("x", [0.0], [still.picture()], GREY, still.viewport, None)
    (found,) = with_ik(
        subject, shot, Tracked([stance], np.ones((1, len(stance.order))), still.viewport)
    ).stances
    assert np.array_equal(found.values[at - BEND :], still.truth.values[at - BEND :])
    assert still.error(found) < 0.1


def test_a_lost_ik_limb_is_mended_from_another_frame():
    still = Still("robot")
    frame, lost = still.frame(), copied(still.truth)
    lost.values[BLOCK * still.bone("foot_l") + BoneField.Y] += 30
    lost.values[constraint_start(still.model, 1) + BEND] *= -1
    before = assess(frame, lost)
    assert before.survey.bad.max() > 0.2
    found = mended(frame, before, [0, 1], [still.shaken()])
    assert still.error(lost) > 10
    assert still.error(found.stance) < 1
    assert found.energy < before.energy / 20
