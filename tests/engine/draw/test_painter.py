import math

import numpy as np
import pytest

from bonesmith.base.findings import Refused
from bonesmith.engine.draw.painter import Painter, backdrop_slots, drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Box, Viewport, framing
from support.canvas_rigs import clip, mesh, region, write_rig

VIEW = Viewport(-8, -8, 16, 16, 1, 16, 16)
ATLAS = "page.png\nsize:4,4\nart\nbounds:0,0,4,4\n"
WHITE = {"page.png": np.full((4, 4, 4), 255)}
SQUARE = [(-4, -4), (-4, 4), (4, 4), (4, -4)]
ELL = [(-4, -4), (-4, 4), (0, 4), (0, 0), (4, 0), (4, -4)]

# Four colours in 8x4 pixels, in a 12x10 image with margins of 1 left, 2 below, 3 right and 4 above.
ART = np.kron(
    [[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (255, 255, 0, 255)]], np.ones((2, 4, 1))
)
UNPACKED = np.pad(ART, ((4, 2), (1, 3), (0, 0)))


def slot(name, attachment, **fields):
    return {"name": name, "attachment": "it", "shows": {"it": attachment}, **fields}


def posed(skeleton, animation=None):
    model, export = load(skeleton)
    return Painter(model, export), next(Poser(model).play(animation, 4))


def picture(skeleton, viewport=VIEW, **options):
    painter, poses = posed(skeleton)
    return painter.draw(poses, viewport, **options)[0]


