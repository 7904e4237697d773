"""How like its posed frames a sprite's Spine build plays: python benchmarks/sprite_export.py

The ranger has its own rig. The other figures are imported from pictures, and their rigs are drafted.
"""

import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bonesmith.author.sprite.animating import animate
from bonesmith.author.sprite.drafting import draft_rig
from bonesmith.author.sprite.exporting import export
from bonesmith.author.sprite.importing.transcribing import import_picture
from bonesmith.author.sprite.kinds import KINDS
from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.rig_file import read_rig, rig_text
from bonesmith.formats.sprites.spr_file import spr_text
from bonesmith.pipeline.lint import lint

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.sprite_exports import drawn, likeness

PICTURES = Path(__file__).parents[2] / "shared/data/pixel/superpowers/derived"


def figures(folder: Path) -> Iterator[Path]:
    """Sprite files, each with its rig beside it."""
    yield SAMPLES / "ranger.sil"
    for picture in sorted(PICTURES.glob("*.png")):
        sprite, path = import_picture(picture).sprite, folder / f"{picture.stem}.spr"
        path.write_text(spr_text(sprite), encoding="utf-8")
        path.with_suffix(".rig").write_text(rig_text(draft_rig(sprite)), encoding="utf-8")
        yield path


def measured(path: Path, out: Path) -> str:
    sprite, rig = load_sprite(path), read_rig(path.with_suffix(".rig"))
    result, findings = export(path, None, out)
    if result is None:
        raise Refused(*findings)
    is_exact = np.array_equal(drawn(result.build, None, [0], sprite)[0], sprite.rgba())
    shares = np.array([likeness(result.build, animate(sprite, rig, kind)[0]) for kind in KINDS])
    spans = (f"{each.min():.1%} to {each.max():.1%}" for each in shares.T)
    warnings = Counter(each.code[:3] for each in lint(result.build)[1])
    said = ", ".join(f"{count} {code}" for code, count in sorted(warnings.items())) or "none"
    cells = [path.stem, f"{sprite.width}x{sprite.height}", "exact" if is_exact else "differs", *spans, said]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    print("| Sprite | Size | At rest | Outline | Colour | Lint warnings |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for path in figures(Path(scratch)):
            print(measured(path, Path(scratch) / path.stem))


if __name__ == "__main__":
    main()
