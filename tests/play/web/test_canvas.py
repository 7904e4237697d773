"""Canvas mode in Chromium, against the rasteriser behind `render`."""

from pathlib import Path

import numpy as np
import pytest

from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport
from support.canvas_rigs import clip, mesh, region, write_rig
from support.needs import shared_data
from support.web import drawn_error, screenshot, write_model

GREY = (120, 140, 160)
TOLERANCE = 3
STAR = [(0, 45), (26, -36), (-43, 14), (43, 14), (-26, -36)]
NOTCHED = [(-40, -40), (40, -35), (38, 40), (3, -12), (-35, 42)]


class Stage:
    """One pose of a rig, in a page that has it as `assets` and `pose`."""

    def __init__(self, site, skeleton, animation=None, time=0.0, *, size=(400, 400), ratio=1):
        model, export = load(skeleton)
        write_model(skeleton, site.folder / "rig")
        self.painter, self.size, self.ratio = Painter(model, export), size, ratio
        self.poses = next(Poser(model).at(animation, [time]))
        lengths = {"values": len(model.setup), "vertices": 2 * model.vertex_count}
        lengths |= dict.fromkeys(("attachments", "pictures", "order"), len(model.slots))
        fields = {name: list(getattr(self.poses, name)[:length]) for name, length in lengths.items()}
        script = Path(__file__).with_name("canvas_stage.mjs").read_text(encoding="utf-8")
        self.page = site.open(
            f"<style>html{{background:rgb{GREY};overflow:hidden}}</style>"
            f"<script type=module>{script}</script>",
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=ratio,
        )
        self.page.on("console", lambda said: "WebGL" in said.text and self._note(site, said.text))
        self.run(
            "window.assets = await loadModel('rig/skeleton.model.json'); window.pose = poseOf(assets, given)",
            fields,
        )

    @staticmethod
    def _note(site, text):
        if "INVALID" in text or "WARNING" in text:
            site.errors.append(text)

    def run(self, code, given=None):
        return self.page.evaluate(f"async (given) => {{ {code} }}", given)

    def expected(self, x, y, scale=1.0):
        """What `render` draws with the origin at x, y: transparent, and then laid over the page."""
        width, height = (side / scale for side in self.size)
        pixels = (side * self.ratio for side in self.size)
        viewport = Viewport(-x / scale, y / scale - height, width, height, scale * self.ratio, *pixels)
        picture = self.painter.draw(self.poses, viewport)[0]
        alpha = picture[..., 3:] / 255
        return np.rint(picture[..., :3] * alpha + np.array(GREY) * (1 - alpha)).astype(np.uint8)

    def error(self, expected):
        return drawn_error(screenshot(self.page), expected, GREY)


def swatches(folder, slots, count=1):
    """A rig on `count` pages of smooth colour, each fading out towards one side."""
    y, x = np.mgrid[:16, :16] * 17
    pages = {
        f"p{i}.png": np.dstack([(x + 90 * i) % 256, y, np.full_like(x, 53 * i % 256), np.minimum(2 * x, 255)])
        for i in range(count)
    }
    atlas = "\n".join(f"p{i}.png\nsize:16,16\nr{i}\nbounds:0,0,16,16\n" for i in range(count))
    return write_rig(folder / "build", atlas, pages, slots)


def slot(name, shown, **fields):
    return {"name": name, "attachment": "it", "shows": {"it": shown}, **fields}


def square(folder):
    return swatches(folder, [slot("a", region("r0", 60, 60))])


@pytest.mark.parametrize(
    ("rig", "animation", "time", "ratio"),
    [
        ("spineboy/spineboy-pro.json", "portal", 1.2, 1),
        ("spineboy/spineboy-pro.json", "shoot", 0.1, 2),
        ("coin/coin-pro.json", "animation", 0.4, 1),
        ("tank/tank-pro.json", "shoot", 0.3, 1),
        ("raptor/raptor-pro.json", "walk", 0.5, 1),
    ],
)
def test_real_rigs_match_render(site, rig, animation, time, ratio):
    stage = Stage(site, shared_data(f"spine/4.3/{rig}"), animation, time, size=(512, 512), ratio=ratio)
    box = drawn_bounds(stage.poses)
    scale = 500 / max(box.right - box.left, box.top - box.bottom)
    place = [round(6 - box.left * scale), round(6 + box.top * scale), scale]
    stage.run("mount(assets, ...given).renderer.draw(pose)", place)
    assert stage.error(stage.expected(*place)) < TOLERANCE


