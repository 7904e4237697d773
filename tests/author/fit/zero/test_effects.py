"""Effects around a still box, with art and motion that are known."""

import json
import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

from bonesmith.author.fit.posing import posed, setup_stance
from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.fit.zero.art import read_art
from bonesmith.author.fit.zero.effects.rigging import with_effects
from bonesmith.author.trial import trial_of
from bonesmith.engine.layout import BLOCK
from bonesmith.formats.viewport import Viewport

VIEW, BACKGROUND, FRAMES = Viewport(-80, -60, 160, 120, 1, 160, 120), (40, 50, 70, 255), 4


def rig_of(folder, blend, sparks):
    parts = {**dict.fromkeys(sparks, "spark"), "box": "box"}
    rig = {
        "spec": "rigc-rig/1",
        "name": "lit",
        "images": str(folder),
        "skeleton": {"width": 160, "height": 120},
        "bones": [{"name": "root"}, *({"name": name, "parent": "root"} for name in parts)],
        "slots": [
            {"name": name, "bone": name, "attachment": image, "blend": "normal" if name == "box" else blend}
            for name, image in parts.items()
        ],
        "skins": {"default": {name: {image: {"image": f"{image}.png"}} for name, image in parts.items()}},
    }
    (folder / "rig.json").write_text(json.dumps(rig))
    with trial_of(folder / "rig.json") as trial:
        built = trial.rig({"rest": {"duration": 0}})
    return rig, Subject(built.model, built.export, None)


def drawn(subject, stances):
    return subject.painter.draw(posed(subject, stances), VIEW, background=BACKGROUND)


@pytest.mark.parametrize("blend", ["additive", "normal"])
def test_tinted_fading_copies_get_slots_and_a_bare_rig_gets_none(tmp_path, blend):
    Image.new("RGBA", (30, 30), (200, 120, 40, 255)).save(tmp_path / "box.png")
    spark = Image.new("RGBA", (160, 160))
    ImageDraw.Draw(spark).polygon([(80, 4), (150, 120), (80, 150), (20, 100)], (240, 240, 240, 255))
    ImageDraw.Draw(spark).ellipse((60, 70, 100, 110), (120, 120, 120, 255))
    spark.resize((40, 40), Image.Resampling.BOX).save(tmp_path / "spark.png")
    _, truth = rig_of(tmp_path, blend, ["a", "b"])
    stances = [setup_stance(truth) for _ in range(FRAMES)]
    for frame, stance in enumerate(stances):
        blocks, size = stance.values.reshape(-1, BLOCK), 0.6 + 0.1 * frame
        blocks[1, :5], blocks[4, :4] = (15 * frame, 20 + 8 * frame, 5, size, size), (1, 0.5, 0.2, 0.8)
        blocks[2, :5], blocks[5, :4] = (100, -45, 6 * frame, 0.7, 0.7), (0.3, 1, 1, math.pow(0.7, frame))
    rig, subject = rig_of(tmp_path, blend, [])
    bare = Tracked([setup_stance(subject) for _ in stances], np.ones((FRAMES, 1)), VIEW)

    def found(pictures):
        shot = Shot("glow", list(range(FRAMES)), list(pictures), BACKGROUND, VIEW, 1)
        return with_effects(rig, subject, [bare], read_art(tmp_path)[0], [shot], tmp_path)

    assert found(drawn(subject, bare.stances))[0] is rig
    grown, ours, (tracked,) = found(drawn(truth, stances))
    slots = [(slot["name"], slot.get("blend", "normal")) for slot in grown["slots"]]
    assert slots == [("spark", blend), ("spark2", blend), ("box", "normal")]
    assert np.abs(drawn(ours, tracked.stances).astype(int) - drawn(truth, stances)).max() < 12
