import copy
import json

import pytest

from bonesmith.base.findings import Place, Refused
from bonesmith.formats.spine.binary.read import read_binary
from bonesmith.formats.spine.binary.write import write_binary
from bonesmith.formats.spine.locating import find_atlas
from support.binary import QUAD, small, write_twins
from support.needs import each_shared, shared_data
from support.oracle import ask, assert_close
from support.random_skeleton import ATLAS, RandomSkeleton

MESH = "/skins/0/attachments/hand/quad"
SPRING = {"name": "spring", "type": "physics", "bone": "arm"}


def through(data):
    return read_binary(write_binary(data), "")


def holding(**attachments):
    return small(skins=[{"name": "default", "attachments": {"hand": attachments}}])


def assert_plays_the_same(folder, data, atlas=ATLAS, fps=29):
    worst = ask("compare", *write_twins(folder, data, atlas), fps=fps)
    # An alpha key is stored in a byte.
    assert worst["color"]["value"] <= 0.5 / 255 + 1e-6
    assert_close(worst | {"color": {"value": 0}})


@pytest.mark.parametrize("name", each_shared("spine/4.3/*/*.json"))
def test_a_real_skeleton_plays_the_same(name, tmp_path):
    path = shared_data(name)
    data = json.loads(path.read_bytes())
    assert_plays_the_same(tmp_path, data, find_atlas(path).read_text(encoding="utf-8"), fps=3)


@pytest.mark.parametrize("seed", range(30))
def test_a_random_skeleton_plays_the_same(seed, tmp_path):
    data = RandomSkeleton(seed).document()
    assert_plays_the_same(tmp_path, data)
    assert_plays_the_same(tmp_path, through(data))


@pytest.mark.parametrize("seed", range(30))
def test_reading_what_was_written_is_a_fixed_point(seed):
    data = RandomSkeleton(seed).document()
    before = copy.deepcopy(data)
    once = through(data)
    assert data == before
    assert through(once) == once
    assert write_binary(once) == write_binary(data)


def test_editor_data_and_rare_fields_come_back():
    outline = {"vertexCount": 3, "vertices": [0, 0, 1, 0, 0, 1], "color": "11223344"}
    data = holding(
        quad=QUAD | {"edges": [0, 2, 2, 4], "width": 20, "height": 30, "name": "other"},
        box={"type": "boundingbox", **outline},
        clip={"type": "clipping", "end": "hand", "convex": True, "inverse": True, **outline},
        link={"type": "linkedmesh", "skin": "later", "source": "far", "timelines": False, "width": 2},
    )
    data["skeleton"] |= {"hash": "lWe/fmfjp2E", "fps": 24, "images": "./art/", "audio": "", "width": 7}
    data["bones"][1] |= {"color": "ff0000ff", "icon": "ik", "iconSize": 2, "visible": False}
    data["slots"][0] |= {"dark": "ffffff", "blend": "screen", "visible": False}
    data["skins"].append({"name": "later", "color": "01020304", "attachments": {"hand": {"far": QUAD}}})
    data["constraints"] = [
        SPRING | {"mass": 0.3, "scaleX": 0.15, "scaleY": "volume", "fps": 255},
        {"name": "spring", "type": "slider", "animation": "a", "bone": "arm", "property": "y", "max": 9},
    ]
    data["events"] = {"step": {"int": -(2**31), "string": "s", "audio": "a.ogg", "volume": 1, "balance": 0}}
    key = {"name": "step", "int": 0, "string": "", "volume": 0.5, "balance": -1}
    data["animations"] = {"a": {"events": [key], "color": "00ff00ff"}}
    assert through(data) == data


def test_an_event_with_audio_is_at_full_volume_unless_it_says():
    keys = [{"name": "step"}]
    data = through(small(events={"step": {"audio": "a", "balance": 1}}, animations={"a": {"events": keys}}))
    assert data["animations"]["a"]["events"] == [{"name": "step", "volume": 1, "balance": 1}]


def test_any_spelling_of_the_same_skeleton_gives_the_same_bytes():
    plain, loose = small(animations={"a": {}}), holding(quad=QUAD | {"hull": 4.0})
    plain["bones"][1]["inherit"] = "noScale"
    loose["bones"][1] |= {"inherit": "NoScale", "y": -0.0, "scaleX": 1.0, "color": None}
    loose["slots"][0]["color"] = "#FFFFFF"
    loose["animations"] = {"a": {"bones": {"arm": {"rotate": []}}, "drawOrder": [], "ik": {}}}
    assert write_binary(loose) == write_binary(plain)


def test_names_in_any_script(tmp_path):
    data = json.loads(json.dumps(small(animations={"待机": {}})).replace("arm", "é头🦴"))
    assert through(data) == data
    assert_plays_the_same(tmp_path, data)


RING = [0, 1, 4, 1, 5, 4, 1, 2, 5, 2, 6, 5, 2, 3, 6, 3, 7, 6, 3, 0, 7, 0, 4, 7]


