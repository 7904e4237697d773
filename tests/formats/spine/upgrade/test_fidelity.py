"""Upgraded data against the original in its own runtime."""

import json
import shutil

import pytest

from bonesmith.formats.spine.export import read_export
from support.needs import each_shared, shared_data
from support.old_skeleton import OldSkeleton, tiny, write_skeleton, write_upgraded
from support.oracle import ask, assert_close

VERSIONS = ("3.8", "4.0", "4.1", "4.2")
REAL = [name for version in VERSIONS for name in each_shared(f"spine/{version}/*/*.json")]


def distance(worst):
    return float("inf") if worst["mismatches"] else max(worst["bone"]["value"], worst["vertex"]["value"])


def tolerance(version):
    return 0.1 if version == "3.8" else 0.01


@pytest.mark.parametrize("name", REAL)
def test_real_exports_play_as_they_did(name, tmp_path):
    original = shared_data(name)
    export = read_export(original)
    if any(constraint.type == "physics" for constraint in export.sound_document().constraints):
        assert ["physics differently" in finding.message for finding in export.findings] == [True]
        return
    assert export.findings == []
    (tmp_path / "new.json").write_text(json.dumps(export.source.data))
    shutil.copyfile(export.atlas.file, tmp_path / "new.atlas")
    assert_close(ask("compare", original, tmp_path / "new.json", fps="13"))


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(("most", "least_silent"), [(0, 18), (1, 12), (3, 2)])
def test_random_skeletons_play_as_they_did_or_say_why_not(version, most, least_silent, tmp_path):
    silent = 0
    for seed in range(20, 50):
        data = OldSkeleton(seed, version, most=most, tame=seed % 2).document()
        original = write_skeleton(tmp_path, "old", data)
        upgraded, export = write_upgraded(original)
        if not export.caveats:
            silent += 1
            worst = ask("compare", original, upgraded, fps="7")
            assert distance(worst) <= tolerance(version), (seed, worst)
            # 4.3 clamps an alpha key that overshoots; nothing else about colour may differ.
            assert worst["color"]["value"] < (1e-4 if version == "3.8" else 0.21), (seed, worst)
    assert silent >= least_silent


def transform(version, bone=None, source=None, **fields):
    """A rig whose "arm" follows "aim" as that turns. Mixes that are not given are 0."""
    mixes = ["mixRotate", "mixX", "mixScaleX", "mixShearY"]
    if version == "3.8":
        old = dict(zip(mixes, ["rotateMix", "translateMix", "scaleMix", "shearMix"], strict=True))
        mixes, fields = old.values(), {old.get(name, name): value for name, value in fields.items()}
    constraint = {"name": "c", "bones": ["arm"], "target": "aim"} | dict.fromkeys(mixes, 0) | fields
    data = tiny(version, transform=[constraint])
    data["bones"][1] |= bone or {}
    data["bones"][3] |= source or {}
    return data


def ik(version, parent=None, child=None, **fields):
    data = tiny(version, ik=[{"name": "c", "bones": ["arm", "hand"], "target": "aim"} | fields])
    data["bones"][1] |= parent or {}
    data["bones"][2] |= child or {}
    return data


