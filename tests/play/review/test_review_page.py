import io
import math
import subprocess

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from bonesmith.jobs.render import render
from support.needs import need_program
from support.reviewing import ARM, BODY, build_signal, command_serving, exported_items, reviewing
from support.walking import write_walk

RIGHT_LIMBS = (240, 128, 26)
expect.set_options(timeout=30_000)


def opened(site, client, width=1000):
    page = site.page(viewport={"width": width, "height": 700}, reduced_motion="reduce")
    page.goto(client.url)
    expect(page.locator("#comment-count")).not_to_be_empty()
    return page


def pixels(page, selector):
    return np.asarray(Image.open(io.BytesIO(page.locator(selector).screenshot())).convert("RGB")).astype(int)


def places(page, selector, colour):
    """[n, 2]: the x and y of each pixel that is near this colour."""
    return np.argwhere(np.abs(pixels(page, selector) - colour[:3]).max(axis=2) < 25)[:, ::-1]


def eventually(is_drawn):
    """Each try takes a screenshot, which lets the page load and draw."""
    return any(is_drawn() for _ in range(50))


def click_on(page, colour):
    x, y = np.median(places(page, "#ours", colour), axis=0)
    page.locator("#ours").click(position={"x": x, "y": y})


def scrub_to(page, share):
    box = page.locator("#ruler").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + 10)
    page.mouse.up()


def say(page, words):
    page.fill("#summary", words)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#summary")).to_have_value("")


def test_a_comment_on_a_slot_survives_a_killed_server_and_reaches_the_export(site, cli, build, tmp_path):
    words = '<img src=x onerror="document.title=1"> 팔 is stiff'
    with command_serving(build) as (client, _):
        page = opened(site, client)
        scrub_to(page, 0.4)
        for key in ["i", "Shift+ArrowRight", "o", "ArrowLeft", "ArrowLeft"]:
            page.keyboard.press(key)
        click_on(page, ARM)
        expect(page.locator("#legend")).to_have_text("hinge rotate60.0")
        say(page, words)
        page.click("#changes-requested")
        expect(page.locator("#status")).to_have_text("Changes requested")
    page.fill("#summary", "too late")
    page.click("#save")
    expect(page.locator("#refusal")).to_contain_text("Not saved")
    expect(page.locator("#summary")).to_have_value("too late")
    with command_serving(build) as (client, _):
        page = opened(site, client)
        expect(page.locator("#comments p")).to_have_text(words)
        assert page.locator("#comments img").count() == 0
        page.click("#note-marks button")
        expect(page.locator("#frame")).to_have_text("15")
    outcome = cli("review", build, "--export", tmp_path / "out", "--json")
    assert outcome.json["result"]["status"] == "changes-requested"
    [item] = exported_items(tmp_path / "out")
    assert (item["summary"], item["target"]) == (words, {"kind": "slot", "name": "arm"})
    assert (item["frameStart"], item["frameEnd"], item["context"]["frame"]) == (12, 17, 15)
    assert item["context"]["point"] == pytest.approx([25, 223.3], abs=2)
    assert (tmp_path / "out" / item["picture"]).is_file()


def test_two_tabs_lose_nothing_of_each_others(site, client):
    wide, narrow = opened(site, client), opened(site, client, width=420)
    narrow.fill("#summary", "a draft")
    say(wide, "from the wide one")
    expect(narrow.locator("#comments li")).to_have_count(1)
    narrow.click("#save")
    for page in (wide, narrow):
        expect(page.locator("#comments li > p")).to_have_text(["a draft", "from the wide one"])
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for page, words in ((wide, "wide edit"), (narrow, "narrow edit")):
        page.get_by_role("button", name="Edit").first.click()
        page.fill(".editor textarea", words)
    wide.click(".editor .primary")
    expect(wide.locator(".editor")).to_have_count(0)
    narrow.click(".editor .primary")
    expect(narrow.locator(".editor p")).to_contain_text("wide edit")
    expect(narrow.locator(".editor textarea")).to_have_value("narrow edit")


def test_a_rebuild_is_shown_as_pending_with_its_lint_and_the_build_before(site, client, tmp_path):
    page = opened(site, client)
    click_on(page, BODY)
    say(page, "thinner")
    page.click("#approved")
    expect(page.locator("#status")).to_have_text("Approved")
    build_signal(tmp_path, end=40)
    expect(page.locator("#status")).to_have_text("Pending")
    expect(page.locator("#comments li")).to_contain_text("earlier build")
    page.click("#lint-marks button")
    expect(page.locator("#frame")).to_have_text("30")
    expect(page.locator("#target")).to_have_value("slot arm")
    page.select_option("#reference", "Previous build")
    raised, level = (np.ptp(places(page, pane, ARM)[:, 1]) for pane in ("#ours", "#theirs"))
    assert raised > 3 * level


def test_sources_follow_the_scrubber_and_frames_lie_exactly_over_the_rig(site, build, tmp_path):
    need_program("ffmpeg")
    render(build, tmp_path / "frames", fps=4, size=300).raise_if_failed()
    stills = ["-framerate", "4", "-i", tmp_path / "frames/swing/f%04d.png"]
    subprocess.run(
        ["ffmpeg", "-v", "error", *stills, "-deadline", "realtime", tmp_path / "take.webm"], check=True
    )
    write_walk(tmp_path / "walk.bvh", seconds=1)
    with reviewing(
        build, sources=[tmp_path / name for name in ("frames", "take.webm", "walk.bvh")]
    ) as client:
        page = opened(site, client)
        scrub_to(page, 0.5)
        ours = places(page, "#ours", ARM).mean(axis=0)
        assert eventually(
            lambda: len(theirs := places(page, "#theirs", ARM)) and math.dist(theirs.mean(axis=0), ours) < 1
        )
        page.select_option("#reference", "take.webm")
        expect(page.locator("video")).to_have_js_property("currentTime", 0.502)
        page.select_option("#reference", "walk.bvh")
        assert eventually(lambda: len(places(page, "#theirs", RIGHT_LIMBS)) > 100)


def test_overlays_on_a_rig_with_weights_and_physics(site, wren):
    with reviewing(wren, animation="walk") as client:
        page = opened(site, client)
        page.select_option("#target", "slot leg_r")
        expect(page.locator("#legend")).to_contain_text("heel_r x")  # It moves the leg's IK target.
        before = pixels(page, "#ours")
        for overlay in ("#weights", "#meshes", "#bones"):
            page.click(overlay)
            before, earlier = pixels(page, "#ours"), before
            assert (before != earlier).any(axis=2).sum() > 500
        expect(page.locator("#ours-name b")).to_have_text(["thigh_r", "shin_r"])
        page.keyboard.press("Space")
        expect(page.locator("#frame")).not_to_have_text("0")
        page.close()
