import base64
import json

import numpy as np
import pytest

from bonesmith.formats.viewport import Viewport
from bonesmith.play.web.modules import import_map
from support.canvas_rigs import clip, mesh, region, write_rig
from support.dom_stage import GREY, Stage
from support.needs import shared_data
from support.web import drawn_error, screenshot

LIMIT = 6
VIEW = Viewport(-128, -128, 256, 256, 1, 256, 256)
ATLAS = "page.png\nsize:64,64\nart\nbounds:0,0,64,64\n"
_X, _Y = np.meshgrid(np.linspace(0, 255, 64), np.linspace(0, 255, 64))
ART = np.dstack([_X, _Y, 255 - _X, 128 + _Y / 2])
ELL = [(-20, -20), (-20, 20), (0, 20), (0, 0), (20, 0), (20, -20)]
BOW = [(-20, -20), (20, 20), (20, -20), (-20, 20)]

# Returns what a MutationObserver saw `action` change: the slots' names, or else the tags.
WRITES = """async (action) => {
  const records = [];
  const observer = new MutationObserver((seen) => records.push(...seen));
  observer.observe(element, { subtree: true, attributes: true, childList: true });
  const paint = CanvasRenderingContext2D.prototype.drawImage;
  const painted = [];
  CanvasRenderingContext2D.prototype.drawImage = function (...given) {
    painted.push(`paint ${this.canvas.dataset.slot}`);
    paint.apply(this, given);
  };
  eval(action);
  renderer.draw(pose);
  await new Promise(requestAnimationFrame);
  CanvasRenderingContext2D.prototype.drawImage = paint;
  observer.disconnect();
  const nodes = records.flatMap((each) => (each.type === "childList" ? [...each.addedNodes] : each.target));
  return [...new Set(nodes.map((node) => node.dataset.slot ?? node.localName)), ...painted];
}"""


def slot(name, attachment, **fields):
    return {"name": name, "attachment": "it", "shows": {"it": attachment}, **fields}


def at(x, y, attachment):
    """A region, mesh or clip, moved."""
    if "vertices" not in attachment:
        return attachment | {"x": x, "y": y}
    moved = np.add(np.reshape(attachment["vertices"], (-1, 2)), (x, y))
    return attachment | {"vertices": moved.ravel().tolist()}


def staged(site, slots, atlas=ATLAS, pages=None, animations=None, **options):
    skeleton = write_rig(site.folder / "build", atlas, pages or {"page.png": ART}, slots, animations)
    return Stage(site, skeleton, **options)


def tile_errors(stage, *moment, **options):
    """The error in each 64 px square that shows something, so that no one case hides among the others."""
    shot, drawn = (
        each.reshape(4, 64, 4, 64, 3).swapaxes(1, 2).reshape(16, 64, 64, 3)
        for each in stage.show(*moment, viewport=VIEW, **options)
    )
    ground = options.get("background", GREY)
    return [drawn_error(*pair, ground) for pair in zip(shot, drawn, strict=True) if np.ptp(pair[1], 0).any()]


def tile(index):
    return index % 4 * 64 - 96, index // 4 * 64 - 96


def pair():
    return [slot("rigid", at(-40, 0, region("art", 64, 64))), slot("soft", at(40, 0, mesh("art", 64, 64)))]


@pytest.mark.parametrize(
    ("name", "skin", "moment"),
    [
        ("spineboy/spineboy-pro", None, ("portal", 1.2)),
        ("goblins/goblins-pro", "goblin", ("walk", 0.3)),
        ("coin/coin-pro", None, ("animation", 0.3)),
        ("tank/tank-pro", None, ("shoot", 0.2)),
        ("raptor/raptor-pro", None, ("walk", 0.4)),
    ],
)
def test_real_rigs_match_render(site, name, skin, moment):
    stage = Stage(site, shared_data(f"spine/4.3/{name}.json"), skin=skin)
    # At 256 the tank's ground is 10 px high, and the edges that a browser smooths put it over the limit.
    for size in (512,) if "tank" in name else (256, 512):
        assert stage.error(*moment, size=size, inside=True) < LIMIT
    assert {code for code, _ in stage.codes()} <= {"blend-isolated"}


