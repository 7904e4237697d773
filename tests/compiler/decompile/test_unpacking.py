"""The loose images that an import writes."""

import json

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from bonesmith.base.pixels import read_pixels
from bonesmith.engine.draw.textures import premultiplied
from bonesmith.formats.spine.unpack import straight
from support.roundtrip import bonesmith, rebuild

ART = np.random.default_rng(1).integers(1, 256, (4, 8, 4), np.uint8)
TRIANGLE = {"type": "mesh", "triangles": [0, 1, 2], "vertices": [0, 0, 0, -9, 9, 0]}
REGION = {"width": 8, "height": 4}


def export(folder, page, regions, attachments, header=""):
    """One slot for each attachment, and one page. `regions` is the atlas's text after the page's."""
    Image.fromarray(page).save(folder / "page.png")
    size = "" if "size" in header else f"size: {page.shape[1]}, {page.shape[0]}\n"
    (folder / "rig.atlas").write_text(f"page.png\n{size}{header}{regions}", encoding="utf-8")
    skeleton = {
        "skeleton": {"spine": "4.3.75", "hash": "h"},
        "bones": [{"name": "root"}],
        "slots": [
            {"name": f"s{n}", "bone": "root", "attachment": name} for n, name in enumerate(attachments)
        ],
        "skins": [
            {
                "name": "default",
                "attachments": {f"s{n}": dict([each]) for n, each in enumerate(attachments.items())},
            }
        ],
    }
    (folder / "rig.skeleton.json").write_text(json.dumps(skeleton))
    return folder / "rig.skeleton.json"


class Imported:
    def __init__(self, skeleton):
        self.folder = skeleton.parent / "specs"
        outcome = bonesmith("import", skeleton, "--out", self.folder)
        self.findings = {each["code"]: each for each in outcome["findings"]}
        self.rig = json.loads((self.folder / "rig.json").read_text(encoding="utf-8"))

    def pixels(self, name):
        return read_pixels(self.folder / "images" / name)


