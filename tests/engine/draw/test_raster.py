import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from bonesmith.base.findings import Misuse, Refused
from bonesmith.engine.draw.raster import LOOPS, rasterise
from bonesmith.engine.draw.scene import Batch, Clip, scene_of
from bonesmith.engine.draw.textures import Textures, premultiplied
from bonesmith.formats.spine.document import BLEND_MODES
from bonesmith.formats.viewport import Viewport

WHITE = [[(255, 255, 255, 255)]]
CORNERS = [(0, 1), (0, 0), (1, 0), (1, 1)]
SQUARE = [(2, 2), (2, 14), (14, 14), (14, 2)]
ELL = [(2, 2), (2, 14), (8, 14), (8, 8), (14, 8), (14, 2)]


def quad(left, bottom, right, top, uvs=CORNERS, **style):
    vertices = [(left, bottom), (left, top), (right, top), (right, bottom)]
    return Batch(vertices, uvs, [0, 1, 2, 2, 3, 0], **style)


def counter(vertices, triangles, **style):
    """Adds 1 to each pixel's red for every time that it is covered."""
    uvs = np.zeros((len(vertices), 2))
    return Batch(vertices, uvs, triangles, light=(1 / 255, 0, 0, 1), blend="additive", **style)


def draw(batches, *images, size=(16, 16), **options):
    textures = Textures(premultiplied(np.array(image, np.uint8)) for image in images or [WHITE])
    return rasterise(scene_of(textures, [batches]), Viewport(0, 0, *size, 1, *size), **options)[0]


def coverage(*batches, **options):
    return draw(batches, background=(0, 0, 0), **options)[..., 0]


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, (*shape, 4), np.uint8)


def clutter(seed, size):
    """Batches in every style, over the picture's edges and their textures'."""
    random = np.random.default_rng(seed)
    return [
        Batch(
            random.uniform(-0.2, 1.2, (5, 2)) * size,
            random.uniform(-0.3, 1.3, (5, 2)),
            random.integers(0, 5, 9),
            texture=index % 2,
            light=tuple(random.random(4)) if tinted else (1, 1, 1, 1),
            dark=tuple(random.random(3)) if tinted == 2 else (0, 0, 0),
            blend=blend,
            clip=Clip(random.random((7, 2)) * size, index % 5 == 0) if clipped else None,
        )
        for index, (clipped, tinted, blend) in enumerate(itertools.product(range(2), range(3), BLEND_MODES))
    ]


def bottom_left_rule(triangle, side):
    """The pixels that a triangle covers, in exact arithmetic: a centre counts as just right of itself,
    and still less above."""
    points = [(Fraction(x), side - Fraction(y)) for x, y in triangle]
    covered = np.zeros((side, side), np.uint8)
    for row, column in np.ndindex(side, side):
        x, y = column + Fraction(1, 2) + Fraction(1, 10**6), row + Fraction(1, 2) - Fraction(1, 10**12)
        turns = [
            (bx - ax) * (y - ay) - (by - ay) * (x - ax)
            for (ax, ay), (bx, by) in itertools.pairwise([*points, points[0]])
        ]
        covered[row, column] = min(turns) > 0 or max(turns) < 0
    return covered


def test_coverage_follows_the_bottom_left_rule_exactly():
    for triangle in np.random.default_rng(0).integers(-4, 22, (60, 3, 2)) / 2:
        drawn = coverage(counter(triangle, [0, 1, 2]), size=(9, 9))
        np.testing.assert_array_equal(drawn, bottom_left_rule(triangle, 9), str(triangle))


@pytest.mark.parametrize("on_centres", [False, True])
def test_a_mesh_covers_each_pixel_once(on_centres):
    grid = np.mgrid[:14, :14].reshape(2, -1).T * 10.0 - 15
    grid += np.random.default_rng(2).uniform(-2, 2, grid.shape)
    cells = [14 * row + column for row in range(13) for column in range(13)]
    triangles = [cell + step for cell in cells for step in (0, 1, 14, 1, 14, 15)]
    mesh = counter(np.round(grid) + 0.5 if on_centres else grid, triangles)
    assert (coverage(mesh, size=(100, 100)) == 1).all()


