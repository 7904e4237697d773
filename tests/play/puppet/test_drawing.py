import subprocess
import sys

import numpy as np
import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport
from bonesmith.play.puppet import camera
from bonesmith.play.puppet.blueprint import Blueprint
from bonesmith.play.puppet.canvas import Canvas
from bonesmith.play.puppet.hits import hit_test
from bonesmith.play.puppet.pygame_canvas import PygameCanvas
from bonesmith.play.puppet.triangles import triangles
from support.canvas_rigs import clip, mesh, region, write_rig
from support.needs import need_module

VIEW = Viewport(-16, -16, 32, 32, 2, 64, 64)
GREY = (90, 120, 150)
ATLAS = "a.png\nsize:8,8\na\nbounds:0,0,8,8\n\nb.png\nsize:8,8\nb\nbounds:0,0,8,8\n"
_Y, _X = np.mgrid[:8, :8]
PAGES = {
    "a.png": np.dstack([_X * 36, _Y * 36, 255 - _X * 20, 255 + 0 * _X]),
    "b.png": np.dstack([250 - _Y * 30, 90 + 0 * _X, _X * 30, 110 + _Y * 20]),
}
SQUARE = [(-6, -6), (-6, 6), (6, 6), (6, -6)]
ELL = [(-7, -7), (-7, 7), (0, 7), (0, 0), (7, 0), (7, -7)]
STAR = [(0, 12), (7, -10), (-11, 4), (11, 4), (-7, -10)]
MODES = ["normal", "additive", "multiply", "screen"]


def slot(name, shown, **fields):
    return {"name": name, "attachment": "it", "shows": {"it": shown}, **fields}


def figure(folder, slots, top_down=False):
    model, export = load(write_rig(folder, ATLAS, PAGES, slots))
    painter = Painter(model, export)
    return Blueprint(model=model, painter=lambda: painter, top_down=top_down), next(
        Poser(model).play(None, 1)
    )


def layered(blend):
    return [
        slot("back", region("a", 20, 14, rotation=20), color="ffe0c0ff", dark="301000"),
        slot("hidden", region("a", 9, 9), color="ffffff00"),
        slot("middle", mesh("b", 12, 26), blend=blend, color="c0ffffc0"),
        slot("front", region("b", 9, 9, x=5, y=4, color="ff8080ff")),
    ]


def painted(blueprint, poses, background=GREY):
    return blueprint.painter().draw(poses, VIEW, background=background)[0].astype(int)


def drawn_plainly(found):
    """What a GPU would make of `Triangles`, sharing no code with the rasteriser."""
    picture = np.tile(np.array(GREY) / 255, (64, 64, 1))
    # The nudge keeps pixel centres off the edges that triangles share.
    x, y = np.meshgrid((np.arange(64) + 0.5001) / 2 - 16, 16 - (np.arange(64) + 0.50003) / 2)
    for run in found.runs:
        page = np.asarray(found.pages[run.page]) / 255
        page[..., :3] *= page[..., 3:]
        for corners in found.indices[run.start : run.stop]:
            inverse = np.linalg.pinv(np.column_stack([found.positions[corners], np.ones(3)]))
            weights = np.dstack([x, y, np.ones_like(x)]) @ inverse
            inside = (weights > 0).all(axis=2)
            uv, light, dark = (
                weights[inside] @ each[corners] for each in (found.uvs, found.light, found.dark)
            )
            across, down = (
                np.maximum(1 - abs((t * 8 - 0.5).clip(0, 7)[:, None] - range(8)), 0) for t in uv.T
            )
            texel = np.einsum("ny,nx,yxc->nc", down, across, page)
            colour, alpha, under = texel[:, :3], texel[:, 3:], picture[inside]
            source = (colour * light[:, :3] + (alpha - colour) * dark) * light[:, 3:]
            kept = 1 - alpha * light[:, 3:]
            picture[inside] = {
                "normal": source + under * kept,
                "additive": np.minimum(source + under, 1),
                "multiply": under * (source + kept),
                "screen": source + under * (1 - source),
            }[run.blend]
    return picture * 255


def assert_triangles_match(blueprint, poses):
    error = abs(drawn_plainly(triangles(blueprint, poses)) - painted(blueprint, poses)[..., :3]).max(axis=2)
    # The rasteriser snaps vertices and has its own rule for ties, which moves a few pixels on edges.
    assert (error > 4).sum() <= 12


@pytest.mark.parametrize("blend", MODES)
def test_triangles_draw_like_the_painter(tmp_path, blend):
    assert_triangles_match(*figure(tmp_path, layered(blend)))


