import io
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bonesmith.jobs.render import render
from bonesmith.play.review.store import folder_for
from support.needs import shared_data
from support.reviewing import build_signal, command_serving, reviewing
from support.specs import write_png
from support.walking import write_walk


def summaries(client):
    return [each["summary"] for each in client.state["feedback"]["feedback"]]


def status(client):
    state = client.state
    return state["feedback"]["builds"].get(state["build"]["hash"], {"status": "pending"})["status"]


def test_a_request_needs_the_token_and_our_own_host_and_origin(client, tmp_path):
    remark = client.remark()
    for wrong in (
        {"prefix": "/"},
        {"prefix": "/guess/"},
        {"Origin": "http://other.test"},
        {"Host": "other.test"},
    ):
        assert client.ask("state", **wrong)[0] == client.ask("comment", remark, **wrong)[0] == 403
    assert not (tmp_path / "build.review").exists()


def test_nothing_outside_the_build_and_its_sources_is_served(client, tmp_path):
    write_png(tmp_path / "private.png", 2, 2)
    image = f"image?build={client.state['build']['hash']}&path="
    client.comment()
    [page, *_] = client.ask(f"model?build={client.state['build']['hash']}")[1]["pages"]
    assert client.ask(image + page["image"])[0] == client.ask("spot?id=c1")[0] == 200
    for route in (
        "../private.png",
        "review/page/../desk.py",
        "review/page/%2e%2e/desk.py",
        f"{image}../private.png",
        f"{image}{tmp_path}/private.png",
        "spot?id=../private",
        "source?index=0",
    ):
        assert client.ask(route)[0] == 404, route


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"target": {"kind": "slot", "name": "arn"}}, '"arm"'),
        ({"target": {"kind": "bone", "name": "arm"}}, 'no bone "arm"'),
        ({"frameEnd": 32}, "frames must"),
        ({"frameStart": 21}, "frames must"),
        ({"context": {"animation": "swim", "fps": 30, "frame": 15}}, '"swing"'),
        ({"context": {"animation": "swing", "fps": 0, "frame": 15}}, "fps"),
        ({"summary": " \n"}, "summary"),
        ({"category": "other"}, "category"),
    ],
)
def test_a_comment_is_checked_against_the_model(client, fields, why):
    code, answer = client.ask("comment", client.remark() | fields)
    assert (code, why in answer["error"], summaries(client)) == (400, True, [])


def test_two_processes_with_two_tabs_each_lose_nothing(client, build):
    whole = {"target": {"kind": "rig"}, "frameStart": 0, "frameEnd": 0}
    whole["context"] = {"animation": None, "fps": 30, "frame": 0}
    with command_serving(build) as (other, _), ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda n: (client, other)[n % 2].comment(f"note {n}", **whole), range(12)))
    assert [code for code, _ in answers] == [200] * 12
    assert sorted(summaries(client)) == sorted(f"note {n}" for n in range(12))
    assert len({each["id"] for each in client.state["feedback"]["feedback"]}) == 12


def test_a_stale_tab_cannot_undo_an_edit_and_an_id_is_not_used_again(client):
    client.comment("first")
    assert client.ask("change", {"id": "c1", "was": "first", "summary": "second"})[0] == 200
    assert client.ask("change", {"id": "c1", "was": "first", "summary": "third"})[0] == 409
    assert client.ask("remove", {"id": "c1", "was": "first"})[0] == 409
    assert summaries(client) == ["second"]
    assert client.ask("remove", {"id": "c1", "was": "second"})[0] == 200
    assert [each["id"] for each in client.comment()[1]["feedback"]["feedback"]] == ["c2"]


def test_a_verdict_holds_for_its_own_build_alone(client, tmp_path):
    approval = {"sourceHash": client.state["build"]["hash"], "status": "approved"}
    late = client.remark("from a tab that has not caught up")
    client.ask("verdict", approval)
    shutil.rmtree(tmp_path / "build")
    build_signal(tmp_path)
    assert status(client) == "approved"
    build_signal(tmp_path, end=40, arm="blade")
    assert status(client) == "pending"
    client.ask("verdict", approval)
    saved = client.ask("comment", late)[1]["feedback"]["feedback"]
    assert (status(client), saved[0]["sourceHash"]) == ("pending", approval["sourceHash"])
    assert client.ask("verdict", approval | {"sourceHash": "0" * 64})[0] == 409


def test_repainted_art_is_a_new_build(client, tmp_path):
    before = client.state["build"]["hash"]
    write_png(tmp_path / "images" / "arm.png", 100, 20, (0, 0, 0, 255))
    assert client.state["build"]["hash"] != before


