"""A DOM renderer in Chromium, given the Python poser's poses, beside the pictures that `render` draws."""

import numpy as np

from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import framing
from support.web import drawn_error, screenshot, write_model

GREY = (232, 232, 232)

START = """async ([source, inShadow]) => {
  const { loadModel } = await import("/player/load.js");
  const { Pose } = await import("/player/pose/pose.js");
  const { DomRenderer } = await import("/player/draw/dom.js");
  window.assets = await loadModel(source);
  const host = document.body.appendChild(document.createElement("div"));
  host.style.cssText = "position:fixed;inset:0";
  window.element = (inShadow ? host.attachShadow({ mode: "open" }) : host).appendChild(host.cloneNode());
  element.style.cssText = "position:absolute;left:0;top:0;transform-origin:0 0";
  window.reports = [];
  window.pose = new Pose(assets.model);
  window.make = () => new DomRenderer(element, assets, { report: (limit) => reports.push(limit) });
  window.renderer = make();
}"""
SHOW = """([arrays, transform, backdrop]) => {
  for (const name in arrays) pose[name].set(arrays[name]);
  element.style.transform = transform;
  document.querySelector("body").style.background = backdrop[0];
  element.querySelector("hr")?.remove();
  if (backdrop[1]) {
    element.prepend(document.createElement("hr"));
    element.firstChild.style.cssText = `all:unset;position:absolute;inset:-5000px;background:${backdrop[0]}`;
  }
  renderer.syncPixelRatio();
  renderer.draw(pose);
}"""


class Stage:
    """The page has `element`, `renderer`, `pose`, `assets`, `reports` and `make()`."""

    def __init__(self, site, build, *, skin=None, body="", in_shadow=False, ratio=1):
        write_model(build, site.folder / "rig")
        self.model, export = load(build)
        self.painter, self.poser, self.ratio = Painter(self.model, export), Poser(self.model, skin), ratio
        self.page = site.open(body, viewport={"width": 512, "height": 512}, device_scale_factor=ratio)
        self.page.evaluate(START, ["/rig/skeleton.model.json", in_shadow])

    def show(self, animation=None, time=0.0, *, size=512, viewport=None, background=GREY, inside=False):
        """Returns the screenshot and `render`'s picture. `inside` also paints the element's own backdrop."""
        poses = next(self.poser.at(animation, [time]))
        view = viewport or framing(drawn_bounds(poses), size)
        names = ("values", "vertices", "attachments", "pictures", "order")
        arrays = {name: np.reshape(getattr(poses, name), (poses.capacity, -1))[0].tolist() for name in names}
        x, y = (at / self.ratio for at in view.to_pixel(0, 0))
        transform = f"translate({x}px,{y}px) scale({view.scale / self.ratio})"
        self.page.evaluate(SHOW, [arrays, transform, [f"rgb{background}", inside]])
        shot = screenshot(self.page)[: view.pixel_height, : view.pixel_width]
        return shot, self.painter.draw(poses, view, background=(*background, 255))[0][..., :3]

    def error(self, *moment, background=GREY, **options):
        return drawn_error(*self.show(*moment, background=background, **options), background)

    def codes(self):
        return self.page.evaluate("reports.map(({code, slot}) => [code, slot])")
