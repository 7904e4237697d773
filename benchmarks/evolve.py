"""The search for a walk, and the fit of a taste: python benchmarks/evolve.py [speed] [search] [taste]

speed: 30 generations of 40 on a 100 x 144 sprite, on one core and on all; the target is under 30 s.
search: champions against the canned walk, and against as many walks drawn at random.
taste: how often 40 choices by a simulated person give back the sign of each weight that matters.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bonesmith.author.evolve.controller import GENES, Controller
from bonesmith.author.evolve.preference import fit
from bonesmith.author.evolve.search import Options, evolve
from bonesmith.author.evolve.terms import Judge
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.sprite.loading import SAMPLES, load_sprite
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.pairs import choose_pairs
from bonesmith.base.cores import usable_cores
from bonesmith.formats.sprites.mot_file import mot_text
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.pref_file import Base
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.strollers import answered, random_taste, reversed_walk

Figure = tuple[Sprite, PartRig]


def ranger() -> Figure:
    return load_sprite(SAMPLES / "ranger.sil"), read_rig(SAMPLES / "ranger.rig")


def large_ranger() -> Figure:
    """Three times the size, on a canvas of 100 x 144."""
    sprite, rig = ranger()
    pixels = sprite.pixels.repeat(3, 0).repeat(3, 1)
    pixels = np.pad(pixels, ((0, 144 - len(pixels)), (0, 100 - pixels.shape[1])), constant_values=CLEAR)
    parts = tuple(
        replace(
            part,
            x=(3 * part.x[0], 3 * part.x[1] + 2),
            y=(3 * part.y[0], 3 * part.y[1] + 2),
            pivot=(3 * part.pivot[0] + 1, 3 * part.pivot[1] + 1),
        )
        for part in rig.parts
    )
    return Sprite("large", pixels, sprite.palette, (3 * sprite.anchor[0], 3 * sprite.anchor[1])), PartRig(
        parts
    )


def speed() -> None:
    figure, tables = large_ranger(), set()
    for workers in sorted({1, usable_cores()}):
        started = time.perf_counter()
        outcome = evolve(*figure, Options(), workers=workers)
        print(f"30 x 40 on 100 x 144, {workers} workers: {time.perf_counter() - started:.1f} s")
        tables.add(mot_text(outcome.best.motion))
    print(f"the same table from each: {len(tables) == 1}")


def search(runs: int = 5) -> None:
    figure, options = ranger(), Options(runs=runs)
    judge, outcome = Judge(*figure), evolve(*figure, options)
    controller, rng = Controller(judge.feet, 8, 10), np.random.default_rng(0)
    genomes = rng.normal(0, 0.6, (runs, options.gens * options.pop, len(GENES)))
    totals = {
        "canned walk": [outcome.incumbent.total],
        "best of 1,200 at random": [
            max(judge.terms(controller.motion(g)).total for g in run) for run in genomes
        ],
        "champion": [each.score.total for each in outcome.champions],
        "champion reversed": [judge.terms(reversed_walk(each.motion)).total for each in outcome.champions],
    }
    for name, values in totals.items():
        print(f"{name:<26}median {statistics.median(values):.2f}  ({min(values):.2f} to {max(values):.2f})")


def taste(people: int = 100) -> None:
    poser = Poser(*ranger())
    bases = {Base("walk"): canned("walk", None, poser)}
    rounds = [choose_pairs(poser, bases, 40, seed=seed) for seed in range(people)]
    print(f"{people} people, each with 3 axes that matter\nodds     signs right  all three  clear and wrong")
    for odds in (None, 19.0, 4.0):
        right, claims = [], []
        for seed, pairs in enumerate(rounds):
            rng = np.random.default_rng(seed)
            truth = random_taste(pairs, rng)
            weights = fit(answered(pairs, truth, rng, odds))[0].weights
            right.append([weights[axis].weight * weight > 0 for axis, weight in truth.items()])
            claims += [weights[a].status == "clear" and weights[a].weight * w < 0 for a, w in truth.items()]
        name = "certain" if odds is None else f"{odds:.0f} to 1"
        print(f"{name:<9}{np.mean(right):11.1%}{np.all(right, axis=1).mean():11.1%}{np.mean(claims):17.1%}")


def main() -> None:
    parts = {"speed": speed, "search": search, "taste": taste}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    wanted = parser.parse_args().parts or parts
    if unknown := set(wanted) - set(parts):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    for name in wanted:
        parts[name]()


if __name__ == "__main__":
    main()
