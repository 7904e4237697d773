"""The auto mesher, on masks and bones."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from scipy import ndimage

import bonesmith
from bonesmith.geometry.auto import Bone, auto_mesh
from bonesmith.geometry.generated import Unmeshable
from support.limbs import arm, bent, chain, covered, holds_every_pixel, signed_areas, stroke


def assert_sound(art, mesh, budget=None):
    areas = signed_areas(mesh.points, mesh.triangles)
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(covered(mesh.points, mesh.triangles).area)
    assert len(areas) <= (budget or len(areas))
    assert len(np.unique(mesh.triangles)) == len(mesh.points)
    assert (mesh.points >= 0).all() and (mesh.points <= art.shape[::-1]).all()
    assert holds_every_pixel(art, mesh.points, mesh.triangles)
    held = mesh.weights[mesh.weights.any(axis=1)]
    assert (held >= 0).all() and np.allclose(held.sum(axis=1), 1) and ((held > 0).sum(axis=1) <= 4).all()


@pytest.mark.parametrize("budget", [24, None, 600])
@pytest.mark.parametrize(("length", "radius"), [(150, 3), (100, 22), (30, 40)])
def test_an_elbow_bends_a_right_angle_either_way(length, radius, budget):
    art, bones = arm(length, radius)
    mesh = auto_mesh(art, bones, budget)
    assert_sound(art, mesh, budget)
    for degrees in range(-90, 91, 15):
        assert signed_areas(bent(mesh, [1], bones[1].origin, degrees), mesh.triangles).min() > 0


def test_an_arm_keeps_its_volume_and_is_rigid_away_from_the_elbow():
    art, bones = arm(100, 22)
    mesh = auto_mesh(art, bones)
    rest = signed_areas(mesh.points, mesh.triangles)
    assert signed_areas(bent(mesh, [1], bones[1].origin, 90), mesh.triangles).sum() > 0.9 * rest.sum()
    beyond = mesh.points[:, 0] - bones[1].origin[0]
    assert (mesh.weights[beyond > 50, 1] == 1).all() and (mesh.weights[beyond < -50, 0] == 1).all()
    from_elbow = np.abs(beyond[mesh.triangles].mean(axis=1))
    assert 3 * rest[from_elbow < 15].mean() < rest[from_elbow > 70].mean()
    sides = mesh.points[mesh.triangles] - mesh.points[np.roll(mesh.triangles, 1, axis=1)]
    _, middle, longest = np.sort(np.linalg.norm(sides, axis=2), axis=1).T
    assert np.degrees(np.arcsin(2 * rest / middle / longest)).min() > 15


@pytest.mark.parametrize("wrist", [(215, 78), (199, 99), (163, 122)])
def test_an_arm_that_is_drawn_bent_bends_a_right_angle_more(wrist):
    joints = (28, 28), (128, 28), wrist
    mesh = auto_mesh(stroke((256, 156), 25, *joints), chain(*joints))
    assert all(signed_areas(bent(mesh, [1], joints[1], turn), mesh.triangles).min() > 0 for turn in (-90, 90))


def test_the_reported_range_ends_where_a_triangle_folds():
    art, bones = arm(100, 22)
    mesh = auto_mesh(art, bones)
    for limit, step in zip(mesh.bends[1], (-1, 1), strict=True):
        least = [
            signed_areas(bent(mesh, [1], bones[1].origin, limit + s), mesh.triangles).min() for s in (0, step)
        ]
        assert least[0] > 0 > least[1]


@pytest.mark.parametrize("budget", [40, None])
def test_a_hand_does_not_drag_the_hip_that_is_three_pixels_away(budget):
    art = np.zeros((220, 130), bool)
    art[5:215, 5:90] = art[5:35, 90:120] = art[5:180, 93:120] = True
    bones = [Bone((30, 200), (((30, 200), (30, 20)),))]
    bones += [
        Bone((106, 20), (((106, 20), (106, 110)),), 0),
        Bone((106, 110), (((106, 110), (106, 175)),), 1),
    ]
    mesh = auto_mesh(art, bones, budget)
    assert_sound(art, mesh, budget)
    x, y = mesh.points.T
    assert not mesh.weights[x < 91.5, 2].any()
    assert (mesh.weights[(x > 91.5) & (y > 160) & (y < 185), 2] > 0.9).all()


def test_one_side_of_a_u_does_not_drag_the_other():
    art = stroke((70, 200), 12, (20, 15), (20, 180), (50, 180), (50, 15))
    mesh = auto_mesh(art, chain((20, 15), (20, 180), (50, 180), (50, 15)))
    x, y = mesh.points.T
    assert (mesh.weights[(x < 35) & (y < 120), 0] == 1).all() and (
        mesh.weights[(x > 35) & (y < 120), 2] == 1
    ).all()


def test_holes_stay_open_islands_stay_apart_and_specks_go_along():
    art = stroke((260, 120), 45, (50, 50), (190, 50)) & ~stroke((260, 120), 15, (60, 70))
    art[100:118, 170:200] = art[50, 245] = True
    mesh = auto_mesh(art, chain((20, 40), (120, 40), (220, 40)))
    assert_sound(art, mesh)
    assert len(mesh.loops) == 4
    assert not covered(mesh.points, mesh.triangles).intersects(shapely.MultiPoint([(60, 70), (185, 97.5)]))
    assert shapely.Polygon(mesh.points[: mesh.loops[0]]).contains(shapely.LineString([(20, 50), (220, 50)]))
    x, y = mesh.points.T
    assert not mesh.weights[(y > 99) & (x > 165) & (x < 205)].any()
    assert (mesh.weights[x > 243, 1] == 1).all()


def test_bones_with_no_length_act_as_if_they_had_one():
    art, bones = arm(100, 22)
    mesh = auto_mesh(art, [Bone(bone.origin, (), bone.parent) for bone in bones])
    assert np.abs(mesh.weights - auto_mesh(art, bones).weights).max() < 0.02


@pytest.mark.parametrize(
    "art",
    [
        np.ones((40, 200), bool),
        np.ones((1, 1), bool),
        np.eye(120, dtype=bool),
        np.indices((60, 60)).sum(axis=0) % 2 == 0,
    ],
    ids=["opaque", "one pixel", "thin line", "checks"],
)
def test_degenerate_art_gets_a_sound_mesh(art):
    assert_sound(art, auto_mesh(art, chain((0, 0), (30, 30), (60, 60)), 80), 80)


@pytest.mark.parametrize("seed", range(12))
def test_any_blots_get_a_sound_mesh(seed):
    random = np.random.default_rng(seed)
    field = ndimage.gaussian_filter(random.random((90, 120)), 2 + seed)
    art, budget = field > np.median(field), [None, 400][seed % 2]
    assert_sound(art, auto_mesh(art, chain(*map(tuple, random.random((3, 2)) * 90)), budget), budget)


def test_large_art_is_traced_in_blocks_and_loses_nothing():
    y, x = np.ogrid[:601, :4096]
    art = ((x - 2048) / 2047) ** 2 + ((y - 300) / 299) ** 2 < 1
    mesh = auto_mesh(art, chain((100, 300), (2048, 300), (4000, 300)), 150)
    assert_sound(art & ~ndimage.binary_erosion(art), mesh, 150)


def test_a_budget_that_cannot_hold_the_outline_is_refused_with_one_that_can():
    art = np.zeros((100, 100), bool)
    art[5::20, 5::20] = True
    with pytest.raises(Unmeshable, match=r"25 island\(s\)") as refusal:
        auto_mesh(art, chain((5, 5), (85, 5)), 20)
    enough = int(refusal.value.fix.split()[3])
    assert_sound(art, auto_mesh(art, chain((5, 5), (85, 5)), enough), enough)


@pytest.mark.parametrize("name", ["arm_r", "leg_l", "ponytail", "scarf_tail", "hair_front"])
def test_the_demo_art_meshes(name):
    image = Image.open(Path(bonesmith.__file__).parent / f"learn/demo_assets/images/{name}.png")
    art = np.array(image.convert("RGBA"))[..., 3] > 0
    rows = [int(len(art) * share) for share in (0.15, 0.5, 0.85)]
    mesh = auto_mesh(art, chain(*((float(np.median(np.flatnonzero(art[y]))), y) for y in rows)), 200)
    assert_sound(art, mesh, 200)
    assert name[:3] not in ("arm", "leg") or min(map(abs, mesh.bends[1])) >= 90
