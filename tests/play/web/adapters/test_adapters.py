"""The adapters in Chromium, with the real libraries, against `bonesmith render`."""

import functools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bonesmith.cli.main import run
from support.canvas_rigs import mesh, region, write_rig
from support.needs import shared_data
from support.web import Site, drawn_error, need_packages, screenshot, served, write_model

ENGINES = ["pixi", "phaser", "three"]
BACKGROUND = (0x60, 0x80, 0xA0)
HEX = bytes(BACKGROUND).hex()
FPS = 4
IMPORTS = {
    "pixi.js": "/node_modules/pixi.js/dist/pixi.min.mjs",
    "phaser": "/node_modules/phaser/dist/phaser.esm.min.js",
    "three": "/node_modules/three/build/three.module.js",
}
START = """async ([engine, options]) => {
    const hosts = await import("/hosts.js");
    const { loadModel } = await import("/player/load.js");
    Object.assign(window, { counts: hosts.counts, host: await hosts[engine](options), loadModel, rigs: [] });
}"""
ADD = """async ({ url, animation, viewport: { x, y, height, scale, pixelWidth, pixelHeight } }) => {
    if (window.loaded !== url) Object.assign(window, { loaded: url, assets: await loadModel(url) });
    const rig = host.add(assets);
    rigs.push(rig);
    host.resize(pixelWidth, pixelHeight);
    host.place(rig, -x * scale, (y + height) * scale, scale, scale);
    rig.play(animation, { loop: false });
}"""
# Frames on request: a page that draws flat out in software starves the screenshots.
STEPPED = """{
    const frame = requestAnimationFrame.bind(window);
    const waiting = [];
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.step = () => new Promise((done) => frame((time) => {
        for (const callback of waiting.splice(0)) callback(time);
        done();
    }));
}"""


def swatches(folder, *, pma, alpha="ff", size="size:32,32\n"):
    """Each blend mode over a backdrop and over itself, plain and with two colours, then in another order."""
    y, x = np.mgrid[:32, :32]
    page = np.dstack([x * 8, y * 8, 255 - x * 4, np.clip(400 - 24 * np.hypot(x - 15.5, y - 15.5), 0, 255)])
    if pma:
        page[..., :3] *= page[..., 3:] / 255
    atlas = f"page.png\n{size}filter:Linear,Linear\npma:{str(pma).lower()}\ndisc\nbounds:0,0,32,32\n"
    slots = [{"name": "back", "color": f"ffffff{alpha}", "shows": {"disc": mesh("disc", 150, 150)}}]
    for column, blend in enumerate(["normal", "additive", "multiply", "screen"]):
        for row, tint in enumerate(
            [{"color": f"ffffff{alpha}"}, {"color": f"ffc040{alpha}", "dark": "2090c0"}]
        ):
            shows = {"disc": region("disc", 64, 64, x=column * 44 - 66, y=row * 36 - 18, rotation=row * 70)}
            slots.append({"name": f"{blend}{row}", "blend": blend, "shows": shows, **tint})
    reorder = {
        "drawOrder": [{"time": time, "offsets": [{"slot": "back", "offset": 5}]} for time in (0.25, 1)]
    }
    slots = [slot | {"attachment": "disc"} for slot in slots]
    return write_rig(folder, atlas, {"page.png": page.round()}, slots, {"reorder": reorder})


def dense(folder):
    """A mesh of more triangles than Phaser's batch or PixiJS's 16-bit indices hold."""
    side = 130
    uvs = np.mgrid[: side + 1, : side + 1].reshape(2, -1).T / side
    cells = (np.arange(side)[:, None] * (side + 1) + np.arange(side)).reshape(-1, 1)
    triangles = cells + np.array([0, 1, side + 1, 1, side + 2, side + 1])
    grid = {"uvs": uvs, "vertices": uvs * [200, -200], "triangles": triangles}
    skeleton = json.loads(swatches(folder, pma=False).read_text())
    shown = skeleton["skins"][0]["attachments"]["back"]["disc"]
    shown |= {key: value.ravel().tolist() for key, value in grid.items()}
    (folder / "skeleton.json").write_text(json.dumps(skeleton))
    return folder / "skeleton.json"


def demo(folder):
    assert run(["demo", str(folder)]) == 0
    return folder / "build"


def shared(name):
    return lambda _: shared_data(f"spine/4.3/{name}/{name}-pro.json")


# How to get each rig, an animation, and the frames of it to compare.
CASES = {
    "spineboy": (shared("spineboy"), "portal", [4, 5, 6, 10]),
    "coin": (shared("coin"), "animation", [0, 1, 3]),
    "tank": (shared("tank"), "shoot", [0, 1, 2]),
    "straight": (functools.partial(swatches, pma=False), "reorder", [0, 2]),
    "pma": (functools.partial(swatches, pma=True), "reorder", [0, 2]),
    "unsized": (functools.partial(swatches, pma=False, size=""), "reorder", [0]),
    "dense": (dense, "reorder", [0]),
    "demo": (demo, "walk", [0]),
}
FADED = (functools.partial(swatches, pma=False, alpha="80"), "reorder", [0])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    need_packages()
    folder = tmp_path_factory.mktemp("adapters")
    shutil.copy(Path(__file__).with_name("hosts.js"), folder)
    return folder


