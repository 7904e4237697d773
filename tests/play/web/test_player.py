import shutil

import numpy as np
import pytest

from support.web import screenshot

START = """async ([target, mode]) => {
  const { loadModel, RigPlayer } = await import("/player/index.js");
  const assets = await loadModel("rig/skeleton.model.json");
  try {
    new RigPlayer(document.querySelector(target), assets, { mode });
  } catch (error) {
    return error.message;
  }
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


@pytest.fixture(autouse=True)
def model(site, wren):
    shutil.copytree(wren, site.folder / "rig")


@pytest.mark.parametrize("mode", ["dom", "canvas"])
def test_the_origin_is_the_corner_of_an_element_with_no_position(site, mode):
    pictures = []
    for style in ("margin:150px", "position:absolute;left:150px;top:150px"):
        page = site.open(f'<div style="{style}"></div>', viewport={"width": 320, "height": 320})
        assert page.evaluate(START, ["div", mode]) is None
        pictures.append(screenshot(page))
    assert (pictures[1] < 250).any()
    assert np.array_equal(*pictures)


@pytest.mark.parametrize(("target", "named"), [("#gone", "not null"), ("canvas", "not a <canvas>")])
def test_what_cannot_be_drawn_in_is_refused(site, target, named):
    assert named in site.open("<canvas></canvas>").evaluate(START, [target, "dom"])