@pytest.mark.parametrize("ratio", [1, 2])
def test_loose_images_match_render(site, wren, ratio):
    stage = Stage(site, wren, ratio=ratio)
    for size in (256, 512):
        assert stage.error(size=size) < LIMIT
    assert stage.codes() == []


@pytest.mark.parametrize("pma", [False, True])
def test_turned_and_trimmed_regions_show_none_of_their_neighbours(site, pma):
    art = ART[::2, ::4].copy()
    art[..., :3] *= art[..., 3:] / 255 if pma else 1
    page, atlas, slots = np.full((40, 160, 4), 255.0), f"page.png\nsize:160,40\npma:{str(pma).lower()}\n", []
    for turns in range(4):
        turned = np.rot90(art, turns)
        page[3 : 3 + len(turned), 40 * turns + 3 :][:, : turned.shape[1]] = turned
        atlas += f"{turns}\nbounds:{40 * turns + 3},3,16,32\noffsets:2,4,24,40\nrotate:{90 * turns}\n"
        slots.append(slot(f"{turns}", at(*tile(turns), region(f"{turns}", 24, 40, scaleX=-1, rotation=90))))
    errors = tile_errors(staged(site, slots, atlas, {"page.png": page}))
    assert len(errors) == 4 and max(errors) < 1.5


def test_a_much_reduced_image_stays_in_place_and_sharp(site):
    checks = np.kron(np.indices((8, 8)).sum(0) % 2, np.ones((64, 64)))
    page = np.pad(np.dstack([255 * checks] * 3 + [checks * 0 + 255]), ((40, 0), (24, 0), (0, 0)))
    atlas = "page.png\nsize:536,552\nart\nbounds:24,40,512,512\n"
    stage = staged(site, [slot("board", at(256, 128, region("art", 512, 512)))], atlas, {"page.png": page})
    for scale in (1 / 16, 1 / 8):
        assert stage.error(viewport=Viewport(-256, -256, 1024, 1024, scale, *[int(1024 * scale)] * 2)) < 1


def test_a_sequence_changes_the_picture(site):
    atlas = "a.png\nsize:64,64\nart1\nbounds:0,0,64,64\n\nb.png\nsize:64,64\nart2\nbounds:8,8,40,20\n"
    slots = [slot("flame", region("art", 64, 64, sequence={"count": 2}))]
    keys = {"it": {"sequence": [{"mode": "loop", "delay": 1}, {"time": 2}]}}
    animations = {"burn": {"attachments": {"default": {"flame": keys}}}}
    stage = staged(site, slots, atlas, {"a.png": ART, "b.png": ART[::-1]}, animations)
    for time in (0.5, 1.5):
        assert stage.error("burn", time, viewport=VIEW) < 1.5


def test_a_page_of_no_declared_size(site):
    stage = staged(site, pair(), "page.png\nfilter:Linear,Linear\nart\nbounds:8,4,40,50\n")
    assert stage.error(viewport=VIEW) < 1.5


def test_tints_and_blends(site):
    slots = []
    for row, blend in enumerate(["normal", "additive", "multiply", "screen"]):
        tints = [{"color": "ffffffa0"}, {"color": "ff8040c0"}, *[{"color": "40ff80ff", "dark": "802060"}] * 2]
        for column, tint in enumerate(tints):
            shape = (mesh if column == 3 else region)("art", 48, 48)
            slots.append(slot(f"{blend} {column}", at(*tile(4 * row + column), shape), blend=blend, **tint))
    stage = staged(site, slots)
    errors = tile_errors(stage, background=(60, 120, 90), inside=True)
    assert len(errors) == 16 and max(errors) < 2
    assert stage.codes() == [["blend-isolated", each["name"]] for each in slots[4:]]
    # With nothing to blend with, they are as in a transparent picture: exact over black or white.
    assert max(tile_errors(stage, background=(255, 255, 255))[4:8]) < 2
    on_black = tile_errors(stage, background=(0, 0, 0))
    assert max(on_black[:4] + on_black[-8:]) < 2


