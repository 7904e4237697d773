"""`evolve walk`: from the files that a user names to the motions that are written."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from bonesmith.author.evolve.codes import (
    EVOLVE_INCUMBENT_WINS,
    EVOLVE_NO_LEGS,
    EVOLVE_POOR_WALK,
    EVOLVE_TASTE_EMPTY,
)
from bonesmith.author.evolve.feet import Feet
from bonesmith.author.evolve.search import Options, Outcome, Score, evolve
from bonesmith.author.evolve.taste_file import read_taste
from bonesmith.author.sprite.coverage import rig_findings
from bonesmith.author.sprite.loading import load_sprite
from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, failed
from bonesmith.base.output import not_ours
from bonesmith.formats.pictures.seal import is_sealed, sealed_text
from bonesmith.formats.sprites.mot_file import mot_text
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.pipeline.sealed import write_sealed

_POOR = 0.5
_CURES = {
    "keep": "put each pivot on its joint, and make each lower limb the child of its upper",
    "ground": "make the legs roots, with boxes that reach the soles",
    "stride": "give the rig both leg_front and leg_back, each pivoting at its hip",
    "flow": "raise --frames",
    "poise": "take out of the limbs' boxes whatever belongs to the body",
    "tread": "split each leg at the knee (leg_front_lower, leg_back_lower), and use at least 6 frames",
    "upright": "lower --taste-weight",
}


class Run(Struct, frozen=True):
    seed: int
    score: Score
    file: Path | None


class Evolved(Struct, frozen=True):
    """`champion` is the best score of the `runs`, and `file` is where its walk was written."""

    verdict: Literal["champion", "incumbent"]
    champion: Score
    incumbent: Score
    seed: int
    frames: int
    evaluations: int
    file: Path | None
    runs: list[Run]


def evolve_walk(
    sprite_name: str | Path,
    rig_path: Path,
    options: Options,
    *,
    taste: Path | None = None,
    out: Path | None = None,
    out_dir: Path | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> tuple[Evolved | None, list[Finding]]:
    """Writes the best champion to `out`, and each run's to `out_dir`. None if the rig fails its check."""
    limits.EVOLVE_WALKS.check(
        options.gens * options.pop * options.runs, Place(), "lower --gens, --pop or --runs"
    )
    sprite, rig = load_sprite(sprite_name), read_rig(rig_path)
    findings = rig_findings(sprite, rig)
    if not Feet(sprite, rig).legs:
        fix = "name the parts that hold the legs leg_front and leg_back, and check that their boxes are right"
        findings.append(EVOLVE_NO_LEGS.fail("the rig has no leg to walk on", Place(rig.file), fix=fix))
    if taste is not None:
        options = replace(options, taste=(fitted := read_taste(taste)))
        if not fitted.reach:
            message, fix = "the taste prefers nothing", "answer more pairs, and fit again"
            findings.append(EVOLVE_TASTE_EMPTY.warn(message, Place(shown(taste)), fix=fix))
    if failed(findings):
        return None, findings
    seeds = range(options.seed, options.seed + options.runs)
    files = {seed: out_dir / f"walk-{seed}.mot" for seed in seeds} if out_dir else {}
    # Before the search as well as after it, so that none is run for nothing.
    theirs = [
        path for path in (out, *files.values()) if path and os.path.lexists(path) and not is_sealed(path)
    ]
    if theirs and not force:
        raise not_ours(theirs, "choose another name, or move it away; --force replaces a file")
    outcome = evolve(sprite, rig, options, progress=progress)
    best = outcome.best
    runs = [Run(each.seed, each.score, files.get(each.seed)) for each in outcome.champions]
    motions = {run.file: each.motion for run, each in zip(runs, outcome.champions, strict=True)}
    motions[out] = best.motion
    write_sealed({path: sealed_text(mot_text(each)) for path, each in motions.items() if path}, force=force)
    evolved = Evolved(
        outcome.verdict,
        best.score,
        outcome.incumbent,
        best.seed,
        best.motion.frames,
        options.gens * options.pop * options.runs,
        out or files.get(best.seed),
        runs,
    )
    return evolved, findings + _doubts(outcome, Place(rig.file))


def _doubts(outcome: Outcome, at: Place) -> list[Finding]:
    best = outcome.best.score
    findings = [
        EVOLVE_POOR_WALK.warn(
            f"the champion's {term} is only {value:.2f}", at, fix=_CURES[term], found=value, required=_POOR
        )
        for term, value in asdict(best.terms).items()
        if value < _POOR
    ]
    if outcome.verdict == "incumbent":
        message = f"the canned walk scores {outcome.incumbent.total:.2f}, and the champion {best.total:.2f}"
        fix = "use `sprite anim --kind walk`, or search longer with --gens or --runs"
        findings.append(EVOLVE_INCUMBENT_WINS.note(message, Place(), fix=fix))
    return findings
