"""Against the official WebGL renderer. BONESMITH_ALL_RIGS=1 takes every shared rig; -s prints the figures."""

import os

import numpy as np
import pytest

from bonesmith.formats.spine.document import BLEND_MODES
from support.canvas_rigs import clip, mesh, region, write_rig
from support.fidelity import frame_pairs, mean_difference
from support.needs import each_shared, shared_data

# Between them: straight and premultiplied pages, weighted meshes, clipping, two tints and additive slots.
QUICK = ["spine/4.3/alien/alien-ess.json", "spine/4.3/tank/tank-pro.json"]
RIGS = each_shared("spine/4.3/*/*.json") if os.environ.get("BONESMITH_ALL_RIGS") else QUICK
SKINS = {"goblins": "goblingirl", "mix-and-match": "full-skins/girl"}

ELL = [(-41.3, -38.1), (-37.2, 40.7), (2.9, 43.3), (-3.1, -4.3), (39.7, 1.9), (42.3, -41.7)]
KITE = [(0.3, -47.1), (-29.2, 10.3), (1.7, 33.1), (27.9, 11.3)]
CLIPS = {
    "convex outline": clip(KITE, end="normal"),
    "concave": clip(ELL, end="normal"),
    "anticlockwise": clip(ELL[::-1], end="normal"),
    "convex flag": clip(ELL, end="normal", convex=True),
    "inverse": clip(KITE, end="normal", inverse=True),
    "inverse concave": clip(ELL, end="normal", inverse=True),
    "no end": clip(ELL),
    "ends at itself": clip(ELL, end="outer"),
    "ends before itself": clip(ELL, end="under"),
    "ends at an empty slot": clip(ELL, end="additive"),
    "ends at a clip": clip(ELL, end="inner"),
}


@pytest.mark.parametrize("name", RIGS)
def test_real_rigs(name, tmp_path):
    skeleton = shared_data(name)
    pairs = frame_pairs(skeleton, tmp_path, fps=1.7, skin=SKINS.get(skeleton.parent.name))
    differences = [mean_difference(*pair[1:]) for pair in pairs if pair[3].any()]
    print(f"{skeleton.stem}: mean {np.mean(differences):.2f}, worst frame {max(differences):.2f}")  # noqa: T201
    assert max(differences) <= 1.0


def showing(**attachments):
    return {"slots": {slot: {"attachment": [{"name": name}]} for slot, name in attachments.items()}}


def sampler(folder):
    """A rig with a one-frame animation for each blend mode and each kind of clip."""
    art = {"plain": region("art", 80, 70, rotation=20), "tinted": mesh("art", 90, 90) | {"color": "c0ff80e0"}}
    slots = [
        {"name": "under", "attachment": "it", "shows": {"it": region("art", 100, 60, rotation=-70)}},
        {"name": "outer", "shows": CLIPS},
        {"name": "first", "shows": {"it": region("art", 110, 30, y=25)}},
        {"name": "inner", "shows": {"it": clip(KITE, end="normal")}},
        *({"name": mode, "blend": mode, "shows": art} for mode in BLEND_MODES),
        {"name": "last", "color": "ff8040c0", "shows": {"it": region("art", 110, 30, y=-25)}},
    ]
    animations = {f"{mode} {kind}": showing(**{mode: kind}) for mode in BLEND_MODES for kind in art}
    for mode, each in zip(BLEND_MODES, slots[4:8], strict=True):
        each["dark"] = "000000"
        animations[f"{mode} tinted"]["slots"][mode]["rgba2"] = [{"light": "ffb060d0", "dark": "2060c0"}]
    clipped = {"first": "it", "normal": "tinted", "last": "it"}
    animations |= {name: showing(outer=name, **clipped) for name in CLIPS}
    animations["nested"] = showing(outer="concave", inner="it", **clipped)
    animations["handed over"] = showing(outer="ends at a clip", inner="it", **clipped)
    page = np.random.default_rng(0).integers(0, 256, (12, 12, 4))
    return write_rig(
        folder, "page.png\nsize:12,12\nart\nbounds:0,0,12,12\n", {"page.png": page}, slots, animations
    )


def test_blend_modes_tints_and_clips(tmp_path):
    pairs = list(
        frame_pairs(sampler(tmp_path / "rig"), tmp_path / "out", fps=1, size=256, background="6080a0")
    )
    assert len(pairs) == 2 * len(BLEND_MODES) + len(CLIPS) + 2
    for name, ours, theirs, drawn in pairs:
        assert mean_difference(ours, theirs, drawn) <= 1.0, name
        # Only a few pixels along the cut edges may fall on the other side.
        assert (np.abs(ours.astype(int) - theirs).max(axis=2) > 8).sum() <= 40, name
