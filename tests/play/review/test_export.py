import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

from support.needs import REPOSITORY
from support.reviewing import ARM, BODY, build_signal, command_serving, exported_items


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_with_no_feedback_it_says_so_and_saves_nothing(cli, build, tmp_path):
    outcome = cli("review", build, "--export", tmp_path / "out", "--json")
    assert (outcome.code, outcome.codes, outcome.json["result"]["status"]) == (
        0,
        ["REVIEW_NOT_STARTED"],
        "pending",
    )
    assert not (tmp_path / "build.review").exists()


def test_the_json_is_grouped_by_category_and_target(cli, client, build, tmp_path):
    client.comment("one")
    client.comment("two", category="quality", target={"kind": "bone", "name": "hinge"})
    state = client.comment("three")[1]
    client.ask("verdict", {"sourceHash": state["build"]["hash"], "status": "changes-requested"})
    for name in ("out", "again"):
        outcome = cli("review", build, "--export", tmp_path / name)
    assert 'c2 quality, bone "hinge": "swing", frames 10-20 at 30 fps (0.333-0.667 s)' in outcome.out
    document = json.loads((tmp_path / "out" / "review.json").read_text())
    assert (document["schema"], document["session"]["status"]) == (
        "rig-review-issue-export/1",
        "changes-requested",
    )
    assert document["counts"] == document["builds"][0]["counts"] == {"defect": 2, "quality": 1, "total": 3}
    assert [
        (group["category"], each["target"]["name"], [item["summary"] for item in each["items"]])
        for group in document["categories"]
        for each in group["targets"]
    ] == [("defect", "arm", ["one", "three"]), ("quality", "hinge", ["two"])]
    assert files_in(tmp_path / "out") == files_in(tmp_path / "again")


@pytest.mark.parametrize(("frame", "lead_in", "degrees"), [(15, 0, 60), (0, 2, 0), (30, 2, 40)])
def test_the_picture_picks_out_the_slot_on_its_frame(cli, client, tmp_path, frame, lead_in, degrees):
    build = build_signal(tmp_path, end=40)
    context = {"animation": "swing", "fps": 30, "frame": frame, "leadIn": lead_in}
    client.comment(frameStart=frame, frameEnd=frame, context=context)
    cli("review", build, "--export", tmp_path / "out")
    overview, close_up = np.hsplit(np.asarray(Image.open(tmp_path / "out/spots/c1.png").convert("RGBA")), 2)
    rows, columns = np.nonzero((overview == ARM).all(axis=2))
    along = np.linalg.eigh(np.cov(columns, -rows))[1][:, 1]
    assert np.degrees(np.arctan(along[1] / along[0])) == pytest.approx(degrees, abs=2)
    assert [(each == BODY).all(axis=2).any() for each in (overview, close_up)] == [False, True]


def test_after_a_rebuild_old_comments_stay_with_both_pictures(cli, client, build, tmp_path):
    client.comment()
    client.comment(target={"kind": "bone", "name": "hinge"})
    seen = (tmp_path / "build.review" / "c1.png").read_bytes()
    shutil.rmtree(build)
    build_signal(tmp_path, end=40, arm="blade")
    assert "(on an earlier build)" in cli("review", build, "--export", tmp_path / "out").out
    assert [
        (each["current"], each["picture"], each["pictureNow"]) for each in exported_items(tmp_path / "out")
    ] == [
        (False, "spots/c2.png", "spots/c2-now.png"),
        (False, "spots/c1.png", None),
    ]
    assert (tmp_path / "out/spots/c1.png").read_bytes() == seen
    assert 'there is no slot "arm"' in (tmp_path / "out/review.md").read_text()


def test_words_stay_text_in_markdown_and_in_a_terminal(cli, client, build, tmp_path):
    client.comment("```\n# 팔 <b>\x1b[2J")
    assert "\x1b" not in cli("review", build, "--export", tmp_path / "out").out
    assert "````text\n```\n# 팔 <b>\\x1b[2J\n````" in (tmp_path / "out/review.md").read_text(encoding="utf-8")


def test_an_edited_export_is_kept_unless_forced(cli, build, tmp_path):
    arguments = "review", build, "--export", tmp_path / "out", "--json"
    cli(*arguments)
    (tmp_path / "out/review.md").write_text("mine")
    assert cli(*arguments).codes == ["OUTPUT_NOT_OURS"]
    assert cli(*arguments, "--force").code == 0


def test_version_1_stays_readable(cli, build, tmp_path):
    stored = REPOSITORY / "tests" / "stored" / "signal.review"
    outcome = cli("review", build, "--feedback", stored, "--export", tmp_path / "out", "--json")
    assert [each["summary"] for each in outcome.json["result"]["open"]] == ["too stiff"]


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--export", "out", "--source", "frames"], "USAGE"),
        (["--animation", "swim"], "USAGE"),
        (["--fps", "nan"], "USAGE"),
        (["--source", "nowhere"], "PATH_MISSING"),
        (["--against", "nowhere"], "PATH_MISSING"),
        (["--source", "images"], "FRAMES_MISSING"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_served(cli, build, tmp_path, monkeypatch, flags, code):
    monkeypatch.chdir(tmp_path)
    assert cli("review", build, *flags, "--json").codes == [code]


@pytest.mark.skipif(sys.platform == "win32", reason="terminate() cannot be caught there")
def test_stopping_the_server_prints_what_was_said(build):
    with command_serving(build) as (client, process):
        client.comment("too stiff")
        process.terminate()
        assert "too stiff" in process.stdout.read()
        assert process.wait() == 0