def test_clips(site):
    kinds = [(ELL, {}), (ELL, {"convex": True}), (ELL, {"inverse": True}), (BOW, {})]
    slots = []
    for index, shape in enumerate([region("art", 56, 56, rotation=90, scaleY=-1), mesh("art", 56, 56)]):
        for column, (outline, fields) in enumerate(kinds):
            name, place = f"{index} {column}", tile(4 * index + column)
            slots.append(slot(f"clip {name}", at(*place, clip(outline, end=name, **fields))))
            slots.append(slot(name, at(*place, shape)))
    slots.append(slot("after", at(*tile(8), region("art", 56, 56))))
    off = {"slots": {each["name"]: {"attachment": [{"name": None}]} for each in slots[:-1:2]}}
    stage = staged(site, slots, animations={"off": off})
    for animation in (None, "off"):
        errors = tile_errors(stage, animation)
        assert len(errors) == 9 and max(errors) < 4


def test_a_translucent_mesh_has_no_seams(site):
    rim = [(100 * np.cos(angle), 100 * np.sin(angle)) for angle in np.arange(12) * np.pi / 6 + 0.1]
    fan = mesh("art", 1, 1) | {"vertices": [*np.ravel(rim), 3, 7], "uvs": [0.5] * 26, "hull": 12}
    fan["triangles"] = [corner for each in range(12) for corner in (each, (each + 1) % 12, 12)]
    shot, drawn = staged(site, [slot("veil", fan, color="ffffff80")]).show(size=300)
    assert np.abs(shot.astype(int) - drawn)[70:230, 70:230].max() <= 1


def test_only_what_changed_is_written(site):
    third = slot("tinted", region("art", 64, 64), color="ff8040ff")
    stage = staged(site, [*pair(), slot("clip", clip(ELL)), third])
    stage.show(viewport=VIEW)

    def writes(action):
        return stage.page.evaluate(WRITES, action)

    def move(index):
        return writes(f"pose.vertices[assets.model.slots[{index}].firstVertex * 2] -= 5")

    assert writes("") == writes("renderer.syncPixelRatio()") == []
    assert [move(0), move(1), move(2)] == [["rigid"], ["soft", "paint soft"], ["tinted"]]
    assert writes("pose.values[4 * 8 + 1] = 0") == ["feColorMatrix"]
    assert writes("pose.values[4 * 8 + 3] = 0.5") == ["tinted"]
    assert writes("pose.order.set([1, 0])") == ["rigid"]
    names = "[...element.querySelectorAll('[data-slot]')].map((node) => node.localName + node.dataset.slot)"
    assert stage.page.evaluate(names) == ["canvassoft", "imgrigid", "imgtinted"]
    writes("pose.vertices[2] = NaN; pose.values[2 * 8 + 3] = 0")
    assert stage.page.evaluate(names) == ["imgtinted"]


def test_scale_and_view_are_noticed_and_dispose_leaves_nothing(site):
    stage = staged(site, [slot("soft", mesh("art", 512, 512), color="ff0000ff")], ratio=2)
    stage.show(viewport=Viewport(-128, -128, 256, 256, 2, 512, 512))
    page, width = stage.page, "element.querySelector('canvas').width"
    assert page.evaluate(width) == 1024
    page.evaluate("element.style.transform = 'rotate(30deg) scale(0.25)'")
    page.wait_for_function(f"{width} <= 256 + 32")
    assert page.evaluate(width) >= 256
    page.evaluate("renderer.view = {x: 0, y: 0, width: 60, height: 60}; renderer.draw(pose)")
    assert page.evaluate(width) == 32
    page.evaluate("renderer.view = null; element.style.transform = 'scale(5)'; renderer.syncPixelRatio()")
    assert stage.codes() == [["mesh-blurred", "soft"]]
    page.evaluate("window.sheet = renderer.patches.sheet; renderer.draw(pose); renderer.dispose()")
    page.evaluate("renderer.draw(pose); renderer.syncPixelRatio(); renderer.dispose()")
    assert page.evaluate("[element.childNodes.length, sheet.cells.size]") == [0, 0]


