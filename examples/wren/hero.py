"""Draw docs/images/demo.gif: Wren walks over moving ground. Run it in the project's environment."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.pictures.gif import write_gif
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.viewport import Viewport

REPOSITORY = Path(__file__).resolve().parents[2]
ASSETS = REPOSITORY / "src/bonesmith/learn/demo_assets"
TARGET = REPOSITORY / "docs/images/demo.gif"

FRAMES = 50  # In the walk's one second: as fast as a GIF plays.
STRIDE = 480  # Units that the ground moves in that time.
SUPERSAMPLE = 4
VIEW = Viewport(x=-750, y=-80, width=1500, height=920, scale=0.55, pixel_width=825, pixel_height=506)
SKY = (252, 244, 228, 255)
SUN, FAR, NEAR, GROUND, SHADE, GRASS = "#fde7b8", "#e3ead6", "#cfe0c8", "#efdcb9", "#d9bf98", "#a9c9a4"
# A pebble is x, y and length; a tuft is x and y. They repeat every stride, so the ground loops too.
PEBBLES = [(20, -38, 56), (92, -38, 14), (250, -60, 36), (380, -22, 24)]
TUFTS = [(130, 44), (175, 44), (400, 44)]


def backdrop(travelled: float) -> Image.Image:
    """The scenery once she has walked `travelled` units. The ground moves with her planted foot."""
    size = (VIEW.pixel_width * SUPERSAMPLE, VIEW.pixel_height * SUPERSAMPLE)
    image = Image.new("RGBA", size, SKY)
    pen = ImageDraw.Draw(image)

    def at(*points: tuple[float, float]) -> list[float]:
        return [SUPERSAMPLE * value for point in points for value in VIEW.to_pixel(*point)]

    pen.ellipse(at((-390, 750), (370, -10)), SUN)
    for colour, left, right, top in [
        (FAR, -1100, -100, 290),
        (FAR, 150, 1250, 340),
        (NEAR, -1000, 450, 160),
        (NEAR, -200, 1200, 190),
    ]:
        pen.ellipse(at((left, top), (right, top - 700)), colour)
    pen.rectangle(at((VIEW.x, 44), (VIEW.x + VIEW.width, VIEW.y)), GROUND)
    pen.ellipse(at((-170, 17), (210, -15)), SHADE)
    for shift in np.arange(-2, 3) * STRIDE - travelled:
        for x, y, length in PEBBLES:
            pen.rounded_rectangle(at((x + shift, y), (x + shift + length, y - 7)), 2 * SUPERSAMPLE, SHADE)
        for x, y in TUFTS:
            for lean, height in [(-15, 20), (-2, 32), (14, 23)]:
                root = x + shift + lean / 3
                pen.polygon(at((root - 5, y), (root + lean, y + height), (root + 5, y)), GRASS)
    return image.reduce(SUPERSAMPLE)


def scenes(build: Path) -> list[Pixels]:
    """One cycle of the walk, with physics already settled into the loop."""
    model, export = load(build)
    painter = Painter(model, export)
    batches = Poser(model).play("walk", FRAMES, count=FRAMES, loop=True, lead_in=5)
    figures = (figure for poses in batches for figure in painter.draw(poses, VIEW, supersample=SUPERSAMPLE))
    return [
        np.array(Image.alpha_composite(backdrop(STRIDE * index / FRAMES), Image.fromarray(figure)))
        for index, figure in enumerate(figures)
    ]


def main() -> None:
    """Build the demo's specs, and draw them."""
    with tempfile.TemporaryDirectory() as build:
        specs = ["--rig", ASSETS / "rig.json", "--motion", ASSETS / "motion.json"]
        subprocess.run([sys.executable, "-m", "bonesmith", "build", *specs, "--out", build], check=True)
        frames = scenes(Path(build))
    reel = Reel(
        name="walk",
        frames=lambda: frames,
        count=FRAMES,
        seconds=1,
        loop=True,
        width=VIEW.pixel_width,
        height=VIEW.pixel_height,
        background=SKY,
    )
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    write_gif(TARGET, reel)
    print(f"wrote {TARGET} ({TARGET.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main()