@pytest.mark.parametrize("size", [(37, 21), (32_767, 1), (1, 32_767)])
def test_a_texture_drawn_at_its_own_size_is_unchanged(size):
    image = noise(3, *size[::-1]) | np.uint8([0, 0, 0, 255])
    for loop in LOOPS:
        np.testing.assert_array_equal(draw([quad(0, 0, *size)], image, size=size, loop=loop), image)


def test_sampling_is_bilinear_and_clamped_at_the_edges():
    image = noise(4, 5, 6) | np.uint8([0, 0, 0, 255])
    drawn = draw([quad(0, 0, 50, 40, uvs=np.array(CORNERS) * 2 - 0.5)], image, size=(50, 40))
    expected = image.astype(float)
    for axis, count in enumerate((40, 50)):
        texels = image.shape[axis]
        places = ((np.arange(count) + 0.5) / count * 2 - 0.5) * texels - 0.5
        weights = np.array([np.interp(places, range(texels), unit) for unit in np.eye(texels)])
        expected = np.moveaxis(np.tensordot(expected, weights, (axis, 0)), -1, axis)
    np.testing.assert_allclose(drawn, expected, atol=1.6)
    assert abs((drawn - expected).mean()) < 0.1


def test_uvs_far_outside_the_texture_still_clamp():
    uvs = (np.array(CORNERS) - 0.5) * 1e6
    drawn = draw([quad(0, 0, 16, 16, uvs)], [[(0, 0, 0, 255), (255, 0, 0, 255)]])
    assert drawn[5, :, 0].tolist() == [0] * 8 + [255] * 8


def test_white_beside_transparent_black_leaves_no_dark_fringe():
    image = [[(255, 255, 255, 255), (0, 0, 0, 0)]]
    shifted = [quad(0.5, 0, 2.5, 1)]
    assert (draw(shifted, image, size=(3, 1), background=(255, 255, 255)) == 255).all()
    assert draw(shifted, image, size=(3, 1))[0, 1].tolist() == [255, 255, 255, 128]


@pytest.mark.parametrize("blend", BLEND_MODES)
def test_tints_and_blend_modes_follow_their_formulas(blend):
    image, below = noise(5, 16, 16), noise(6, 16, 16) | np.uint8([0, 0, 0, 255])
    light, dark = (0.9, 0.6, 0.3, 0.8), (0.1, 0.5, 0.7)
    batches = [quad(0, 0, 16, 16, texture=1), quad(0, 0, 16, 16, light=light, dark=dark, blend=blend)]
    colour, alpha, under = image[..., :3] / 255, image[..., 3:] / 255 * light[3], below[..., :3] / 255
    source = (colour * light[:3] + (1 - colour) * dark) * alpha
    expected = {
        "normal": source + under * (1 - alpha),
        "additive": source + under,
        "multiply": source * under + under * (1 - alpha),
        "screen": source + under * (1 - source),
    }[blend]
    drawn = draw(batches, image, below)
    np.testing.assert_allclose(drawn[..., :3], 255 * expected.clip(0, 1), atol=2.5)
    assert (drawn[..., 3] == 255).all()


@pytest.mark.parametrize("blend", ["additive", "screen"])
def test_a_glow_on_opaque_black_shows_no_black_over_nothing(blend):
    glow = [[(0, 0, 0, 255), (100, 50, 0, 255)]]
    drawn = draw([quad(0, 0, 2, 1, blend=blend)], glow, size=(2, 1))
    assert drawn.tolist() == [[[0, 0, 0, 0], [255, 128, 0, 100]]]


