"""`build --pack` beside the Spine editor's packer, on the same images: python benchmarks/packing.py

Areas are of pages cropped to their regions, as a ratio to the editor's; the target is at most 1.1.
Then the search alone, on many random rectangles.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

from bonesmith.compiler.emit import Output
from bonesmith.compiler.packer.options import Packing
from bonesmith.formats.spec.read import read_specs
from bonesmith.geometry.packing_pages import Rules, pack_pages
from bonesmith.pipeline.build import build

REPOSITORY = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(REPOSITORY / "tests"))

from support.repacking import is_polygon_packed, read_atlas, unpacked, used_area  # noqa: E402


def repacked(path: Path, packing: Packing, *, as_trimmed: bool) -> tuple[int, int, float]:
    """The area used, the bytes of the pages, and the CPU seconds of the whole build."""
    with tempfile.TemporaryDirectory() as name:
        project = unpacked(path, Path(name), as_trimmed=as_trimmed)
        specs = read_specs(*project.save()[1::2])
        started = time.process_time()
        outcome = build(specs, project.out, output=Output(packing))
        seconds = time.process_time() - started
        assert outcome.ok, outcome.findings
        size = sum((project.out / page.name).stat().st_size for page in outcome.pages)
        return used_area(read_atlas(project.out / "skeleton.atlas")), size, seconds


def against_the_editor(data: Path) -> None:
    print(f"{'atlas':<42}{'images':>7}{'area':>7}{'retrim':>7}{'pot':>7}{'bytes':>7}{'s':>6}")
    for path in sorted(data.rglob("*.atlas")):
        atlas = read_atlas(path)
        theirs, pma = used_area(atlas), atlas.pages[0].pma
        area, size, seconds = repacked(path, Packing(pma=pma), as_trimmed=True)
        retrimmed, _, _ = repacked(path, Packing(pma=pma), as_trimmed=False)
        pot, _, _ = repacked(path, Packing(pma=pma, power_of_two=True), as_trimmed=True)
        size_ratio = size / sum((path.parent / page.name).stat().st_size for page in atlas.pages)
        ratios = "".join(
            f"{ratio:7.2f}" for ratio in (area / theirs, retrimmed / theirs, pot / theirs, size_ratio)
        )
        aside = "  polygons" if is_polygon_packed(atlas) else ""
        print(
            f"{path.relative_to(data).with_suffix('')!s:<42}{len(atlas.regions):7}{ratios}{seconds:6.2f}{aside}"
        )


def at_scale() -> None:
    print(f"\n{'rectangles':>10}{'largest':>9}{'pages':>7}{'filled':>8}{'s':>6}")
    for count, largest in ((100, 200), (1000, 100), (1000, 600), (5000, 100), (5000, 600), (20_000, 20)):
        rng = random.Random(count)
        sizes = [(rng.randint(4, largest), rng.randint(4, largest)) for _ in range(count)]
        started = time.process_time()
        sheets = pack_pages(sizes, Rules(2048, 2))
        seconds = time.process_time() - started
        filled = sum((w + 2) * (h + 2) for w, h in sizes) / sum(each.width * each.height for each in sheets)
        print(f"{count:10}{largest:9}{len(sheets):7}{filled:8.3f}{seconds:6.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared/data/spine")
    against_the_editor(parser.parse_args().data)
    at_scale()
