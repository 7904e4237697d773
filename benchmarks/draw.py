"""Drawing speed beside skia-python's `drawVertices`: python benchmarks/draw.py [--size 1024]

Both sides clear the picture and draw the same triangles, from the same premultiplied page, with
bilinear sampling. Skia gets vertices that were built beforehand, with colours, which is its fastest
path, and draws over one surface. Our time starts from the poses, and ends with every frame in memory.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import skia

from bonesmith.base.pixels import read_pixels
from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.draw.raster import LOOPS, rasterise
from bonesmith.engine.draw.scene import Scene
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport, framing

DATA = Path(__file__).resolve().parents[2] / "shared/data/spine/4.3"
CASES = {"spineboy/spineboy-pro.json": "run", "raptor/raptor-pro.json": "walk"}
FRAMES = 12
BACKGROUND = (232, 232, 232)


class SkiaFrames:
    """A scene of one page, normal blending and no clips, ready for Skia to draw."""

    def __init__(self, scene: Scene, viewport: Viewport, page: Path) -> None:
        assert len(scene.textures) == 1 and not len(scene.clips) and not scene.batches["blend"].any()
        # Skia is quickest in its native channel order, whichever that is. Ours passes through unchanged.
        native = {"colorType": skia.kN32_ColorType, "alphaType": skia.kPremul_AlphaType}
        image = skia.Image.fromarray(read_pixels(page), **native)
        self.paint = skia.Paint(
            Shader=image.makeShader(samplingOptions=skia.SamplingOptions(skia.FilterMode.kLinear))
        )
        self.pixels = np.zeros((viewport.pixel_height, viewport.pixel_width, 4), np.uint8)
        self.surface = skia.Surface(self.pixels, **native)
        size = (image.width(), image.height())
        self.frames = [
            self._vertices(scene, batches, viewport, size)
            for batches in np.split(scene.batches, scene.starts[1:-1])
        ]

    @staticmethod
    def _vertices(scene: Scene, batches: np.ndarray, viewport: Viewport, size: tuple[int, int]) -> object:
        points, texels, colours = [], [], []
        for batch in batches:
            corners = scene.corners[batch["first_corner"] :][: batch["corner_count"]]
            points += [viewport.to_pixel(*xy) for xy in scene.vertices[batch["first_vertex"] + corners]]
            texels += (scene.uvs[batch["first_uv"] :].reshape(-1, 2)[corners] * size).tolist()
            colours += [skia.ColorSetA(skia.ColorWHITE, int(batch["light"]) >> 24)] * len(corners)
        pairs = ([skia.Point(*xy) for xy in each] for each in (points, texels))
        return skia.Vertices(skia.Vertices.kTriangles_VertexMode, *pairs, colours)

    def draw(self) -> None:
        canvas = self.surface.getCanvas()
        for vertices in self.frames:
            canvas.clear(skia.Color(*BACKGROUND))
            canvas.drawVertices(vertices, self.paint, skia.BlendMode.kModulate)


def best_times(runs: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Milliseconds a frame. The runs take turns, so that a busy machine slows them alike."""
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(rounds):
        for name, run in runs.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], (time.perf_counter() - start) * 1000 / FRAMES)
    return best


def compare(skeleton: Path, animation: str, size: int, rounds: int) -> None:
    model, export = load(skeleton)
    poser, painter = Poser(model), Painter(model, export)
    poses = next(poser.play(animation, FRAMES / poser.duration(animation), count=FRAMES, rows=FRAMES))
    viewport = framing(drawn_bounds(poses), size)
    peer = SkiaFrames(painter.scene(poses), viewport, export.page_path(0))
    out = painter.draw(poses, viewport, background=BACKGROUND)
    peer.draw()
    drawn = (out[-1, :, :, :3] != BACKGROUND).any(axis=2)
    difference = np.abs(out[-1].astype(int) - peer.pixels)[drawn, :3].mean()
    assert difference < 1, f"the two pictures differ by {difference:.2f} of 255"

    def ours(**options: object) -> Callable[[], object]:
        options = {"background": BACKGROUND, "threads": 1, "out": out} | options
        return lambda: rasterise(painter.scene(poses), viewport, **options)

    runs = {"skia": peer.draw, "1 thread": ours(), "2 threads": ours(threads=2)}
    runs |= {"transparent": ours(background=None)} | {loop: ours(loop=loop) for loop in LOOPS[:-1]}
    times = best_times(runs, rounds)
    shape = f"{viewport.pixel_width}x{viewport.pixel_height}"
    print(f"{skeleton.stem} {animation}, {shape}, {LOOPS[-1]}; pictures differ by {difference:.2f} of 255")
    for name, each in times.items():
        print(f"  {name:12}{each:6.2f} ms a frame {times['skia'] / each:5.1f}x skia")
    print(f"  2 threads are {times['1 thread'] / times['2 threads']:.2f}x one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of Spine's 4.3 examples")
    parser.add_argument("--size", type=int, default=1024, help="pixels along the long side")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    for name, animation in CASES.items():
        compare(options.data / name, animation, options.size, options.rounds)


if __name__ == "__main__":
    main()