def test_a_shadow_on_opaque_white_shows_no_white_over_nothing():
    shadow = [[(255, 255, 255, 255), (100, 100, 100, 255)]]
    drawn = draw([quad(0, 0, 2, 1, blend="multiply")], shadow, size=(2, 1))
    assert drawn.tolist() == [[[0, 0, 0, 0], [0, 0, 0, 155]]]


@pytest.mark.parametrize(
    ("blend", "backdrop"), [("normal", 90), ("additive", 0), ("screen", 0), ("multiply", 255)]
)
def test_a_transparent_picture_is_exact_over_the_stated_backdrop(blend, backdrop):
    batches, images = [quad(0, 0, 16, 12), quad(0, 4, 16, 16, texture=1, blend=blend)], noise(7, 2, 16, 16)
    clear = draw(batches, *images).astype(float)
    composed = backdrop + (clear[..., :3] - backdrop) * clear[..., 3:] / 255
    np.testing.assert_allclose(composed, draw(batches, *images, background=[backdrop] * 3)[..., :3], atol=2.5)


def test_backgrounds():
    assert draw([], background=(1, 2, 3))[0, 0].tolist() == [1, 2, 3, 255]
    assert draw([], background=(255, 0, 255, 51))[0, 0].tolist() == [255, 0, 255, 51]
    assert not draw([]).any()


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize(
    ("outline", "area"),
    [(SQUARE, 144), (ELL, 108), ([point for point in ELL for _ in "twice"], 108), (SQUARE[:2], 0), ([], 0)],
)
def test_a_clip_may_share_vertices_and_edges_with_the_mesh(outline, area, winding):
    inside, outside = (
        coverage(counter(SQUARE, [0, 1, 2, 2, 3, 0], clip=Clip(outline[::winding], inverse)))
        for inverse in (False, True)
    )
    assert inside.sum() == area
    np.testing.assert_array_equal(inside + outside, coverage(counter(SQUARE, [0, 1, 2, 2, 3, 0])))


def test_a_slanted_triangle_clipped_by_its_own_outline_loses_nothing():
    for triangle in np.random.default_rng(8).uniform(-20, 120, (20, 3, 2)):
        whole = coverage(counter(triangle, [0, 1, 2]), size=(100, 100))
        clipped = coverage(counter(triangle, [0, 1, 2], clip=Clip(triangle)), size=(100, 100))
        np.testing.assert_array_equal(clipped, whole)


@pytest.mark.parametrize("supersample", [1, 3])
@pytest.mark.parametrize("background", [None, (200, 100, 50)])
def test_every_span_loop_and_thread_count_draws_the_same_bytes(supersample, background):
    size = (331, 203)
    # Left as they are, so some texels are brighter than their alpha allows, as in real atlases.
    textures = Textures([noise(9, 23, 17) * (noise(10, 23, 17)[..., :1] > 128), noise(11, 900, 700)])
    scene = scene_of(textures, [clutter(seed, size) for seed in range(7)])
    options = {"background": background, "supersample": supersample}
    first = rasterise(scene, Viewport(0, 0, *size, 1, *size), threads=1, loop="portable", **options)
    assert len(np.unique(first.view(np.uint32))) > 10_000
    for threads, loop in [*((1, loop) for loop in LOOPS[1:]), (2, LOOPS[-1]), (7, LOOPS[-1])]:
        again = rasterise(scene, Viewport(0, 0, *size, 1, *size), threads=threads, loop=loop, **options)
        np.testing.assert_array_equal(again, first)


