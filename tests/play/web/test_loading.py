import json
from pathlib import Path

import pytest

from support.exports import REMOVE, Specimen, put
from support.web import node, served, write_model

HERE = Path(__file__).parent
LOAD = """async (url) => {
  const { loadModel } = await import("/player/index.js");
  return loadModel({ modelUrl: url }).then((assets) => assets.images.length, (error) => error.message);
}"""


@pytest.fixture
def model(tmp_path):
    return write_model(Specimen(tmp_path).write(), tmp_path / "rig")


def loading(site, url="rig/skeleton.model.json"):
    return site.open().evaluate(LOAD, url)


def test_an_image_from_another_origin_is_refused_with_a_hint(site, model):
    script = """async (other) => {
      const { loadModel } = await import("/player/index.js");
      const source = { modelUrl: "rig/skeleton.model.json", imageUrl: (path) => `${other}/rig/${path}` };
      return loadModel(source).catch((error) => error.message);
    }"""
    with served(site.folder) as other:
        assert "CORS" in site.open().evaluate(script, other)


def test_a_builds_own_model_finds_images_with_any_name(site, cli, tmp_path):
    (tmp_path / "art #1").mkdir()
    Specimen(tmp_path).page("art #1/头 100%?.png")
    rig = {
        "spec": "rigc-rig/1",
        "name": "box",
        "images": "art #1",
        "skeleton": {"width": 8, "height": 8},
        "bones": [{"name": "root"}],
        "slots": [{"name": "head", "bone": "root", "attachment": "head"}],
        "skins": {"default": {"head": {"head": {"image": "头 100%?.png"}}}},
    }
    motion = {"spec": "rigc-motion/1", "archetype": "box", "animations": {}}
    for name, spec in (("rig", rig), ("motion", motion)):
        (tmp_path / f"{name}.json").write_text(json.dumps(spec))
    built = cli(
        "build",
        "--rig",
        tmp_path / "rig.json",
        "--motion",
        tmp_path / "motion.json",
        "--out",
        tmp_path / "rig",
    )
    assert built.code == 0, built.out
    assert loading(site) == 1


def test_a_missing_image_is_named(site, model):
    (model.parent / "page-1.png").unlink()
    assert 'image "page-1.png" of model "rig/skeleton.model.json" is missing' in loading(site)


def test_a_missing_model_is_named(site):
    assert loading(site, "none.json") == 'model "none.json" could not be fetched: HTTP 404'


def test_a_model_cut_short_is_named(site, model):
    model.write_bytes(model.read_bytes()[:500])
    assert loading(site).startswith('model "rig/skeleton.model.json" is not JSON')


def test_a_spine_export_gets_advice(site, model):
    assert "a Spine export; make a model of it with `bonesmith web`" in loading(site, "skeleton.json")


@pytest.mark.parametrize(
    ("pointer", "value", "said"),
    [
        ("/spec", "bonesmith-model/2", 'is "bonesmith-model/2", and this player reads "bonesmith-model/1"'),
        ("/bones/1/parent", 5, "is damaged at /bones/1"),
        ("/slots/0/name", REMOVE, "is damaged at /slots/0/name"),
        ("/triangles/0", 99, "is damaged at /attachments/0"),
        ("/keys", REMOVE, "is damaged at /keys"),
    ],
)
def test_a_bad_model_is_named_with_its_fault(site, model, pointer, value, said):
    data = json.loads(model.read_text())
    put(data, pointer, value)
    model.write_text(json.dumps(data))
    assert loading(site).startswith(f'model "rig/skeleton.model.json" {said}')


def test_any_one_damaged_field_is_refused_by_name_or_plays(model):
    outcome = node(HERE / "damage.mjs", model)
    assert outcome["crashes"] == []
    assert outcome["refused"] > 1000


def test_the_first_released_format_still_plays():
    stored = HERE.parents[1] / "stored" / "model-1"
    expected = json.loads((stored / "pose.json").read_text())
    posed = node(HERE / "stored.mjs", stored / "skeleton.model.json", expected["animation"], expected["time"])
    assert [slot["slot"] for slot in posed["slots"]] == [slot["slot"] for slot in expected["slots"]]
    for ours, theirs in zip(posed["slots"], expected["slots"], strict=True):
        assert ours["vertices"] == pytest.approx(theirs["vertices"], abs=0.01)
