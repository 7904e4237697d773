"""`build --pack`: the pages draw what the loose images do, and are no larger than the editor's."""

import numpy as np
import pytest
from PIL import Image

from bonesmith.base.pixels import read_pixels
from bonesmith.compiler.emit import Output
from bonesmith.compiler.packer.options import Packing
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.unpack import upright, window
from bonesmith.formats.viewport import Viewport
from bonesmith.pipeline.build import build
from support.needs import each_shared, shared_data
from support.oracle import oracle
from support.repacking import is_polygon_packed, read_atlas, unpacked, used_area
from support.specs import gallery

QUAD = {"type": "mesh", "triangles": [0, 1, 2, 2, 3, 0], "hull": 4, "vertices": [-7, 5, 7, 5, 7, -5, -7, -5]}


def paint(folder, name, size, art=None, seed=0):
    """Noise inside `art` (left, top, right, bottom), and invisible noise around it."""
    pixels = np.random.default_rng([seed, *size]).integers(0, 256, (size[1], size[0], 4), np.uint8)
    left, top, right, bottom = art or (0, 0, *size)
    alpha = np.zeros_like(pixels[..., 3])
    alpha[top:bottom, left:right] = np.clip(pixels[top:bottom, left:right, 3], 100, 200) + 55
    pixels[..., 3] = alpha
    (folder / "images").mkdir(exist_ok=True)
    Image.fromarray(pixels).save(folder / f"images/{name}.png")


def pack(project, profile="spine", **choices):
    return build(read_specs(*project.save()[1::2]), project.out, profile, Output(Packing(**choices)))


def packed(project, profile="spine", **choices):
    assert pack(project, profile, **choices).findings == []
    return read_atlas(project.out / "skeleton.atlas")


def awkward(folder):
    """Every kind of edge, side by side and turned a little."""
    images = {
        "solid": ((13, 5), None),
        "tall": ((4, 14), None),
        "dot": ((1, 1), None),
        "margins": ((14, 12), (3, 2, 9, 11)),
        "corner": ((9, 12), (0, 0, 4, 7)),
        "pinned": ((14, 9), (2, 3, 11, 7)),
        "blank": ((6, 6), (0, 0, 0, 0)),
        "wide-mesh": ((14, 12), (6, 5, 9, 8)),
        "pinned-mesh": ((13, 8), (5, 3, 9, 6)),
        "inner-mesh": ((7, 13), None),
    }
    project = gallery(folder, list(images))
    project.rig["trim"] = {"pinned": [2, 3, 9, 4], "pinned-mesh": [5, 3, 4, 3]}
    for index, (name, (size, art)) in enumerate(images.items()):
        paint(folder, name, size, art)
        bone = {"name": name, "parent": "root", "x": index % 4 * 20, "y": index // 4 * 20, "rotation": 10}
        project.edit("/rig/bones/-", bone).edit(f"/rig/slots/{index}/bone", name)
        if name.endswith("mesh"):
            low, high = (0.2, 0.7) if name == "inner-mesh" else (0, 1)
            uvs = [low, low, high, low, high, high, low, high]
            project.rig["skins"]["default"][name][name] |= QUAD | {"uvs": uvs}
    return project


def picture(folder):
    model, export = load(folder)
    viewport = Viewport(x=-10, y=-10, width=80, height=60, scale=8, pixel_width=640, pixel_height=480)
    poses = next(Poser(model).play(None, 1))
    return Painter(model, export).draw(poses, viewport, background=(90, 90, 90, 255))[0].astype(int)


def loose_build(project):
    assert build(read_specs(*project.save()[1::2]), project.folder / "loose").findings == []
    return project.folder / "loose"


def assert_same_picture(ours, theirs):
    assert (np.abs(theirs - theirs[0, 0]).max(axis=2) > 8).mean() > 0.03
    # A sample that lies on a quad's very edge may fall on either side of it.
    assert (np.abs(ours - theirs).max(axis=2) > 4).sum() <= 2


@pytest.mark.parametrize(
    "choices", [{}, {"pma": True}, {"page_size": 16}, {"power_of_two": True, "padding": 5}], ids=str
)
def test_pages_draw_what_the_loose_images_do(tmp_path, choices):
    project = awkward(tmp_path)
    atlas = packed(project, **choices)
    assert {region.degrees for region in atlas.regions} == {0, 90}
    assert (len(atlas.pages) > 1) == ("page_size" in choices)
    assert_same_picture(picture(project.out), picture(loose_build(project)))


def test_the_official_renderer_agrees(tmp_path):
    project = awkward(tmp_path)
    paint(tmp_path, "frame", (100, 80), (0, 0, 0, 0))
    project.edit("/rig/slots/-", {"name": "frame", "bone": "root", "attachment": "frame"})
    # The oracle frames what is drawn, so an untrimmed blank gives both builds one view.
    project.edit("/rig/skins/default/frame", {"frame": {"image": "frame.png", "x": 30, "y": 20}})
    packed(project.edit("/rig/trim/frame", [0, 0, 100, 80]))
    pictures = []
    for folder in (project.out, loose_build(project)):
        oracle("render", folder / "skeleton.json", "--out", folder / "frames", "--animation", "setup")
        pictures.append(read_pixels(next((folder / "frames").rglob("f0000.png"))).astype(int))
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.1
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 12).mean() < 2e-4