@pytest.mark.parametrize("blend", ["normal", "additive", "multiply", "screen"])
def test_blends_and_tints_match_over_the_rig_and_over_the_page(site, tmp_path, blend):
    slots = [
        slot("under", region("r0", 120, 200, x=-50)),
        slot("one", region("r1", 200, 100, color="ffc0ffff"), blend=blend, color="e0ff80c0", dark="4010a0"),
        slot("two", mesh("r1", 90, 180), blend=blend),
        slot("over", region("r0", 60, 60, x=60), color="ffffff80"),
    ]
    stage = Stage(site, swatches(tmp_path, slots, 2))
    stage.run("mount(assets, 200, 200).renderer.draw(pose)")
    assert stage.error(stage.expected(200, 200)) < 1


def test_every_kind_of_clip_matches(site, tmp_path):
    kinds = [
        (NOTCHED, {}),
        (NOTCHED[::-1] + NOTCHED[:1], {}),
        (NOTCHED, {"convex": True}),
        (NOTCHED, {"inverse": True}),
        (STAR, {}),
        ([(0, 0), (9, 9), (20, 20)], {}),
        ([(0, 0), (9, 9), (20, 20)], {"inverse": True}),
    ]
    slots = []
    for i, (outline, fields) in enumerate(kinds):
        x, y = i % 3 * 120 - 120, 120 - i // 3 * 120
        slots += [
            slot(f"clip{i}", clip(np.add(outline, (x, y)), end=f"last{i}", **fields)),
            slot(f"ignored{i}", clip(STAR)),
            slot(f"last{i}", region("r0", 96, 96, x=x, y=y, rotation=10)),
        ]
    slots.append(slot("free", region("r0", 96, 96, y=-120)))
    stage = Stage(site, swatches(tmp_path, slots))
    stage.run("mount(assets, 200, 200).renderer.draw(pose)")
    assert stage.error(stage.expected(200, 200)) < 0.5