@pytest.mark.parametrize(
    "mask",
    [
        clip(ELL, end="middle"),
        clip(ELL[::-1]),
        clip(ELL, convex=True),
        clip(SQUARE, inverse=True, end="middle"),
        clip(STAR),
        clip([*ELL, (12, -7), (7, -7), (7, -7)]),
        clip([(0, 0), (4, 4), (8, 8)]),
        clip([(0, 0), (4, 4), (8, 8)], inverse=True),
        clip(np.multiply(SQUARE, 9)),
        clip(np.add(SQUARE, 99)),
    ],
)
def test_triangles_come_clipped(tmp_path, mask):
    first, *rest = layered("screen")
    assert_triangles_match(*figure(tmp_path, [first, slot("mask", mask), *rest]))


def test_runs_break_only_where_the_page_or_blend_changes(tmp_path):
    shown = figure(tmp_path, [*layered("additive"), slot("last", region("b", 3, 3))])
    found = triangles(*shown)
    assert found.runs == ((0, "normal", 0, 2), (1, "additive", 2, 4), (1, "normal", 4, 8))
    assert (found.positions.shape, found.positions.dtype, found.indices.dtype) == ((16, 2), "f4", "u4")
    assert all(each.flags.c_contiguous for each in (found.positions, found.uvs, found.light, found.dark))
    assert abs(np.asarray(found.pages[1], int) - PAGES["b.png"]).max() <= 2
    assert triangles(*shown).pages[0] is found.pages[0]


def test_a_figure_that_shows_nothing_has_no_triangles_and_no_pixels(tmp_path):
    shown = figure(tmp_path, [slot("mask", clip(SQUARE)), slot("gone", region("a", 9, 9), color="ffffff00")])
    found, canvas = triangles(*shown), Canvas(8, 8)
    canvas._draw([shown])
    assert (found.positions.shape, found.indices.shape, found.runs) == ((0, 2), (0, 3), ())
    assert canvas.image().getbbox() is None


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e300])
def test_a_vertex_that_cannot_be_placed_loses_only_its_triangles(tmp_path, bad):
    blueprint, poses = figure(tmp_path, layered("additive"))
    poses.vertices[2] = bad
    found, canvas = triangles(blueprint, poses), Canvas(64, 64, zoom=2, background=GREY, supersample=1)
    canvas._draw([(blueprint, poses)])
    assert len(found.indices) == 5
    assert np.isfinite(found.positions).all()
    assert abs(np.asarray(canvas.image()) - painted(blueprint, poses)).max() <= 3


def test_a_painters_reach_leaves_out_what_is_not_a_picture(tmp_path):
    empty = {"name": "empty", "shows": {}}
    slots = [empty, slot("mask", clip(np.add(STAR, 50))), *layered("normal"), empty | {"name": "last"}]
    blueprint, poses = figure(tmp_path, slots)
    assert blueprint.painter().reach(poses) == drawn_bounds(poses)


def test_hits_are_shown_boxes_front_first(tmp_path):
    boxes = [clip(outline) | {"type": "boundingbox"} for outline in (SQUARE, ELL, SQUARE)]
    slots = [slot("square", boxes[0]), slot("ell", boxes[1]), {"name": "off", "shows": {"it": boxes[2]}}]
    blueprint, poses = figure(tmp_path, [*slots, slot("art", region("a", 4, 4))])
    hits = {at: hit_test(blueprint.model, poses, *at) for at in [(-1, -1), (3, 3), (-6.5, 0), (9, 0)]}
    assert list(hits.values()) == [["ell", "square"], ["square"], ["ell"], []]
    assert hit_test(blueprint.model, poses, 1, 1, drawn=True) == ["art", "square"]


@pytest.fixture(params=["pillow", "pygame"])
def on_canvas(request):
    """Draws figures on a 64-pixel canvas of each kind, and returns its pixels."""

    def draw(figures, background=GREY, **options):
        options = {"zoom": 2, "supersample": 1} | options
        if request.param == "pillow":
            canvas = Canvas(64, 64, background=background, **options)
            canvas._draw(figures)
            return np.asarray(canvas.image(), int)
        pygame = need_module("pygame")
        surface = pygame.Surface((64, 64), 0 if background else pygame.SRCALPHA, 32)
        surface.fill(background or (0, 0, 0, 0))
        PygameCanvas(surface, **options)._draw(figures)
        return np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8).reshape(64, 64, 4).astype(int)

    return draw