@pytest.mark.parametrize("loop", LOOPS)
@pytest.mark.parametrize("supersample", [1, 2])
def test_wild_numbers_are_safe_and_spoil_nothing_else(loop, supersample):
    wild = [math.nan, math.inf, 1.7e308, 1e300, 1e13, 3e9, 40_000, 1e-300, 0, 0.5, 3, 8, 8 + 1e-9, 16]
    random = np.random.default_rng(12)

    def some(*shape):
        return random.choice(wild, shape) * random.choice([1, -1], shape)

    batches = [
        Batch(some(6, 2), some(6, 2), random.integers(0, 6, 30), 0, some(4), some(3), blend, clip)
        for blend in BLEND_MODES * 40
        for clip in (None, Clip(some(5, 2)), Clip(some(4, 2), inverse=True))
    ]
    drawn = draw(
        [*batches, quad(4, 4, 8, 8, texture=1)], noise(13, 9, 5), WHITE, loop=loop, supersample=supersample
    )
    assert (drawn[8:12, 4:8] == 255).all()


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e300])
def test_a_triangle_with_an_impossible_vertex_is_left_out(bad):
    for at in range(6):
        triangle = np.array([1.0, 2, 14, 3, 7, 15])
        triangle[at] = bad
        assert not coverage(counter(triangle.reshape(3, 2), [0, 1, 2])).any()


def test_a_huge_triangle_fills_the_picture():
    assert (coverage(counter([(-1e9, -1e9), (1e9, -1e9), (0, 1e9)], [0, 1, 2])) == 1).all()


@pytest.mark.parametrize("supersample", [2, 4, 8])
def test_supersampling_gives_an_edge_its_share_of_the_pixel(supersample):
    drawn = draw([quad(0.5, 0, 2.5, 1)], size=(4, 1), supersample=supersample)
    assert drawn[0].tolist() == [[255, 255, 255, 128], [255] * 4, [255, 255, 255, 128], [0] * 4]


def test_supersampling_does_not_alias_under_strong_minification():
    stripes = np.full((1023, 1023, 4), 255, np.uint8)
    stripes[:, np.arange(1023) % 6 < 3, :3] = 0
    plain, fine = (draw([quad(0, 0, 14.3, 16)], stripes, supersample=n)[:, 1:13, 0] for n in (1, 2))
    assert np.ptp(plain) > 100
    np.testing.assert_allclose(fine, 127.5, atol=6)


def test_filtering_an_odd_sized_texture_does_not_shift_it():
    image = np.zeros((301, 301, 4), np.uint8)
    image[70:141, 190:241] = 255
    alpha = draw([quad(0, 0, 30.1, 30.1)], image, size=(31, 31), supersample=2)[..., 3]
    centre = [np.average(np.arange(31) + 0.5, weights=alpha.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx([21.55, 0.9 + 10.55], abs=0.03)


def test_an_output_is_reused_and_wholly_overwritten():
    scene = scene_of(Textures([np.array(WHITE, np.uint8)]), [[quad(0, 0, 2, 2)]])
    viewport, out = Viewport(0, 0, 5, 4, 1, 5, 4), noise(14, 3, 4, 5)
    drawn = rasterise(scene, viewport, out=out)
    assert np.shares_memory(drawn, out)
    np.testing.assert_array_equal(drawn, rasterise(scene, viewport))
    for wrong in (out[:0], out[:, :3], out[:, ::-1], out.astype(np.int8)):
        with pytest.raises(ValueError, match="out"):
            rasterise(scene, viewport, out=wrong)


@pytest.mark.parametrize(
    "batch",
    [
        Batch(SQUARE, CORNERS, [0, 1, 4]),
        Batch(SQUARE, CORNERS, [0, 1, -1]),
        Batch(SQUARE, CORNERS, [0, 1]),
        Batch(SQUARE, CORNERS[:3], [0, 1, 2]),
        Batch(SQUARE, CORNERS, [0, 1, 2], texture=1),
    ],
)
def test_a_batch_that_does_not_fit_together_never_reaches_the_kernel(batch):
    with pytest.raises(ValueError, match=r"batch|texture"):
        draw([batch])


def test_limits():
    with pytest.raises(Refused, match="LIMIT_EXCEEDED"):
        draw([], size=(30_000, 30_000))
    with pytest.raises(Misuse, match="supersampling"):
        draw([], supersample=9)