def test_what_is_trimmed(tmp_path):
    windows = {region.name: window(region) for region in packed(awkward(tmp_path)).regions}
    assert windows["margins"] == (2, 1, 8, 11)
    assert windows["corner"] == (0, 0, 5, 8)
    assert windows["pinned"] == (2, 3, 9, 4)
    assert windows["blank"] == (0, 0, 1, 1)
    assert windows["wide-mesh"] == (0, 0, 14, 12)
    assert windows["inner-mesh"] == (0, 0, 7, 13)


def test_trim_false_keeps_whole_images(tmp_path):
    for region in packed(awkward(tmp_path).edit("/rig/trim", False)).regions:
        assert window(region) == (0, 0, region.original_width, region.original_height)


@pytest.mark.parametrize("padding", [0, 1, 2])
def test_no_visible_pixel_changes(tmp_path, padding):
    project = awkward(tmp_path)
    atlas = packed(project, padding=padding)
    for region in atlas.regions:
        ours = upright(read_pixels(project.out / atlas.pages[region.page].name), region)
        source = read_pixels(tmp_path / f"images/{region.name}.png")
        assert (ours[..., 3] == source[..., 3]).all()
        assert (ours == source)[source[..., 3] > 0].all()


def test_colour_bleeds_into_straight_pages_only(tmp_path):
    project = gallery(tmp_path, ["spot"]).edit("/rig/trim", False)
    image = Image.new("RGBA", (9, 9), (1, 2, 3, 0))
    image.putpixel((4, 4), (200, 100, 50, 51))
    (tmp_path / "images").mkdir()
    image.save(tmp_path / "images/spot.png")
    assert not packed(project).pages[0].pma
    row = read_pixels(project.out / "skeleton.png")[4].tolist()
    assert row[1:5] == [[0, 0, 0, 0], [200, 100, 50, 0], [200, 100, 50, 0], [200, 100, 50, 51]]
    assert packed(project, pma=True).pages[0].pma
    assert read_pixels(project.out / "skeleton.png")[4, 3:5].tolist() == [[0, 0, 0, 0], [40, 20, 10, 51]]


def test_identical_art_is_stored_once(tmp_path):
    project = gallery(tmp_path, ["a", "b", "moved", "other"])
    for name in ("a", "b", "other"):
        paint(tmp_path, name, (12, 12), (2, 2, 7, 8), seed=name == "other")
    Image.fromarray(np.roll(read_pixels(tmp_path / "images/a.png"), 3, 1)).save(tmp_path / "images/moved.png")
    regions = packed(project).by_name()
    spots = {name: (region.x, region.y) for name, region in regions.items()}
    assert spots["a"] == spots["b"] == spots["moved"] != spots["other"]
    assert regions["moved"].offset_x == regions["a"].offset_x + 3