def test_a_broken_rebuild_leaves_the_last_good_one_to_comment_on(client, build):
    before, text = client.state["build"], (build / "skeleton.json").read_bytes()
    (build / "skeleton.json").write_bytes(text[:50])
    assert (client.state["build"], client.comment()[0]) == (before, 200)
    assert "last good state" in client.state["problems"][0]
    (build / "skeleton.json").write_bytes(text)
    assert client.state["problems"] == []


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda text: text[:200], "REVIEW_FEEDBACK_DAMAGED"),
        (lambda text: "", "REVIEW_FEEDBACK_DAMAGED"),
        (lambda text: text.replace('"issued"', '"mine": 1, "issued"'), "REVIEW_FEEDBACK_DAMAGED"),
        (lambda text: text.replace('"c1"', '"../c1"'), "REVIEW_FEEDBACK_DAMAGED"),
        (lambda text: re.sub(r'"summary": "[^"]*"', '"summary": " "', text), "REVIEW_FEEDBACK_DAMAGED"),
        (lambda text: text.replace("review/1", "review/2"), "FORMAT_NEWER"),
    ],
)
def test_feedback_that_cannot_be_read_is_never_overwritten(cli, client, build, tmp_path, damage, code):
    client.comment()
    file = tmp_path / "build.review" / "feedback.json"
    file.write_text(damaged := damage(file.read_text()))
    assert client.comment()[0] == 500
    assert "Nothing can be saved" in client.state["problems"][0]
    assert cli("review", build, "--json").codes == [code]
    assert cli("review", build, "--export", tmp_path / "out", "--json").codes == [code]
    assert file.read_text() == damaged


@pytest.mark.parametrize(
    ("skeleton", "folder"),
    [("a/build/skeleton.json", "a/build.review"), ("a/hero.skel.bytes", "a/hero.review")],
)
def test_where_feedback_is_kept(skeleton, folder):
    assert folder_for(Path(skeleton)) == Path(folder)


def test_lint_follows_the_build(client, tmp_path):
    assert client.ask("lint?animation=swing") == (200, [])
    build_signal(tmp_path, end=40)
    assert client.state["edition"] == 1
    [mark] = client.ask("lint?animation=swing")[1]
    assert (mark["code"], mark["time"], mark["slots"]) == ("M04_LOOP_POPS", 1, ["arm"])
    assert client.ask("lint") == (200, [])


def test_each_kind_of_source(build, tmp_path):
    render(build, tmp_path / "frames", fps=4, size=64).raise_if_failed()
    stills = [Image.open(path) for path in sorted((tmp_path / "frames" / "swing").glob("f*.png"))]
    stills[0].save(tmp_path / "take.gif", save_all=True, append_images=stills[1:], duration=250)
    (tmp_path / "swing.mp4").write_bytes(b"0123456789")
    write_walk(tmp_path / "walk.bvh", seconds=0.5)
    names = ["frames", "take.gif", "swing.mp4", "walk.bvh", "frames/swing/contact.png"]
    with reviewing(build, sources=[tmp_path / name for name in names]) as client:
        sources = client.ask("setup")[1]["sources"]
        assert [(each["kind"], each["animations"]) for each in sources] == [
            ("frames", ["swing"]),
            ("frames", None),
            ("video", ["swing"]),
            ("pose", None),
            ("frames", ["swing"]),
        ]
        assert sources[0]["box"] == json.loads((tmp_path / "frames" / "frames.json").read_text())["viewport"]
        served = Image.open(io.BytesIO(client.ask("source?index=0&frame=2")[1]))
        assert np.array_equal(served.convert("RGB"), stills[2].convert("RGB"))
        assert client.ask("source?index=0&frame=9")[0] == client.ask("source?index=-1")[0] == 400
        assert client.ask("source?index=2", Range="bytes=2-4") == (206, b"234")
        heights = np.array(client.ask("source?index=3")[1]["points"], float)[:, 1::2]
        assert (np.nanmin(heights), np.nanmax(heights)) == pytest.approx((0, 1), abs=0.05)


def test_a_bare_export_of_an_old_version(tmp_path):
    [skeleton, *_] = sorted(shared_data("spine/3.8").glob("spineboy/**/*-ess.json"))
    copy = shutil.copytree(skeleton.parent, tmp_path / "export") / skeleton.name
    with reviewing(copy) as client:
        context = {"animation": "walk", "fps": 30, "frame": 15}
        assert client.comment(target={"kind": "bone", "name": "head"}, context=context)[0] == 200
    assert (copy.with_suffix(".review") / "c1.png").is_file()
