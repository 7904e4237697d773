import numpy as np
import pytest

from support.exports import Specimen
from support.web import screenshot

HOSTILE = "</script><img src=x onerror=window.struck=1><!--$title"


@pytest.fixture
def view(site, cli, wren):
    def opened(build=wren, *flags, **context):
        assert cli("web", build, "--out", site.folder / "page.html", *flags).code == 0
        page = site.page(offline=True, **{"viewport": {"width": 700, "height": 560}, **context})
        page.goto((site.folder / "page.html").as_uri())
        page.wait_for_function("document.getElementById('clock').value")
        assert page.inner_text("#notice") == ""
        return page

    return opened


def stage(page):
    page.evaluate("() => new Promise(requestAnimationFrame)")
    return screenshot(page, clip=page.locator("#stage").bounding_box()).astype(int)


def differ(a, b):
    return (np.abs(a - b).max(-1) > 24).mean() > 0.002


def test_it_opens_from_disk_and_loops_the_first_animation(view):
    page = view()
    assert page.eval_on_selector("#animation", "select => select.selectedIndex") == 0
    page.select_option("#animation", "walk")
    page.select_option("#speed", "2")
    page.wait_for_function("scrubber.valueAsNumber > 0.5")
    page.wait_for_function("scrubber.valueAsNumber < 0.5")


def test_the_scrubber_and_the_overlays_change_the_picture(view, wren):
    page = view(wren, "--animation", "walk")
    page.fill("#scrubber", "0.1")
    assert page.get_attribute("#play", "aria-label") == "Play"
    first = stage(page)
    page.fill("#scrubber", "0.35")
    assert differ(first, stage(page))
    page.fill("#scrubber", "0.1")
    assert not differ(first, stage(page))
    for toggle in ("#bones", "#meshes", "#dark"):
        page.click(toggle)
        assert differ(first, stage(page))
        page.click(toggle)
    assert not differ(first, stage(page))


def test_it_fits_a_phone(view):
    page = view(viewport={"width": 340, "height": 640}, is_mobile=True, has_touch=True)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        340,
        640,
    ]
    for control in page.locator("button:visible, select:visible").all():
        box = control.bounding_box()
        assert box["height"] >= 40
        assert box["x"] + box["width"] <= 340


def test_a_large_phone_has_room_for_an_animations_name(view):
    page = view(viewport={"width": 480, "height": 700}, reduced_motion="reduce")
    assert page.locator("#animation").bounding_box()["width"] > 200


def test_names_stay_text(view, tmp_path):
    specimen = Specimen(tmp_path).bare()
    skeleton = specimen.skeleton
    skeleton["events"] = {HOSTILE: {}}
    skeleton["animations"] = {HOSTILE: {"events": [{"time": 0.5, "name": HOSTILE}]}, "待机": {}}
    skeleton["skins"].append({"name": HOSTILE})
    skeleton["bones"].append({"name": HOSTILE, "parent": "root"})
    page = view(specimen.write(), "--title", HOSTILE)
    assert page.locator("#animation option").all_inner_texts() == [HOSTILE, "待机", "Setup pose"]
    assert page.title() == page.inner_text("h1") == HOSTILE
    page.select_option("#skin", index=1)
    assert page.evaluate("window.struck") is None
    assert page.locator("img[src=x]").count() == 0