@pytest.mark.parametrize("in_shadow", [False, True])
def test_the_pages_styles_and_a_slots_name_do_no_harm(site, in_shadow):
    rules = "max-width:100%;height:auto;margin:9px;padding:5px;border:2px solid;background:red;opacity:.5;"
    body = f"<style>img,canvas,svg,span,div div div{{{rules.replace(';', '!important;')}}}</style>"
    name = '"><img src=x onerror="throw 1">'
    slots = [*pair(), slot(name, at(0, 70, region("art", 64, 64)), color="ff8040ff", dark="0000ff")]
    stage = staged(site, slots, body=f'<base href="/elsewhere/">{body}', in_shadow=in_shadow)
    assert stage.error(viewport=VIEW) < 1.5
    names = stage.page.evaluate("[...element.querySelectorAll('img')].map((node) => node.dataset.slot)")
    assert names == ["rigid", name]


def test_a_page_on_disk_with_inlined_images(site):
    slots = [*pair(), slot("tinted", at(0, 70, region("art", 64, 64)), color="ff8040ff")]
    art = np.dstack([ART[..., :3] * ART[..., 3:] / 255, ART[..., 3]])
    stage = staged(site, slots, ATLAS.replace("art", "pma:true\nart"), {"page.png": art})
    _, drawn = stage.show(viewport=VIEW)
    rig = site.folder / "rig"
    image = "data:image/png;base64," + base64.b64encode((rig / "page-0.png").read_bytes()).decode()
    modules = json.dumps({"imports": import_map("index.js")})
    (site.folder / "disk.html").write_text(
        f'<body style="margin:0;background:rgb{GREY}"><p id="at" style="margin:0;translate:128px 128px"></p>'
        f'<script type="importmap">{modules}</script>'
        '<script type="module">import { loadModel, RigPlayer } from "bonesmith/index.js";'
        f"const json = {(rig / 'skeleton.model.json').read_text()};"
        f"new RigPlayer(at, await loadModel({{json, imageUrl: () => {json.dumps(image)}}}));</script>"
    )
    page = site.page()
    page.goto((site.folder / "disk.html").as_uri())
    page.wait_for_selector("img")
    assert drawn_error(screenshot(page)[:256, :256], drawn, GREY) < 1.5


def test_without_webgl_images_show_and_meshes_are_reported(site):
    body = """<script>for (const { prototype } of [HTMLCanvasElement, OffscreenCanvas]) {
      const get = prototype.getContext;
      prototype.getContext = function (kind) { return kind === "2d" ? get.call(this, kind) : null };
    }</script>"""
    stage = staged(site, [*pair(), slot("glow", region("art", 8, 8), blend="additive")], body=body)
    for _ in range(2):
        shot, drawn = stage.show(viewport=VIEW)
    assert drawn_error(shot[:, :120], drawn[:, :120], GREY) < 1.5
    assert stage.codes() == [
        ["mesh-not-shown", "soft"],
        ["blend-isolated", "glow"],
        ["image-inexact", "glow"],
    ]


def test_meshes_catch_up_after_a_lost_context(site):
    stage = staged(site, pair())
    stage.show(viewport=VIEW)
    stage.page.evaluate("""async () => {
      const { gl } = renderer.patches.sheet.painter;
      const told = (name) => new Promise((done) => gl.canvas.addEventListener(name, () => setTimeout(done)));
      const control = gl.getExtension("WEBGL_lose_context");
      control.loseContext();
      await told("webglcontextlost");
      pose.values.set([0, 0, 0], 2 * 8);
      renderer.draw(pose);
      control.restoreContext();
      await told("webglcontextrestored");
    }""")
    assert screenshot(stage.page)[158, 168].max() < 10