EVERY_MIX = {"mixRotate": 0.6, "mixX": 0.4, "mixScaleX": 0.5, "mixShearY": 1}
OFFSETS = {"rotation": 20, "x": 5, "y": -7, "scaleX": 0.2, "scaleY": 0.1, "shearY": 9}
SAME = {
    f"{version} local={local} relative={relative}": transform(
        version, None, {"scaleX": 1.5, "shearY": 12}, local=local, relative=relative, **EVERY_MIX, **OFFSETS
    )
    for version in VERSIONS
    for local in (False, True)
    for relative in (False, True)
    if (version, local, relative) != ("3.8", True, False)
} | {
    "a local scale divided by the bone's own": transform(
        "4.2", {"scaleX": 2, "scaleY": 0.5}, {"scaleX": 1.5}, local=True, mixScaleX=0.4, scaleY=0.3
    ),
    "a local angle the short way": transform(
        "4.1", {"rotation": -170}, {"rotation": 100}, local=True, mixRotate=0.5
    ),
    "a negative shear mix": transform("4.2", None, {"shearY": 30}, mixShearY=-1, mixX=1),
    "a negative scale mix in 3.8": transform("3.8", None, {"scaleX": 1.5}, mixScaleX=-1, mixX=1),
    "3.8 local but for shear": transform("3.8", local=True, **EVERY_MIX | {"mixShearY": 0}, **OFFSETS),
    "y without x": transform("4.2", mixY=0.5),
    "uniform on two bones in 3.8": ik("3.8", stretch=True, uniform=True),
    "uniform on two bones": ik("4.0", stretch=True, uniform=True),
}
DIFFERENT = {
    "does not inherit normally": ik("4.1", child={"transform": "noScale"}),
    "keeps the shear": ik("4.2", parent={"shearY": 20}),
    "frame by frame": transform("3.8", local=True, mixShearY=0.5, shearY=20),
    "to y = 0": ik("3.8", child={"y": 9}, stretch=True),
    "short way round": transform("4.1", None, {"rotation": 160}, local=True, mixRotate=0.5),
    "reverses the shear offset": transform("4.2", None, {"scaleX": -1}, mixShearY=1, shearY=20),
    "passes 180 degrees": transform("4.2", None, {"rotation": 80}, relative=True, mixShearY=0.5),
    "divides a local scale": transform("4.2", {"scaleX": 2}, local=True, mixScaleX=1, bones=["arm", "hand"]),
    "before its parent has moved": transform("4.2", local=True, mixRotate=1, bones=["hand", "arm"]),
}


@pytest.mark.parametrize("name", SAME)
def test_what_a_field_can_make_up_for_plays_alike_with_no_warning(name, tmp_path):
    original = write_skeleton(tmp_path, "old", SAME[name])
    upgraded, export = write_upgraded(original)
    assert export.findings == []
    assert_close(ask("compare", original, upgraded))


@pytest.mark.parametrize("words", DIFFERENT)
def test_a_warning_names_the_constraint_and_the_difference_is_real(words, tmp_path):
    original = write_skeleton(tmp_path, "old", DIFFERENT[words])
    upgraded, export = write_upgraded(original)
    (finding,) = export.findings
    assert (finding.code, finding.severity) == ("VERSION_PLAYS_DIFFERENTLY", "warn")
    assert words in finding.message
    assert 'constraint "c"' in finding.message
    assert finding.pointer in ("/ik/0", "/transform/0")
    assert distance(ask("compare", original, upgraded)) > 0.1


@pytest.mark.parametrize("order", [0, 7])
def test_a_constraint_whose_order_is_never_reached_stays_idle(order, tmp_path):
    data = ik("4.2") | {"transform": transform("4.2", mixX=1, order=order, skin=True)["transform"]}
    data["skins"][0]["transform"] = ["c"]
    original = write_skeleton(tmp_path, "old", data)
    upgraded, export = write_upgraded(original)
    assert [(each.code, each.pointer) for each in export.findings] == [
        ("VERSION_DATA_IGNORED", "/transform/0/order")
    ]
    assert_close(ask("compare", original, upgraded))


@pytest.mark.parametrize("angles", [(0, 180, 0), (10.3, 190.3, -169.7), (350, 10, 725), (170, -170, 20)])
def test_3_8_turns_the_short_way(angles, tmp_path):
    data = tiny("3.8")
    keys = [{"time": time, "angle": angle, "curve": 0.3, "c3": 0.6} for time, angle in enumerate(angles)]
    data["animations"]["move"]["bones"]["arm"] = {"rotate": keys}
    original = write_skeleton(tmp_path, "old", data)
    assert_close(ask("compare", original, write_upgraded(original)[0]))
