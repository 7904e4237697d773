"""What a release wrote, every later one opens; and what a later one writes is refused by name."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import msgspec
import pytest

import bonesmith
from bonesmith.author.evolve.taste_file import read_taste
from bonesmith.author.parts.storing import read_assembly
from bonesmith.formats.frames import read_frames
from bonesmith.formats.keypoints import read_keypoints
from bonesmith.formats.meta import read_meta
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.poses.read import read_poses
from bonesmith.formats.poses.sequence import encode_sequence
from bonesmith.formats.sprites import spr_file
from bonesmith.play.review.store import Store
from support.needs import REPOSITORY

STORED = REPOSITORY / "tests" / "stored"
SPECS = "--rig specs/rig.json --motion specs/motion.json"
RETARGET = "pose retarget --rig specs/rig.json --pose poses/walk.json --name stroll --out new/motion.json"
RANGER = "assets/ranger.spr --rig assets/ranger.rig"

# Each file, and a command that reads it. Those of sprites run in the sprites' folder.
READERS = {
    "specs/rig.json": f"build {SPECS} --out new",
    "specs/motion.json": f"explain {SPECS}",
    "whole/rig.json": "build --rig whole/rig.json --motion whole/motion.json --out new",
    "cut/cuts.json": "build --cuts cut/cuts.json",
    "built/skeleton.meta.json": "validate built",
    "binary/skeleton.skel": "validate binary/skeleton.skel",
    "frames/frames.json": "check --candidate built --frames frames",
    "sheet/walk.json": "check --candidate built --frames sheet/walk.png",
    "rung/rung.json": "bench rung --candidate built",
    "parts/parts.json": "parts propose parts --triangles 0",
    "parts/layers/layers.json": "parts assemble parts/layers --out new",
    "parts/keypoints.json": "parts propose parts --triangles 0 --keypoints parts/keypoints.json",
    "exported/.bonesmith-drafts.json": "review built --export exported",
    "poses/walk.json": "pose clean --pose poses/walk.json --out new.json",
    "poses/motion.pose-map.json": f"{RETARGET} --map poses/motion.pose-map.json",
    "poses/bones.json": "animate idle --rig specs/rig.json --out new.json --map poses/bones.json",
    "sprites/ressort.proj": "sprite status",
    "sprites/assets/ranger.ask": "sprite ask --name ranger",
    "sprites/assets/ranger.sil": "sprite check ranger",
    "sprites/assets/ranger.spr": "sprite show assets/ranger.spr",
    "sprites/assets/ranger.rig": f"sprite rig {RANGER}",
    "sprites/nod.mot": f"sprite anim {RANGER} --mot nod.mot",
    "sprites/walk.mot": f"sprite anim {RANGER} --mot walk.mot",
    "sprites/idle.anm": "sprite verify idle.anm",
    "sprites/taste.pref": "taste report taste.pref",
    "sprites/taste.json": "evolve walk assets/ranger.spr assets/ranger.rig --gens 1 --pop 8 "
    "--taste taste.json",
    "stage/room.rml": "stage sim stage/room.rml --inputs stage/keys.txt",
    "stage/run.rr": "stage verify stage/run.rr",
    "built.review/feedback.json": "review built --export new",
}
# Where a file states its version: as `format NAME/N`, or under one of these keys.
TAG = re.compile(r'(?:^format |"(?:spec|format|schema)": ?"|^FORMAT = ")([a-z-]+)/(\d+)', re.MULTILINE)


def tag_in(path):
    return TAG.search(path.read_bytes().decode(errors="replace"))


TAGGED = [name for name in READERS if tag_in(STORED / "0.1" / name)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "0.1", tmp_path / "work"))


def read(cli, monkeypatch, name):
    if name.startswith("sprites/"):
        monkeypatch.chdir("sprites")
    return cli(*shlex.split(READERS[name]), "--json")


def data_of(path):
    data = json.loads(Path(path).read_bytes())
    data.pop("generator", None)  # The seal.
    return data


def leaves(value, at=""):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, f"{at}/{key}")
    else:
        yield at, value


def make_newer(path):
    """Returns the tag that the file now has."""
    tag, text = tag_in(path), path.read_text(encoding="utf-8")
    path.write_text(f"{text[: tag.start(2)]}99{text[tag.end(2) :]}", encoding="utf-8")
    return f"{tag[1]}/99"


@pytest.mark.parametrize("name", READERS)
def test_a_stored_file_opens(cli, monkeypatch, name):
    assert Path(name).is_file()
    outcome = read(cli, monkeypatch, name)
    assert outcome.code == 0, outcome.out
    assert not [code for code in outcome.codes if code.startswith(("FIELD_", "LINE_"))]


@pytest.mark.parametrize("name", TAGGED)
def test_a_newer_version_is_refused_by_name(cli, monkeypatch, name):
    newer = make_newer(Path(name))
    outcome = read(cli, monkeypatch, name)
    # `stage verify` exits with 2 for any bad input.
    assert (outcome.code, outcome.codes) == (2 if name.endswith(".rr") else 1, ["FORMAT_NEWER"]), outcome.out
    [finding] = outcome.json["findings"]
    assert (finding["found"], Path(finding["file"]).name) == (newer, Path(name).name)


def test_a_task_opens_unless_it_is_newer(cli):
    outcome = cli("exam", "grade", "task", "--json")
    assert (outcome.codes, outcome.json["result"]["tasks"][0]["task"]) == (["EXAM_NOT_HANDED_IN"], "wave")
    make_newer(Path("task/task.json"))
    assert cli("exam", "grade", "task", "--json").codes == ["FORMAT_NEWER"]


@pytest.mark.parametrize("name", ["scout.rig.json", "recoil.anim.json"])
def test_a_top_down_file_opens_unless_it_is_newer(name):
    shutil.copytree(STORED / "topdown-1", "topdown")

    def load():
        return bonesmith.load_animation(
            "topdown/recoil.anim.json", bonesmith.load_rig("topdown/scout.rig.json")
        )

    assert load().duration > 0
    make_newer(Path("topdown", name))
    with pytest.raises(bonesmith.Refused) as refusal:
        load()
    assert [each.code for each in refusal.value.findings] == ["FORMAT_NEWER"]


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("built/skeleton.meta.json", lambda path: read_meta(path.with_name("skeleton.json"))),
        ("frames/frames.json", lambda path: read_frames(path)[0]),
        ("sprites/taste.json", read_taste),
        ("built.review/feedback.json", lambda path: Store(path.parent).read()),
        ("poses/walk.json", lambda path: json.loads(encode_sequence(read_poses(path)[0]))),
    ],
)
def test_reading_loses_no_value(name, reader):
    again = json.loads(msgspec.json.encode(reader(Path(name))))
    assert set(leaves(data_of(name))) - set(leaves(again)) == set()


def test_every_layer_and_joint_is_read():
    layers = data_of("parts/layers/layers.json")["layers"]
    parts = read_assembly(Path("parts")).parts
    assert [(each.name, each.art.left) for each in parts] == [(each["name"], each["left"]) for each in layers]
    joints = data_of("parts/keypoints.json")["people"][0]["joints"]
    read_joints = read_keypoints(Path("parts/keypoints.json")).joints
    assert read_joints == {name: tuple(joint["at"]) for name, joint in joints.items()}


def test_the_stored_builds_are_what_their_specs_give(cli):
    cli("build", *SPECS.split(), "--out", "new", "--pack")
    for stored in ("built", "binary/skeleton.skel"):
        assert cli("diff", stored, "new", "--json").json["result"]["same"]


def test_a_source_export_holds_the_stored_frames():
    module = runpy.run_path("sprites/idle.py")
    frames = spr_file.read_frames(Path("sprites/idle.spr"))
    assert (module["FORMAT"], len(module["FRAMES"]), len(frames)) == ("sprite-source/1", 2, 2)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("built/skeleton.model.json", f"build {SPECS} --out built --pack"),
        ("sheet/walk.json", "render built --out sheet --size 48 --fps 2 --format sheet"),
        ("exported/review.json", "review built --export exported"),
        ("sprites/idle.json", "sprite anim ranger --kind idle --frames 2 --out-png sprites/idle.png "
                              "--out-json sprites/idle.json"),
    ],
)  # fmt: skip
def test_what_other_programs_read_is_replaced_and_keeps_its_keys(cli, name, command):
    keys = dict(leaves(data_of(name))).keys()
    outcome = cli(*command.split())
    assert outcome.code == 0, outcome.out
    assert keys - dict(leaves(data_of(name))).keys() == set()


@pytest.mark.parametrize(
    "name",
    ["frames/frames.json", "sheet/walk.png", "poses/walk.json", "sprites/walk.mot", "sprites/idle.py"],
)
def test_an_earlier_seal_is_still_ours(name):
    assert is_sealed(Path(name))


def test_every_format_in_the_source_has_a_sample():
    named = re.compile(r'"((?:[a-z]+-)+[a-z]+/\d+|taste/\d+)"|\.version\("([a-z]+)"(?:, (\d+))?\)')
    wanted = {
        found[1] or f"{found[2]}/{found[3] or 1}"
        for path in (REPOSITORY / "src").rglob("*.py")
        for found in named.finditer(path.read_text(encoding="utf-8"))
    }
    texts = [path.read_bytes().decode(errors="replace") for path in STORED.rglob("*") if path.is_file()]
    sampled = {"/".join(tag) for text in texts for tag in TAG.findall(text)}
    assert wanted == sampled - {"cut/1"}  # A manifest's tag is that of the tool that measured it.
