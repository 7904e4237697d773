import shutil

import numpy as np
import pytest

from support.web import screenshot

SCRIPT = '<script type="module" src="/player/element.min.js"></script>'
RIG = "document.querySelector('bonesmith-rig')"
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture
def show(site, wren):
    shutil.copytree(wren, site.folder / "rig")

    def opened(attributes="", before="", **context):
        tag = f'<bonesmith-rig src="rig/skeleton.model.json" {attributes}></bonesmith-rig>'
        page = site.open(SCRIPT + before + tag, viewport={"width": 500, "height": 400}, **context)
        page.wait_for_function(f"{RIG}.player")
        return page

    return opened


def is_moving(page):
    page.evaluate(TWO_FRAMES)
    page.evaluate(TWO_FRAMES)
    before = page.evaluate(f"{RIG}.player.time")
    page.evaluate(TWO_FRAMES)
    page.evaluate(TWO_FRAMES)
    return page.evaluate(f"{RIG}.player.time") != before


def drawn_box(page):
    page.evaluate(TWO_FRAMES)
    rows, columns = np.nonzero((screenshot(page) < 250).any(-1))
    return columns.min(), rows.min(), columns.max(), rows.max()


@pytest.mark.parametrize("mode", ["dom", "canvas"])
def test_it_fits_its_box_and_follows_a_resize(show, mode):
    page = show(f'mode="{mode}" paused style="display:block;width:400px;height:200px"')
    for height in (200, 380):
        page.evaluate(f"{RIG}.style.height = '{height}px'")
        left, top, right, bottom = drawn_box(page)
        assert 0 < top < bottom < height
        assert bottom - top > 0.8 * height
        assert (left + right) / 2 == pytest.approx(200, abs=20)


def test_with_no_size_it_takes_the_rigs_shape(show):
    box = show().locator("bonesmith-rig").bounding_box()
    assert box["height"] == pytest.approx(300, abs=1)
    assert 100 < box["width"] < 300


@pytest.mark.parametrize("side", ["width", "height"])
def test_one_side_gives_the_other(show, side):
    page = show("paused")
    natural = page.locator("bonesmith-rig").bounding_box()
    page.evaluate(f"{RIG}.style.{side} = '{natural[side] / 2}px'")
    halved = page.locator("bonesmith-rig").bounding_box()
    for each in ("width", "height"):
        assert halved[each] == pytest.approx(natural[each] / 2, abs=1)


@pytest.mark.parametrize("layout", ["", "direction:rtl", "display:flex;place-content:center"])
def test_it_keeps_out_of_its_padding(show, layout):
    page = show('paused style="display:block;width:150px;height:200px"')
    plain = np.array(drawn_box(page))
    page.evaluate(f"{RIG}.style.cssText += 'padding:60px 10px 20px 90px;{layout}'")
    assert drawn_box(page) == pytest.approx(plain + np.array([90, 60, 90, 60]), abs=1)


def test_empty_attributes_are_defaults_and_others_leave_the_speed_alone(show):
    page = show('animation="" skin="" speed=""')
    assert page.evaluate(f"[{RIG}.player.animation, {RIG}.player.timeScale]") == ["idle", 1]
    page.evaluate(f"{RIG}.player.timeScale = 0.5; {RIG}.toggleAttribute('paused')")
    assert page.evaluate(f"{RIG}.player.timeScale") == 0.5


def test_load_fires_once_a_wrong_attribute_is_mended(show):
    page = show('paused animation="wlak" onload="window.loads = (window.loads ?? 0) + 1"')
    page.evaluate(f"for (const name of ['walk', 'idle']) {RIG}.setAttribute('animation', name)")
    assert page.evaluate("window.loads") == 1


def test_a_disposed_player_does_not_stop_the_others(show):
    page = show()
    assert is_moving(page)
    page.evaluate(f"window.first = {RIG}; first.before(first.cloneNode())")
    page.wait_for_function(f"{RIG}.player")
    page.evaluate("first.player.dispose(); first.style.width = '50px'")
    assert is_moving(page)


def test_it_plays_only_on_screen(show):
    page = show(before='<div style="height:2000px"></div>')
    assert not is_moving(page)
    page.evaluate(f"{RIG}.scrollIntoView()")
    assert is_moving(page)
    page.evaluate(f"{RIG}.toggleAttribute('paused')")
    assert not is_moving(page)


def test_reduced_motion_shows_a_still(show):
    page = show(reduced_motion="reduce")
    assert not is_moving(page)
    assert drawn_box(page)[3] > 200
    page.emulate_media(reduced_motion="no-preference")
    assert is_moving(page)


def test_it_can_be_moved_and_removed(show):
    page = show('animation="walk"')
    page.evaluate(f"window.rig = {RIG}; rig.remove()")
    assert page.evaluate("rig.player === null && !rig.shadowRoot.querySelector('img, canvas')")
    page.evaluate("document.body.append(rig)")
    page.wait_for_function("rig.player")
    assert is_moving(page)


@pytest.mark.parametrize(
    ("name", "value"), [("src", "gone.json"), ("animation", "wlak"), ("mode", "svg"), ("speed", "fast")]
)
def test_a_wrong_attribute_fires_an_error_that_names_it(show, name, value):
    script = f"""([name, value]) => new Promise((done) => {{
      {RIG}.addEventListener("error", (event) => done(event.message));
      {RIG}.setAttribute(name, value);
    }})"""
    assert value in show().evaluate(script, [name, value])


def test_the_folder_that_web_writes_plays(site, wren, cli):
    cli("web", wren, "--out", site.folder / "out")
    page = site.page()
    page.goto(f"{site.address}/out/index.html")
    page.wait_for_function(f"{RIG}.player")
    assert is_moving(page)


def test_with_no_box_it_does_not_spill_over_the_page(show):
    page = show('paused style="display:inline"', before='<div style="height:350px"></div>')
    page.evaluate(TWO_FRAMES)
    assert (screenshot(page) == 255).all()