@pytest.mark.parametrize("background", [GREY, None])
@pytest.mark.parametrize("blend", MODES)
def test_blend_modes_act_on_a_figure_drawn_earlier(tmp_path, on_canvas, blend, background):
    slots = layered(blend)[:3]
    apart = on_canvas([figure(tmp_path / "a", slots[:1]), figure(tmp_path / "b", slots[1:])], background)
    together = painted(*figure(tmp_path / "c", slots), background)
    seen = [each[..., :3] * each[..., 3:] / 255 for each in (apart, together)]
    assert abs(seen[0] - seen[1]).max() <= 3
    assert abs(apart - together)[..., 3].max() <= 3


@pytest.mark.parametrize("blend", MODES)
def test_a_canvas_draws_like_the_painter_up_to_its_edges(tmp_path, on_canvas, blend):
    shown = figure(tmp_path, [slot("mask", clip(STAR)), *layered(blend)])
    moved = on_canvas([shown], x=14, y=-13)
    assert abs(moved[:38, :36] - painted(*shown)[26:, 28:]).max() <= 3


def test_each_kind_of_rig_is_upright_unless_the_canvas_fixes_y(tmp_path, on_canvas):
    slots = [slot("mask", clip(ELL)), slot("art", region("a", 16, 8, y=2))]
    build, top_down = figure(tmp_path, slots), figure(tmp_path, slots, top_down=True)
    up, down = on_canvas([build], y=3), on_canvas([top_down], y=3)
    assert abs(up - down).max() > 100
    assert abs(up[::-1] - down).max() <= 1
    np.testing.assert_array_equal(on_canvas([build], y=3, y_down=True), down)
    np.testing.assert_array_equal(on_canvas([top_down], y=3, y_down=False), up)


@pytest.mark.parametrize(("top_down", "row"), [(False, 12), (True, 28)])
def test_conversion_follows_the_rig_drawn_last(tmp_path, top_down, row):
    canvas = Canvas(60, 40, x=1, y=2, zoom=2)
    canvas._draw([figure(tmp_path, [slot("dot", region("a", 2, 2, x=8, y=6))], top_down)])
    assert canvas.image().getbbox() == (42, row - 2, 46, row + 2)
    assert canvas.to_pixel(8, 6) == (44, row)
    assert canvas.to_world(44, row) == (8, 6)


def test_only_the_pixels_under_a_figure_are_rasterised(tmp_path, monkeypatch):
    sizes, rasterise = [], camera.rasterise

    def measuring(scene, viewport, **options):
        sizes.append((viewport.pixel_width, viewport.pixel_height))
        return rasterise(scene, viewport, **options)

    monkeypatch.setattr(camera, "rasterise", measuring)
    shown = figure(tmp_path, [slot("art", region("a", 9, 5))])
    for x in (0, 500, 506, -1e300):
        Canvas(1000, 1000, x=x)._draw([shown])
    assert sizes == [(10, 6), (5, 6)]


def test_clear_restores_the_background_and_leaves_earlier_images(tmp_path):
    canvas = Canvas(9, 7, background="#102030")
    canvas._draw([figure(tmp_path, layered("normal"))])
    before = canvas.image()
    canvas.clear()
    assert canvas.image().getcolors() == [(63, (16, 32, 48, 255))]
    assert len(before.getcolors()) > 1


@pytest.mark.parametrize(
    "wrong",
    [
        *({"width": value} for value in (0, 2.5, True, "9")),
        *({"zoom": value} for value in (0, -1, np.nan, None)),
        *({"background": value} for value in ("sky", (1, 2), (0, 0, 256), (0.5, 0.5, 0.5), 7)),
        {"x": np.inf},
        {"y": 10**400},
        {"y_down": "yes"},
        {"supersample": 9},
    ],
)
def test_a_wrong_argument_is_named(wrong):
    with pytest.raises(Misuse, match=f"USAGE.*`{next(iter(wrong))}`"):
        Canvas(**{"width": 8, "height": 8} | wrong)


def test_a_huge_canvas_is_refused():
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        Canvas(30_000, 30_000)


def test_a_pygame_canvas_needs_a_surface_and_keeps_to_its_clip(tmp_path):
    pygame = need_module("pygame")
    with pytest.raises(Misuse, match="`surface`"):
        PygameCanvas((64, 64))
    surface = pygame.Surface((64, 64), pygame.SRCALPHA)
    surface.set_clip(30, 28, 5, 6)
    PygameCanvas(surface)._draw([figure(tmp_path, layered("additive"))])
    assert surface.get_bounding_rect() == (30, 28, 5, 6)


def test_pygame_is_not_imported_until_it_is_used():
    script = "import sys; from bonesmith import Canvas, PygameCanvas, World; print('pygame' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60) == "False\n"


def test_without_pygame_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygame", None)
    with pytest.raises(Misuse, match=r'pip install "\.\[game\]"'):
        PygameCanvas(None)