@pytest.fixture(scope="module")
def case(folder):
    """Gives a case's model and viewport for the page, and its rendered frames. Each is made once."""

    @functools.cache
    def prepare(name):
        make, animation, _ = CASES.get(name, FADED)
        build, out = make(folder / f"{name}-source"), folder / f"{name}-frames"
        write_model(build, folder / name)
        options = f"--animation {animation} --tight --size 400 --fps {FPS} --background {HEX}"
        assert run(["render", str(build), "--out", str(out), *options.split()]) == 0
        viewport = json.loads((out / "frames.json").read_text())["viewport"]
        frames = [np.asarray(Image.open(path)) for path in sorted((out / animation).glob("f*.png"))]
        return {"url": f"/{name}/skeleton.model.json", "animation": animation, "viewport": viewport}, frames

    return prepare


@pytest.fixture(scope="module")
def site(browser, folder):
    with served(folder) as address:
        site = Site(browser, folder, address)
        yield site
        for context in site.contexts:
            context.close()


def open_engine(site, engine, **options):
    """A tab with `host` and `rigs`, and the list that gathers its warnings."""
    page = site.open(
        f'<script type="importmap">{json.dumps({"imports": IMPORTS})}</script>',
        viewport={"width": 400, "height": 400},
    )
    warnings = []
    page.on("console", lambda line: line.text.startswith("bonesmith") and warnings.append(line.text))
    page.evaluate(START, [engine, {"background": int(HEX, 16), **options}])
    return page, warnings


@pytest.fixture(scope="module", params=ENGINES)
def tab(site, request):
    page, warnings = open_engine(site, request.param)
    yield page, warnings
    page.close()


@pytest.fixture
def page(site, tab):
    """An engine with nothing on its stage. Loading one is slow, so the tests share it."""
    page, warnings = tab
    yield page
    page.evaluate("() => { for (const rig of rigs.splice(0)) rig.destroy(); }")
    errors, site.errors[:] = site.errors[:], []
    assert errors + warnings == []


def drawn(page, like):
    page.evaluate("() => { host.draw(); }")
    return screenshot(page)[: like.shape[0], : like.shape[1]]


def error(page, reference):
    return drawn_error(drawn(page, reference), reference, BACKGROUND)


@pytest.mark.parametrize("name", CASES)
def test_matches_render(page, case, name, record_property):
    rig, frames = case(name)
    page.evaluate(ADD, rig)
    shown = 0
    for frame in CASES[name][2]:
        page.evaluate("dt => rigs[0].update(dt)", (frame - shown) / FPS)
        shown = frame
        mean = error(page, frames[frame])
        record_property(f"frame {frame}", round(mean, 2))
        assert mean < 3


def test_the_hosts_alpha_fades_each_slot(page, case):
    page.evaluate(ADD, case("straight")[0])
    faded = case("faded")[1][0]
    assert error(page, faded) > 10
    page.evaluate("() => { host.fade(rigs[0], 128 / 255); }")
    assert error(page, faded) < 3


def test_a_mirrored_parent_mirrors_the_rig(page, case):
    rig, frames = case("straight")
    page.evaluate(ADD, rig)
    drawn(page, frames[0])
    page.evaluate(
        """({ x, y, height, scale, pixelWidth }) =>
            void host.place(rigs[0], pixelWidth + x * scale, (y + height) * scale, -scale, scale)""",
        rig["viewport"],
    )
    assert error(page, frames[0][:, ::-1]) < 3


def test_the_engine_knows_the_bounds(page, case):
    page.evaluate(ADD, case("demo")[0])
    found, own = page.evaluate(
        """() => {
            host.place(rigs[0], 10, 20, 2, 2);
            return [{ ...host.bounds(rigs[0]) }, rigs[0].rig.bounds()];
        }"""
    )
    expected = [10 + 2 * own["x"], 20 - 2 * (own["y"] + own["height"]), 2 * own["width"], 2 * own["height"]]
    assert [found[key] for key in ("x", "y", "width", "height")] == pytest.approx(expected, abs=0.01)


def test_instances_pose_apart_and_share_textures_until_the_last_goes(page, case):
    rig, frames = case("straight")

    def textures():
        return page.evaluate("() => (host.draw(), counts.textures)")

    page.evaluate(ADD, rig)
    one = textures()
    page.evaluate(ADD, rig)
    assert textures() == one
    page.evaluate("() => { rigs[1].update(0.5); host.fade(rigs[1], 0); }")
    assert error(page, frames[0]) < 3
    page.evaluate("() => { host.fade(rigs[1], 1); rigs[0].destroy(); rigs[0].destroy(); rigs[0].update(1); }")
    assert textures() == one
    assert error(page, frames[2]) < 3
    page.evaluate("() => rigs[1].destroy()")
    assert textures() == one - 1
    assert (drawn(page, frames[0]) == BACKGROUND).all()
    page.evaluate(ADD, rig)
    assert error(page, frames[0]) < 3