def packed(folder, attachment, degrees=0):
    turned = np.rot90(ART, degrees // 90)
    page = np.zeros((24, 32, 4))
    page[7 : 7 + turned.shape[0], 9 : 9 + turned.shape[1]] = turned
    atlas = f"page.png\nsize:32,24\nart\nbounds:9,7,8,4\noffsets:1,2,12,10\nrotate:{degrees}\n"
    return write_rig(folder, atlas, {"page.png": page}, [slot("part", attachment)])


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("shape", [region, mesh])
def test_a_trimmed_and_turned_image_draws_like_the_unpacked_one(tmp_path, shape, degrees):
    drawn = picture(packed(tmp_path, shape("art", 12, 10), degrees))
    np.testing.assert_array_equal(drawn, np.pad(UNPACKED, ((3, 3), (2, 2), (0, 0))))


@pytest.mark.parametrize("shape", [region, mesh])
def test_trimming_and_scaling_keep_sub_pixel_offsets(tmp_path, shape):
    alpha = picture(packed(tmp_path, shape("art", 6, 5)), supersample=8)[..., 3]
    centre = [np.average(np.arange(16) + 0.5, weights=alpha.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx([8 - 0.5, 8 + 0.5], abs=0.02)


@pytest.mark.parametrize(
    ("size", "factor"), [("size:12,10\n", 2), ("size:0,0\n", 1), ("size:12,0\n", 1), ("", 1)]
)
def test_uvs_follow_the_declared_size_or_else_the_images(tmp_path, size, factor):
    page = np.kron(UNPACKED, np.ones((factor, factor, 1)))
    atlas = f"page.png\n{size}filter:Linear,Linear\nart\nbounds:1,4,8,4\n"
    drawn = picture(write_rig(tmp_path, atlas, {"page.png": page}, [slot("part", region("art", 8, 4))]))
    np.testing.assert_array_equal(drawn, np.pad(ART, ((6, 6), (4, 4), (0, 0))))


def test_each_page_is_premultiplied_once(tmp_path):
    atlas = "a.png\nsize:1,1\na\nbounds:0,0,1,1\n\nb.png\nsize:1,1\npma:true\nb\nbounds:0,0,1,1\n"
    pages = {"a.png": [[(255, 0, 0, 102)]], "b.png": [[(0, 102, 0, 102)]]}
    slots = [slot("a", region("a", 8, 8, x=-4)), slot("b", region("b", 8, 8, x=4))]
    drawn = picture(write_rig(tmp_path, atlas, pages, slots))
    assert drawn[8, [4, 12]].tolist() == [[255, 0, 0, 102], [0, 255, 0, 102]]


def test_every_missing_or_damaged_page_is_reported(tmp_path):
    atlas = f"{ATLAS}\ngone.png\nsize:1,1\n\nbroken.png\nsize:1,1\n"
    skeleton = write_rig(tmp_path, atlas, WHITE, [slot("part", region("art", 8, 8))])
    (tmp_path / "broken.png").write_text("not a picture")
    with pytest.raises(Refused) as refusal:
        posed(skeleton)
    gone, broken = refusal.value.findings
    assert (gone.code, gone.line, gone.found) == ("A17_ATLAS_PAGE_FILES_EXIST", 6, "gone.png")
    assert broken.code == "IMAGE_UNREADABLE"


def test_the_pages_together_have_a_limit(tmp_path):
    pages = WHITE | {"large.png": np.zeros((4096, 4096), np.uint8)}
    skeleton = write_rig(tmp_path, ATLAS + "\nlarge.png\nsize:4096,4096\n" * 64, pages, [])
    with pytest.raises(Refused, match=r"LIMIT_EXCEEDED.*pages"):
        posed(skeleton)


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize(
    ("outline", "fields", "area"),
    [
        (SQUARE, {}, 64),
        (ELL, {}, 48),
        # The hull adds the 6 pixels whose centres are strictly inside it.
        (ELL, {"convex": True}, 54),
        (ELL, {"inverse": True}, 10),
        (SQUARE, {"inverse": True}, 0),
    ],
)
def test_clips_whose_vertices_are_the_meshs(tmp_path, outline, fields, area, winding):
    slots = [slot("clip", clip(outline[::winding], **fields)), slot("part", mesh("art", 8, 8))]
    assert picture(write_rig(tmp_path, ATLAS, WHITE, slots))[..., 3].sum() == 255 * area


def test_hidden_slots_still_clip_and_end_clips(tmp_path):
    slots = [slot("clip", clip(ELL, end="last")), *(slot(n, mesh("art", 8, 8)) for n in ("a", "last", "b"))]
    skeleton = write_rig(tmp_path, ATLAS, WHITE, slots)
    areas = [np.count_nonzero(picture(skeleton, slots=shown)[..., 3]) for shown in ({1}, {2}, {3}, set())]
    assert areas == [48, 48, 64, 0]


def test_rows_are_drawn_as_asked_and_bounded_together(tmp_path):
    slide = {"bones": {"root": {"translate": [{"x": 0}, {"time": 1, "x": 4}]}}}
    slots = [
        slot("clip", clip(np.multiply(SQUARE, 9))),
        slot("a", region("art", 2, 6)),
        slot("b", mesh("art", 4, 2)),
    ]
    painter, poses = posed(write_rig(tmp_path, ATLAS, WHITE, slots, {"slide": slide}), "slide")
    frames = painter.draw(poses, VIEW)
    assert [frame[8, :, 3].argmax() for frame in frames] == [6, 7, 8, 9, 10]
    np.testing.assert_array_equal(painter.draw(poses, VIEW, rows=[4, 1, 1]), frames[[4, 1, 1]])
    assert painter.draw(poses, VIEW, rows=[]).shape == (0, 16, 16, 4)
    assert drawn_bounds(poses) == pytest.approx(Box(-2, -3, 6, 3))
    assert drawn_bounds(poses, {2}) == pytest.approx(Box(-2, -1, 6, 1))
    assert drawn_bounds(poses, {0}) is None

    np.asarray(poses.vertices)[2 * poses.model.vertex_count :] = math.nan
    assert drawn_bounds(poses) == pytest.approx(Box(-2, -3, 2, 3))
    assert not painter.draw(poses, VIEW)[1:].any()


def test_a_rig_with_no_slots_draws_its_background(tmp_path):
    painter, poses = posed(write_rig(tmp_path, ATLAS, WHITE, []))
    assert (painter.draw(poses, VIEW, background=(9, 9, 9, 255)) == (9, 9, 9, 255)).all()
    assert drawn_bounds(poses) is None
    assert backdrop_slots(poses) == set()


def test_the_caller_learns_which_slots_need_a_background(tmp_path):
    art = region("art", 8, 8)
    slots = [
        slot("plain", art),
        slot("glow", art, blend="additive"),
        slot("faded", art, blend="screen", color="ffffff00"),
        slot("shadow", art, blend="multiply"),
    ]
    _, poses = posed(write_rig(tmp_path, ATLAS, WHITE, slots))
    assert backdrop_slots(poses) == {1, 3}
    assert backdrop_slots(poses, {0, 1}) == {1}


def test_framing_leaves_a_margin_and_survives_a_point():
    viewport = framing(Box(0, 0, 100, 46), 108)
    assert (viewport.pixel_width, viewport.pixel_height) == (108, 54)
    assert viewport.to_pixel(0, 46) == pytest.approx((4, 4))
    assert viewport.resized(54).to_pixel(100, 0) == pytest.approx((52, 25))
    assert framing(Box(3, 3, 3, 3), 10).to_pixel(3, 3) == pytest.approx((5, 5))
