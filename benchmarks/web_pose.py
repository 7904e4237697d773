"""The web player's `Rig.advance`, with vertices, against spine-core 4.3 in the same Node process.

Each side loops one animation at 60 frames a second, with physics. All rigs and both sides take turns
for 120 rounds of 120 frames, and the best round of each is kept.

    uv run python benchmarks/web_pose.py [SKELETON ANIMATION]...
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bonesmith.engine.load import load
from bonesmith.engine.model_file import encode_model

REPOSITORY = Path(__file__).resolve().parents[1]
RIGS = REPOSITORY.parent / "shared/data/spine/4.3"
# Skeleton, animation and skin.
CASES = [
    (RIGS / "spineboy/spineboy-pro.json", "run", ""),
    (RIGS / "raptor/raptor-pro.json", "walk", ""),
    (RIGS / "mix-and-match/mix-and-match-pro.json", "walk", "full-skins/girl"),
    (RIGS / "celestial-circus/celestial-circus-pro.json", "swing", ""),
    (RIGS / "tank/tank-pro.json", "drive", ""),
    (RIGS / "stretchyman/stretchyman-pro.json", "sneak", ""),
    (RIGS / "goblins/goblins-pro.json", "walk", "goblin"),
    (RIGS / "speedy/speedy-ess.json", "run", ""),
]


def oracle_folder(skeleton: Path) -> Path:
    """Where the oracle keeps the official runtimes, which running it installs."""
    subprocess.check_output([REPOSITORY / "tests/oracle/oracle", "info", skeleton])
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return max(cache.glob("spine-oracle/*/core-4.3.mjs"), key=lambda path: path.stat().st_mtime).parent


def write_model(skeleton: Path, file: Path) -> Path:
    model, export = load(skeleton)
    file.write_bytes(encode_model(model, export.document.skeleton, None, [p.name for p in model.pages]))
    return file


def main(arguments: list[str]) -> None:
    given = zip(arguments[::2], arguments[1::2], strict=True)
    cases = [(Path(skeleton), animation, "") for skeleton, animation in given] or CASES
    command = ["node", Path(__file__).with_suffix(".mjs"), oracle_folder(cases[0][0])]
    with tempfile.TemporaryDirectory() as folder:
        for index, (skeleton, animation, skin) in enumerate(cases):
            command += [skeleton, write_model(skeleton, Path(folder, f"{index}.json")), animation, skin]
        results = json.loads(subprocess.check_output(command))
    print(f"{'microseconds a pose':30}{'spine-core':>11}{'ours':>8}{'ratio':>7}")
    for (skeleton, animation, _), (theirs, ours) in zip(cases, results, strict=True):
        print(f"{f'{skeleton.stem} {animation}':30}{theirs:11.2f}{ours:8.2f}{theirs / ours:6.1f}x")


if __name__ == "__main__":
    main(sys.argv[1:])