def test_a_listener_may_destroy_its_rig(page, case):
    rig, frames = case("straight")
    page.evaluate(ADD, rig)
    drawn(page, frames[0])
    page.evaluate("() => { rigs[0].rig.on('complete', () => rigs[0].destroy()); rigs[0].update(2); }")
    assert (drawn(page, frames[0]) == BACKGROUND).all()


def test_loose_images_share_draw_calls(page, case):
    page.evaluate(ADD, case("demo")[0])
    pages, draws = page.evaluate(
        "() => (counts.draws = 0, host.draw(), [assets.images.length, counts.draws])"
    )
    assert 0 < draws <= pages / 4


def test_draws_through_an_offscreen_pass(page, case):
    rig, frames = case("demo")
    page.evaluate(ADD, rig)
    page.evaluate("() => { window.undo = host.offscreen(rigs[0]); }")
    mean = error(page, frames[0])
    page.evaluate("() => { undo?.(); }")
    assert mean < 3


def test_a_lost_context_recovers(page, case):
    rig, frames = case("straight")
    page.evaluate(ADD, rig)
    drawn(page, frames[0])
    page.evaluate(
        """async () => {
            const canvas = document.querySelector("canvas");
            const gl = canvas.getContext("webgl2") ?? canvas.getContext("webgl");
            const control = gl.getExtension("WEBGL_lose_context");
            const event = (type) =>
                new Promise((done) => canvas.addEventListener(type, () => setTimeout(done)));
            control.loseContext();
            await event("webglcontextlost");
            control.restoreContext();
            await event("webglcontextrestored");
            rigs[0].update(0.5);
        }"""
    )
    assert error(page, frames[2]) < 3


def test_plays_in_the_engines_loop(page, case):
    rig, frames = case("straight")
    page.evaluate(ADD, rig)
    assert error(page, frames[2]) > 10
    page.evaluate("() => { host.start(); }")
    page.wait_for_function("rigs[0].rig.time > 0.25")
    page.evaluate("() => { host.stop(); }")
    assert error(page, frames[2]) < 3


@pytest.mark.parametrize("tab", ["phaser"], indirect=True)
def test_a_phaser_rig_lives_with_its_scene(page, case):
    page.evaluate(ADD, case("straight")[0])
    times, disposed = page.evaluate(
        """() => {
            const [rig] = rigs;
            const { scene } = rig;
            const after = (change) => (change(), scene.game.step(0, 100), rig.rig.time);
            const times = [
                after(() => {}),
                after(() => scene.scene.pause()),
                after(() => scene.scene.resume()),
                after(() => rig.parentContainer.remove(rig)),
                after(() => scene.add.existing(rig)),
                after(() => scene.add.group([rig], { runChildUpdate: true })),
                after(() => rig.setActive(false)),
            ];
            scene.scene.restart();
            host.draw();
            return [times, rig.rig.disposed];
        }"""
    )
    assert times == pytest.approx([0.1, 0.1, 0.2, 0.3, 0.4, 0.5, 0.5])
    assert disposed


@pytest.mark.parametrize(
    ("engine", "options", "words"),
    [
        ("pixi", {"preference": "canvas"}, "canvas renderer"),
        ("pixi", {"backgroundAlpha": 0}, '"multiply0"'),
        ("phaser", {"type": "CANVAS"}, "canvas renderer"),
    ],
)
def test_what_an_engine_cannot_show_is_reported_once(site, case, engine, options, words):
    page, warnings = open_engine(site, engine, **options)
    for _ in range(2):
        page.evaluate(ADD, case("straight")[0])
        page.evaluate("() => { host.draw(); rigs[0].update(0.5); host.draw(); }")
    page.close()
    assert [words in warning for warning in warnings] == [True]
    assert site.errors == []


@pytest.mark.parametrize("engine", ENGINES)
def test_the_example_page_plays_the_demo(site, case, engine):
    page = site.page(viewport={"width": 480, "height": 270})
    page.add_init_script(STEPPED)
    page.goto(f"{site.address}/repository/examples/web/{engine}.html?model={case('demo')[0]['url']}")
    assert page.inner_text("button[aria-pressed=true]") == "walk"

    def hair():
        page.evaluate("step()")
        red, green, blue = np.moveaxis(screenshot(page), -1, 0)
        return (red > 170) & (green < 120) & (blue < 70)

    first, second = hair(), hair()
    page.close()
    assert first.sum() > 300
    assert (first != second).any()
    assert site.errors == []