def test_sequence_frames_are_trimmed_but_not_under_a_mesh(tmp_path):
    project = gallery(tmp_path, ["flame", "flag"])
    attachments = project.rig["skins"]["default"]
    for name in attachments:
        attachments[name][name] = {"sequence": {"count": 2}, "width": 10, "height": 10}
        for frame in (1, 2):
            paint(tmp_path, f"{name}{frame}", (10, 10), (3, 3, 4 + frame, 6), seed=len(name))
    attachments["flag"]["flag"] |= QUAD | {"uvs": [0, 0, 1, 0, 1, 0.5, 0, 0.5]}
    windows = {region.name: window(region) for region in packed(project).regions}
    assert windows == {
        "flame1": (2, 2, 4, 5),
        "flame2": (2, 2, 5, 5),
        "flag1": (0, 0, 10, 7),
        "flag2": (0, 0, 10, 7),
    }


@pytest.mark.parametrize("width", [32, 33])
def test_an_image_larger_than_a_page_gets_its_own(tmp_path, width):
    project = gallery(tmp_path, ["big", "small"]).edit("/rig/trim", {"small": [1, 1, 2, 2]})
    paint(tmp_path, "big", (width, 32))
    paint(tmp_path, "small", (4, 4), (1, 1, 3, 3))
    outcome = pack(project, page_size=32)
    assert [(page.width, page.height) for page in outcome.pages] == [(4, 4), (width, 32)]
    said = [(each.code, each.severity, each.pointer) for each in outcome.findings]
    assert said == [("PACK_OVERSIZE", "warn", "/skins/default/big/big/image")] * (width > 32)


def test_a_profile_that_forbids_rotation_gets_none(tmp_path):
    project = gallery(tmp_path, ["wide", "tall"])
    paint(tmp_path, "wide", (30, 6), (1, 0, 30, 6))
    paint(tmp_path, "tall", (6, 30), (0, 1, 6, 30))
    assert any(region.degrees for region in packed(project).regions)
    assert not any(region.degrees for region in packed(project, "rig-play").regions)


def test_packing_does_not_hide_an_image_with_no_alpha(tmp_path):
    project = gallery(tmp_path, ["a"])
    paint(tmp_path, "a", (8, 8))
    Image.new("RGB", (8, 8)).save(tmp_path / "images/a.png")
    assert [each.code for each in pack(project, "rig-play").findings] == ["A19_OVERLAY_PNGS_HAVE_ALPHA"]


def test_damaged_pixels_are_reported_in_the_rig(tmp_path):
    project = gallery(tmp_path, ["a"])
    paint(tmp_path, "a", (64, 64))
    Image.open(tmp_path / "images/a.png").convert("RGB").save(tmp_path / "a.jpg")
    (tmp_path / "images/a.png").write_bytes((tmp_path / "a.jpg").read_bytes()[:-900])
    (finding,) = pack(project).findings
    assert "damaged" in finding.message
    assert finding.pointer == "/skins/default/a/a/image"
    assert not project.out.exists()


def test_a_rig_with_no_images_packs_to_no_pages(tmp_path):
    assert packed(gallery(tmp_path, [])).pages == []


@pytest.mark.parametrize("name", each_shared("spine/**/*.atlas"))
def test_pages_are_as_small_as_the_editors(name, tmp_path):
    theirs = read_atlas(shared_data(name))
    if is_polygon_packed(theirs):
        pytest.skip("its regions overlap")
    ours = packed(unpacked(shared_data(name), tmp_path, as_trimmed=True))
    assert used_area(ours) <= 1.1 * used_area(theirs)