def test_a_page_for_each_part_takes_one_call_for_sixteen(site, tmp_path):
    slots = [slot(f"s{i}", region(f"r{i % 20}", 70, 70, x=i % 6 * 55, y=i // 6 * 55)) for i in range(30)]
    stage = Stage(site, swatches(tmp_path, slots, 20))
    stage.run("mount(assets, 60, 320).renderer.draw(pose)")
    assert stage.error(stage.expected(60, 320)) < 1
    assert stage.run("return calls.drawElements") == 2


def test_a_page_with_no_declared_size_is_drawn(site, tmp_path):
    skeleton = square(tmp_path)
    skeleton.with_suffix(".atlas").write_text("p0.png\nfilter:Linear,Linear\nr0\nbounds:0,0,16,16\n")
    stage = Stage(site, skeleton)
    stage.run("mount(assets, 200, 200).renderer.draw(pose)")
    assert stage.error(stage.expected(200, 200)) < 1


@pytest.mark.parametrize("view", [None, {"x": -700, "y": -700, "width": 1400, "height": 1400}])
def test_twenty_players_share_a_context_and_a_texture(site, tmp_path, view):
    """With the large view they overflow the shared canvas, and are painted in several turns."""
    stage = Stage(site, square(tmp_path))
    places = [(40 + i % 5 * 80, 40 + i // 5 * 80) for i in range(20)]
    code = "for (const at of given.places) mount(assets, ...at, 1, {view: given.view}).renderer.draw(pose)"
    stage.run(code, {"places": places, "view": view})
    expected = np.full((400, 400, 3), GREY, np.uint8)
    expected[:320] = np.tile(stage.expected(40, 40)[:80, :80], (4, 5, 1))
    assert stage.error(expected) < 1
    # The other texture is the painter's scratch.
    assert stage.run("return [calls.createProgram, calls.createTexture]") == [1, 2]


def test_a_paused_player_outlives_a_lost_context(site, tmp_path):
    stage = Stage(site, square(tmp_path))
    expected = stage.expected(200, 200)
    stage.run("window.first = mount(assets, 200, 200); first.renderer.draw(pose)")
    stage.run("window.restore = await lose(sharedSheet().painter.gl); first.renderer.draw(pose)")
    assert stage.error(expected) < 1
    stage.run("mount(assets, 100, 200).renderer.draw(pose); first.canvas.getContext('2d').reset()")
    stage.run("await restore()")
    expected[:, :150] = stage.expected(100, 200)[:, :150]
    assert stage.error(expected) < 1


def test_resolution_follows_scale_by_itself_up_to_a_cap(site, tmp_path):
    stage = Stage(site, swatches(tmp_path, [slot("a", region("r0", 400, 200))]), ratio=2)
    view = {"x": -200, "y": -100, "width": 400, "height": 200}
    stage.run("window.one = mount(assets, 200, 200, 1, {view: given}); one.renderer.draw(pose)", view)
    assert stage.run("return [one.canvas.width, one.canvas.height]") == [800, 400]
    stage.run("one.element.style.scale = 0.25")
    stage.page.wait_for_function("one.canvas.width === 200")
    assert stage.error(stage.expected(200, 200, 0.25)) < 1
    width = stage.run("one.element.style.scale = 90; one.renderer.syncPixelRatio(); return one.canvas.width")
    assert 4000 < width <= 4096


def test_the_canvas_follows_a_moving_rig_at_one_size(site, tmp_path):
    stage = Stage(site, square(tmp_path))
    sizes = stage.run("""
        const {renderer, canvas} = mount(assets, 50, 200), sizes = new Set();
        for (let frame = 0; frame < 200; frame++) {
          pose.vertices.forEach((value, i) => { if (i % 2 === 0) pose.vertices[i] = value + 1.5 });
          renderer.draw(pose);
          sizes.add(canvas.width * canvas.height);
        }
        return [...sizes]""")
    assert len(sizes) == 1 and sizes[0] < 2 * 60 * 60
    assert stage.error(stage.expected(350, 200)) < 1


def test_the_last_player_to_go_frees_the_texture(site, tmp_path):
    stage = Stage(site, square(tmp_path))
    stage.run("window.two = [100, 200].map((x) => mount(assets, x, 200))")
    stage.run("for (const {renderer} of two) renderer.draw(pose); two[0].renderer.dispose()")
    stage.run("two[0].renderer.dispose(); two[0].renderer.draw(pose); two[1].renderer.draw(pose)")
    assert stage.error(stage.expected(200, 200)) < 1
    assert stage.run("return [calls.deleteTexture, two[0].element.children.length]") == [0, 0]
    assert stage.run("two[1].renderer.dispose(); return calls.deleteTexture") == 1


def test_a_crowd_is_one_call_and_outlives_a_lost_context(site, tmp_path):
    stage = Stage(site, square(tmp_path), ratio=2)
    stage.run("""
        window.box = document.body.appendChild(document.createElement("div"));
        box.style.cssText = "width:400px;height:400px";
        window.other = await loadModel("rig/skeleton.model.json");
        window.crowd = new RigCanvas(box, [assets, other]);
        const {vertices, attachments, pictures} = pose;
        const twin = {pose: poseOf(other, {vertices, attachments, pictures})};
        window.rigs = [{rig: {pose}, x: 100, y: 100, scale: 2}, {rig: twin, x: 100, y: 300, flipX: true}]""")
    assert stage.run("crowd.draw(rigs); return calls.drawElements") == 1
    expected = np.vstack([stage.expected(100, 100, 2)[:400], stage.expected(300, 300)[400:, ::-1]])
    assert stage.error(expected) < 1
    stage.run("await (await lose(box.querySelector('canvas').getContext('webgl2')))()")
    assert stage.error(expected) < 1
    stranger = stage.run("try { crowd.draw([{rig: {pose: {}}}]) } catch (error) { return error.message }")
    assert "rig 0" in stranger
    assert stage.run("crowd.dispose(); return box.children.length") == 0
