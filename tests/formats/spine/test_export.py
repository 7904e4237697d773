import json

import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.formats.spine.export import read_export
from bonesmith.formats.spine.locating import find_atlas, find_skeleton
from support.exports import BODY, Specimen

SKELETON = '{"skeleton": {}, "bones": [{"name": "spec"}]}'


def test_a_folders_only_skeleton_is_found_among_other_files(tmp_path):
    others = {"hero.skel": "", "._hero.json": SKELETON, "rig.json": '{"spec": "rigc-rig/1", "bones": []}'}
    for name, text in {"hero.json": SKELETON, "package.json": "{}", **others}.items():
        (tmp_path / name).write_text(text)
    assert find_skeleton(tmp_path).name == "hero.json"
    (tmp_path / "foe.spinejson").touch()
    with pytest.raises(Misuse, match="more than one skeleton"):
        find_skeleton(tmp_path)
    (tmp_path / "skeleton.json").touch()
    assert find_skeleton(tmp_path).name == "skeleton.json"


def test_the_atlas_is_the_only_one_or_the_one_named_alike(tmp_path):
    skeleton = tmp_path / "hero-pro.json"
    with pytest.raises(Misuse, match="holds no atlas"):
        find_atlas(skeleton)
    for name in ("other.atlas", "hero.atlas.txt", "hero-pro.atlas"):
        (tmp_path / name).touch()
        assert find_atlas(skeleton).name == name


@pytest.mark.parametrize(
    ("name", "prefix", "encoding", "warns"),
    [
        ("skeleton.json", "", "utf-8-sig", True),
        ("skeleton.json", "", "utf-16", True),
        ("skeleton.json", "// mine\n", "utf-8", True),
        ("skeleton.atlas", "", "utf-16", True),
        ("skeleton.atlas", "", "utf-8-sig", False),
    ],
)
def test_what_runtimes_throw_on_is_read_with_a_warning(tmp_path, name, prefix, encoding, warns):
    plain = read_export(Specimen(tmp_path).write())
    (tmp_path / name).write_text(prefix + (tmp_path / name).read_text(), encoding=encoding)
    export = read_export(tmp_path)
    assert (export.sound_document(), export.atlas) == (plain.document, plain.atlas)
    assert [(each.code[:3], each.severity) for each in export.findings] == [("A00", "warn")] * warns


def test_whole_numbers_written_with_a_point_mean_the_same(tmp_path):
    specimen = Specimen(tmp_path)
    plain = specimen.export().sound_document()
    specimen.skeleton = json.loads(json.dumps(specimen.skeleton), parse_int=float)
    assert specimen.export().sound_document() == plain


def test_reading_refuses_only_what_cannot_be_posed(tmp_path):
    specimen = Specimen(tmp_path).edit({f"{BODY}/width": 0, "/constraints/1/mix": 0})
    specimen.atlas = specimen.atlas.replace("\nbody\n", "\n\nbody \n")
    assert len(specimen.export().sound_document().bones) == 9
    with pytest.raises(Refused, match="A00_ROUNDTRIP_PARSE"):
        specimen.edit({"/bones/1/x": "1"}).export().sound_document()


@pytest.mark.parametrize("name", ["hero.atlas", "hero.atlas.txt", "hero.PNG", "hero.spine"])
def test_a_file_from_beside_the_skeleton_is_not_taken_for_it(tmp_path, name):
    (tmp_path / name).touch()
    with pytest.raises(Misuse, match="not an exported skeleton"):
        find_skeleton(tmp_path / name)
