import pytest

from bonesmith.geometry.generated import Unmeshable
from bonesmith.geometry.ribbon import ribbon
from bonesmith.geometry.ring import Fade, ring
from support.specs import hexagon

HULL = hexagon(20, 15)


def areas(mesh):
    corners = [mesh.points[index] for index in mesh.triangles]
    triples = zip(corners[::3], corners[1::3], corners[2::3], strict=True)
    return [((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) / 2 for (ax, ay), (bx, by), (cx, cy) in triples]


def test_a_ribbon_covers_its_part_and_blends_neighbouring_knots():
    mesh = ribbon((10, 60), rows=5, links=2)
    assert areas(mesh) == [-75] * 8
    assert mesh.shares[:5] == [{0: 1}, {0: 0.5, 1: 0.5}, {1: 1}, {1: 0.5, 2: 0.5}, {2: 1}]
    assert mesh.shares[5:] == mesh.shares[4::-1]


@pytest.mark.parametrize("hull", [HULL, HULL[::-1]])
def test_a_ring_has_no_folded_triangle_in_either_winding(hull):
    mesh = ring((40, 30), hull, (20, 15), 0.25, [(20, 15)])
    assert (len(mesh.points), len(areas(mesh))) == (19, 30)
    assert len({area > 0 for area in areas(mesh)}) == 1
    assert mesh.shares[11:13] == [{0: 1}, {0: 0.15625, 1: 0.84375}]


def test_two_controls_share_the_ring_by_angle():
    shares = ring((40, 30), HULL, (20, 15), 0.5, [(20, 5), (20, 25)]).shares
    assert shares[12] == pytest.approx({0: 0.5, 1: 0.25, 2: 0.25})
    assert shares[13][2] > 0.4 and shares[16][1] > 0.4
    assert shares[18] == {1: 0.5, 2: 0.5}


def test_a_fade_holds_one_side_still():
    shares = ring((40, 30), HULL, (20, 15), 0.5, [(20, 15)], Fade(0, -1, 1)).shares
    assert [share.get(1, 0) for share in shares[12:]] == [0.25, 0.5, 0.5, 0.25, 0, 0, 0.5]


@pytest.mark.parametrize("hull", [HULL[:5], HULL * 2, [*HULL, HULL[0]], [[20, 15], *HULL], [[20, 15]] * 6])
def test_a_hull_that_would_fold_is_refused(hull):
    with pytest.raises(Unmeshable):
        ring((40, 30), hull, (20, 15), 0.5, [(20, 15)])