@pytest.mark.parametrize(
    ("vertices", "triangles", "hull", "stored"),
    [
        pytest.param(8, RING, 4, 4, id="hole"),
        pytest.param(6, [0, 1, 2, 3, 4, 5], 3, 3, id="islands"),
        pytest.param(6, [0, 1, 2, 3, 4, 5], 0, 6, id="islands with no hull"),
        pytest.param(4, [0, 1, 2, 2, 3, 0], 0, 4, id="no hull"),
        pytest.param(4, [0, 1, 2, 2, 3, 0], 8, 4, id="hull counted in numbers"),
        pytest.param(4, [0, 1, 2, 2, 3, 0, 1, 2, 3], 4, 3, id="overlap"),
    ],
)
def test_triangles_that_the_hull_does_not_imply(vertices, triangles, hull, stored, tmp_path):
    points = [(index * 7 % 11) / 10 for index in range(2 * vertices)]
    mesh = QUAD | {"uvs": points, "vertices": points, "triangles": triangles, "hull": hull}
    assert through(holding(quad=mesh)) == holding(quad=mesh | {"hull": stored})
    assert_plays_the_same(tmp_path, holding(quad=mesh))


@pytest.mark.parametrize("default", [[], [{"name": "default"}]])
def test_a_default_skin_that_is_absent_empty_or_last(default, tmp_path):
    named = {"name": "other", "attachments": {"hand": {"quad": QUAD}}}
    keyed = {"a": {"attachments": {"other": {"hand": {"quad": {"deform": [{"vertices": [3, 4]}]}}}}}}
    data = small(skins=[named, *default], animations=keyed)
    assert through(data) == data | {"skins": [*default, named]}
    assert_plays_the_same(tmp_path, data)


def test_a_mesh_follows_a_link_into_another_slot(tmp_path):
    for seed in range(8):
        assert_plays_the_same(tmp_path, RandomSkeleton(seed, constraint_types=("ik",)).document())


def test_a_clip_with_no_end_ends_at_its_own_slot():
    clip = {"type": "clipping", "vertexCount": 3, "vertices": [0, 0, 1, 0, 0, 1]}
    assert through(holding(quad=clip)) == holding(quad=clip | {"end": "hand"})


def alpha(value):
    return small(animations={"a": {"slots": {"hand": {"alpha": [{"value": value}]}}}})


def chained(timelines):
    data = holding(quad=QUAD, link={"type": "linkedmesh", "source": "quad"})
    data["slots"].append({"name": "far", "bone": "root"})
    link = {"type": "linkedmesh", "source": "link", "slot": "hand", "timelines": timelines}
    data["skins"][0]["attachments"]["far"] = {"link": link}
    return data


@pytest.mark.parametrize(
    ("make", "good", "bad", "pointer"),
    [
        (lambda fps: small(constraints=[SPRING | {"fps": fps}]), 60.0, 59.94, "/constraints/0/fps"),
        (lambda fps: small(constraints=[SPRING | {"fps": fps}]), 255, 256, "/constraints/0/fps"),
        (lambda mass: small(constraints=[SPRING | {"mass": mass}]), 1e-9, 0, "/constraints/0/mass"),
        (
            lambda amount: small(constraints=[SPRING | {"scaleX": amount, "scaleY": "uniform"}]),
            1,
            1.5,
            "/constraints/0/scaleX",
        ),
        (
            lambda parent: small(bones=[{"name": "root"}, {"name": "arm", "parent": parent}]),
            "root",
            None,
            "/bones/1/parent",
        ),
        (lambda bones: small(skins=[{"name": "default", "bones": bones}]), [], ["arm"], "/skins/0/bones"),
        (lambda n: holding(quad=QUAD | {"triangles": [0, 1, 2] * n}), 6, 7, f"{MESH}/triangles"),
        (lambda x: holding(quad=QUAD | {"width": x}), 3e38, 4e38, f"{MESH}/width"),
        (lambda n: small(events={"e": {"int": n}}), 2**31 - 1, 2**31, "/events/e/int"),
        (lambda name: small(animations={name: {}}), "a", "", "/animations/"),
        (alpha, 1, 1.5, "/animations/a/slots/hand/alpha/0/value"),
        (chained, False, True, "/skins/0/attachments/hand/link"),
    ],
)
def test_what_binary_cannot_hold(make, good, bad, pointer):
    assert through(make(good))
    with pytest.raises(Refused) as caught:
        write_binary(make(bad), Place("skeleton.json"))
    assert [(each.code, each.file, each.pointer) for each in caught.value.findings] == [
        ("BINARY_CANNOT_HOLD", "skeleton.json", pointer)
    ]


def test_one_run_reports_everything_that_does_not_fit():
    with pytest.raises(Refused) as caught:
        write_binary(alpha(2) | {"constraints": [SPRING | {"fps": 1000}]})
    assert len(caught.value.findings) == 2
