import json

import pytest
from PIL import Image

from bonesmith.base.findings import Misuse
from bonesmith.formats.spine.export import read_export
from support.needs import shared_data
from support.old_skeleton import tiny


def write(folder, files, images=None, **attachments):
    data = tiny("4.2")
    data["skeleton"] |= {"images": images} if images else {}
    for name, attachment in attachments.items():
        data["skins"][0]["attachments"]["hand"][name] = {"width": 4, "height": 4} | attachment
    (folder / "hero.json").write_text(json.dumps(data, indent=1))
    for width, file in enumerate(files, 1):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (width, 3)).save(folder / file)
    return folder


@pytest.mark.parametrize(
    ("images", "files"),
    [
        (".\\art\\", ["art/plain.png", "images/plain.png", "plain.png"]),
        ("C:/Users/artist/art/", ["images/plain.png", "plain.png"]),
        (None, ["plain.PNG", "images/other.png"]),
        (None, ["images/plain.png", "images/plain.jpg"]),
        (None, ["images/plain.webp"]),
    ],
)
def test_images_come_from_the_header_else_images_else_beside(tmp_path, images, files):
    export = read_export(write(tmp_path, files, images))
    assert export.findings == []
    assert export.page_path(0).samefile(tmp_path / files[0])
    (region,) = export.atlas.regions
    assert (region.name, region.width, region.original_height) == ("plain", 1, 3)


def test_sequences_subfolders_and_either_unicode_form_are_found(tmp_path):
    files = ["images/plain.png", "images/fx/e\u030108.png", "images/fx/e\u030109.png"]
    spark = {"path": "fx/\xe9", "sequence": {"count": 2, "start": 8, "digits": 2}}
    export = read_export(write(tmp_path, files, spark=spark))
    assert export.findings == []
    assert [region.name for region in export.atlas.regions] == ["plain", "fx/\xe908", "fx/\xe909"]
    assert all(export.page_path(index) for index in range(3))


def test_each_missing_or_damaged_image_is_one_finding(tmp_path):
    write(tmp_path, ["images/plain.png"], gone={"sequence": {"count": 3}}, torn={})
    (tmp_path / "images/torn.png").write_bytes(b"")
    findings = read_export(tmp_path).obstacles
    assert [each.code for each in findings] == ["A08_REGION_NAMES_MATCH_ATTACHMENTS", "IMAGE_UNREADABLE"]
    assert '"gone1.png"' in findings[0].message


def test_with_no_atlas_and_no_image_the_path_is_missing(tmp_path):
    with pytest.raises(Misuse, match=r'holds no atlas, and no loose image such as "plain\.png"'):
        read_export(write(tmp_path, []))


def test_a_real_rig_with_no_atlas_is_read_whole():
    export = read_export(shared_data("spine/4.2/squirrel"))
    assert export.findings == []
    assert len(export.atlas.pages) == len(export.atlas.regions) > 5