def on_page(art):
    page = np.zeros((16, 16, 4), np.uint8)
    page[3 : 3 + art.shape[0], 2 : 2 + art.shape[1]] = art
    return page


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_region_comes_out_upright_with_its_margins(tmp_path, degrees):
    regions = f"art\nbounds: 2, 3, 8, 4\noffsets: 1, 4, 12, 10\nrotate: {degrees}\n"
    imported = Imported(export(tmp_path, on_page(np.rot90(ART, degrees // 90)), regions, {"art": REGION}))
    assert np.array_equal(imported.pixels("art.png"), np.pad(ART, ((2, 4), (1, 3), (0, 0))))
    assert imported.rig["trim"] == {"art": [1, 2, 8, 4]}
    assert imported.findings == {}


def test_every_premultiplied_texel_comes_back_when_premultiplied_again():
    colour, alpha = np.mgrid[:256, :256].astype(np.uint8)
    texels = np.dstack([np.minimum(colour, alpha)] * 3 + [alpha])
    assert np.array_equal(premultiplied(straight(texels)), texels)


def test_a_premultiplied_page_gives_straight_images(tmp_path):
    page = on_page(premultiplied(ART))
    imported = Imported(export(tmp_path, page, "art\nbounds: 2, 3, 8, 4\n", {"art": REGION}, "pma: true\n"))
    assert np.array_equal(premultiplied(imported.pixels("art.png")), premultiplied(ART))
    assert (imported.findings, imported.rig["trim"]) == ({}, False)


def test_light_that_straight_alpha_cannot_hold_is_reported(tmp_path):
    skeleton = export(tmp_path, on_page(ART), "art\nbounds: 2, 3, 8, 4\n", {"art": REGION}, "pma: true\n")
    assert Imported(skeleton).findings["IMPORT_IMAGE_CHANGED"]["severity"] == "warn"


def test_a_region_off_its_page_is_reported(tmp_path):
    imported = Imported(export(tmp_path, on_page(ART), "art\nbounds: 12, 3, 8, 4\n", {"art": REGION}))
    assert "off its page" in imported.findings["IMPORT_IMAGE_CHANGED"]["message"]
    assert imported.pixels("art.png").shape == (4, 8, 4)


def test_a_doubled_page_keeps_its_detail(tmp_path):
    regions = "art\nbounds: 1, 1, 4, 3\noffsets: 1, 0, 5, 3\n"
    imported = Imported(export(tmp_path, on_page(ART), regions, {"art": REGION}, "size: 8, 8\n"))
    assert np.array_equal(imported.pixels("art.png")[1:5, 2:], ART)
    assert imported.rig["trim"] == {"art": [2, 0, 8, 6]}
    assert imported.findings["IMPORT_IMAGE_CHANGED"]["severity"] == "note"


@pytest.mark.parametrize(("declared", "zoom"), [(32, 1), (12, 2)])
def test_a_page_of_any_other_size_keeps_the_corners_of_its_quads(tmp_path, declared, zoom):
    page = np.full((16, 16, 4), 200, np.uint8)
    regions, header = "art\nbounds: 1, 1, 5, 3\noffsets: 1, 1, 7, 5\n", f"size: {declared}, {declared}\n"
    imported = Imported(export(tmp_path, page, regions, {"art": REGION}, header))
    assert imported.rig["trim"] == {"art": [zoom, zoom, 5 * zoom, 3 * zoom]}
    assert imported.pixels("art.png")[..., 3].sum() == 200 * 15 * zoom**2


def test_a_neighbour_inside_the_rectangle_of_a_mesh_is_cleared(tmp_path):
    page, (y, x) = np.zeros((20, 22, 4), np.uint8), np.mgrid[:20, :22]
    page[x + y < 18], page[x + y > 22] = (255, 0, 0, 255), (0, 0, 255, 255)
    meshes = {
        "red": TRIANGLE | {"uvs": [0, 0, 0, 0.95, 0.95, 0]},
        "blue": TRIANGLE | {"uvs": [1, 1, 1, 0.1, 0.1, 1]},
    }
    imported = Imported(
        export(tmp_path, page, "red\nbounds: 0, 0, 20, 20\nblue\nbounds: 2, 0, 20, 20\n", meshes)
    )
    red, blue = imported.pixels("red.png"), imported.pixels("blue.png")
    assert (red[..., 0].sum(), red[..., 2].sum()) == (page[..., 0].sum(), 0)
    assert (blue[..., 0].sum(), blue[..., 2].sum()) == (0, page[..., 2].sum())


def test_art_outside_a_mesh_stays_where_it_is_no_neighbours(tmp_path):
    mesh = TRIANGLE | {"uvs": [0, 0, 0, 0.3, 0.3, 0]}
    regions = "art\nbounds: 2, 3, 8, 4\nalias\nbounds: 2, 3, 8, 4\n"
    imported = Imported(export(tmp_path, on_page(ART), regions, {"art": mesh, "alias": mesh}))
    assert np.array_equal(imported.pixels("art.png"), ART)


def test_any_region_name_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    names = ["arm/left", "../../up", "/etc/abs", "Hand", "hand", "\u00e9", "e\u0301", "a", "a.png/b", "con"]
    names += ["what?", "back\\slash", "v1.2", "头", "x" * 300, "..", "arm:l"]
    page = np.full((1, len(names), 4), 255, np.uint8)
    page[0, :, 0] = range(len(names))
    regions = "".join(f"{name}\nbounds: {n}, 0, 1, 1\n" for n, name in enumerate(names))
    imported = Imported(export(tmp_path, page, regions, dict.fromkeys(names, REGION)))
    files = [imported.rig["skins"]["default"][f"s{n}"][name]["image"] for n, name in enumerate(names)]
    assert [imported.pixels(file)[0, 0, 0] for file in files] == list(range(len(names)))
    assert files[:5] == ["arm/left.png", "up.png", "etc/abs.png", "Hand.png", "2/hand.png"]
    assert len(list((imported.folder / "images").rglob("*.png"))) == len(names) + 1  # The folder "a.png".
    assert imported.findings["IMPORT_REGION_RENAMED"]["required"] == "arm_l"
    atlas = rebuild(imported.folder).with_suffix(".atlas").read_text(encoding="utf-8").split("\n")
    assert set(names[:-1]) < set(atlas)


@pytest.mark.parametrize(("path", "now"), [("run/f", "run/f"), ("../f", "f"), ("a:b", "a_b")])
def test_the_frames_of_a_sequence_are_found_by_name(tmp_path, path, now):
    regions = "".join(f"{path}0{n}\nbounds: {2 * n}, 3, 2, 4\n" for n in (1, 2))
    frames = REGION | {"path": path, "sequence": {"count": 2, "digits": 2}}
    imported = Imported(export(tmp_path, on_page(ART), regions, {"art": frames}))
    assert np.array_equal(imported.pixels(f"{now}02.png"), ART[:, 2:4])
    assert ("IMPORT_REGION_RENAMED" in imported.findings) == (now != path)


def test_regions_that_nothing_shows_are_written_and_named(tmp_path):
    regions = "art\nbounds: 2, 3, 8, 4\nspare\nbounds: 2, 3, 2, 2\nart\nbounds: 0, 0, 1, 1\nindex: 2\n"
    imported = Imported(export(tmp_path, on_page(ART), regions, {"art": REGION}))
    assert imported.findings["IMPORT_REGION_UNUSED"]["found"] == ["spare.png", "2/art.png"]
    assert np.array_equal(imported.pixels("spare.png"), ART[:2, :2])


def test_a_filter_that_a_build_does_not_write_is_reported(tmp_path):
    header = "filter: Nearest, Nearest\n"
    imported = Imported(export(tmp_path, on_page(ART), "art\nbounds: 2, 3, 8, 4\n", {"art": REGION}, header))
    assert "Nearest" in imported.findings["IMPORT_DROPPED"]["message"]


def test_a_pages_gamma_reaches_the_images_and_the_next_pages(tmp_path):
    skeleton = export(tmp_path, ART, "art\nbounds: 0, 0, 4, 4\n", {"art": REGION})
    gamma = PngInfo()
    gamma.add(b"gAMA", (45455).to_bytes(4))
    Image.fromarray(ART).save(tmp_path / "page.png", pnginfo=gamma)
    folder = Imported(skeleton).folder
    for path in (folder / "images" / "art.png", rebuild(folder, "--pack").with_suffix(".png")):
        with Image.open(path) as image:
            assert image.info["gamma"] == 0.45455


def test_loose_images_are_copied_as_they_are(tmp_path):
    skeleton = export(tmp_path, ART, "", {"page": REGION})
    (tmp_path / "rig.atlas").unlink()
    (tmp_path / "images").mkdir()
    loose = (tmp_path / "page.png").rename(tmp_path / "images" / "page.png")
    assert (Imported(skeleton).folder / "images" / "page.png").read_bytes() == loose.read_bytes()


@pytest.mark.parametrize(
    ("regions", "page", "code"),
    [
        ("art\nbounds: 0, 0, 8, 4\noffsets: 0, 0, 30000, 30000\n", b"", "LIMIT_EXCEEDED"),
        ("art\nbounds: 0, 0, 999999999, 4\n", b"", "LIMIT_EXCEEDED"),
        ("art\nbounds: 0, 0, 8, 4\n", b"not a picture", "IMAGE_UNREADABLE"),
        ("art\nbounds: 0, 0, 8, 4\n", None, "A17_ATLAS_PAGE_FILES_EXIST"),
    ],
)
def test_a_page_that_cannot_be_cut_is_refused(cli, tmp_path, regions, page, code):
    skeleton = export(tmp_path, on_page(ART), regions, {"art": REGION})
    if page is None:
        (tmp_path / "page.png").unlink()
    elif page:
        (tmp_path / "page.png").write_bytes(page)
    outcome = cli("import", skeleton, "--out", tmp_path / "specs", "--json")
    assert (outcome.code, outcome.codes) == (1, [code])
    assert not (tmp_path / "specs").exists()


@pytest.mark.parametrize(
    ("is_premultiplied", "header", "is_warned"),
    [(True, "", True), (True, "pma: true\n", False), (False, "", False)],
)
def test_a_3_8_page_that_looks_premultiplied_is_warned_of(tmp_path, is_premultiplied, header, is_warned):
    page = on_page(premultiplied(ART) if is_premultiplied else ART)
    region = "box\n  rotate: false\n  xy: 2, 3\n  size: 8, 4\n  orig: 8, 4\n  offset: 0, 0\n  index: -1\n"
    skeleton = export(tmp_path, page, region, {"box": REGION}, f"filter: Linear,Linear\n{header}")
    skeleton.write_text(skeleton.read_text().replace("4.3.75", "3.8.99"))
    assert ("IMPORT_IMAGE_CHANGED" in Imported(skeleton).findings) == is_warned
