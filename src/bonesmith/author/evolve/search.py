"""The search for a walk: an evolution strategy over a controller's genes, against the canned walk."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
from cmaes import SepCMA
from msgspec import Struct

from bonesmith.author.evolve.codes import EVOLVE_NO_LEGS
from bonesmith.author.evolve.controller import GENES, Controller
from bonesmith.author.evolve.features import FEATURES, features
from bonesmith.author.evolve.feet import Floats
from bonesmith.author.evolve.taste_file import Taste
from bonesmith.author.evolve.terms import DECIMALS, Judge, Terms
from bonesmith.author.sprite.kinds import canned
from bonesmith.base.cores import usable_cores
from bonesmith.base.findings import Place, Refused
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.sprite import Sprite

# Nobody has rated a walk in which the body came apart, so a taste cannot object to one. The terms still do.
GUARDRAIL = 0.5
_FIRST_STEP = 0.5
# How far from the middle of each gene's range a run starts, so that runs end in different optima.
_SCATTER = 0.35
# A gene that no term sees would wander to an extreme. This pulls it back, and is no part of a score.
_PULL = 0.01


class Options(Struct, frozen=True):
    gens: int = 30
    pop: int = 40
    seed: int = 42
    frames: int | None = None
    runs: int = 1
    taste: Taste | None = None
    taste_weight: float = 2.0


class Score(Struct, frozen=True):
    """`total` is `measured`; with a taste it is half of that, plus the taste's weight times `liking`."""

    total: float
    measured: float
    liking: float | None
    terms: Terms
    features: dict[str, float]


@dataclass(frozen=True)
class Champion:
    seed: int
    motion: Motion
    score: Score


@dataclass(frozen=True)
class Outcome:
    """One champion for each run, in the order of their seeds."""

    champions: tuple[Champion, ...]
    incumbent: Score

    @property
    def best(self) -> Champion:
        return max(self.champions, key=lambda champion: champion.score.total)

    @property
    def verdict(self) -> Literal["champion", "incumbent"]:
        return "champion" if self.best.score.total > self.incumbent.total else "incumbent"


def score(judge: Judge, motion: Motion, options: Options) -> Score:
    """The one function by which candidates and the incumbent are both scored."""
    terms, named = judge.terms(motion), dict(zip(FEATURES, features(motion), strict=True))
    if options.taste is None:
        return Score(terms.total, terms.total, None, terms, named)
    liking = round(options.taste.liking(named), DECIMALS) + 0.0
    total = round(GUARDRAIL * terms.total + options.taste_weight * liking, DECIMALS)
    return Score(total, terms.total, liking, terms, named)


def evolve(
    sprite: Sprite,
    rig: PartRig,
    options: Options,
    *,
    threads: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    """Run n has the seed `options.seed + n`. The outcome does not depend on `threads`."""
    judge = Judge(sprite, rig)
    if not judge.feet.legs:
        fix = "name the parts that hold the legs leg_front and leg_back, and check that their boxes are right"
        raise Refused(EVOLVE_NO_LEGS.fail("the rig has no leg to walk on", Place(rig.file), fix=fix))
    incumbent = canned("walk", options.frames, judge.poser)
    controller = Controller(judge.feet, incumbent.frames, incumbent.fps)
    done = 0

    def advance() -> None:
        nonlocal done
        done += 1
        progress(done, options.runs * options.gens)

    pool = ThreadPoolExecutor(threads or usable_cores())
    try:
        seeds = range(options.seed, options.seed + options.runs)
        champions = tuple(_run(judge, controller, options, seed, pool, advance) for seed in seeds)
    finally:
        pool.shutdown(cancel_futures=True)
    return Outcome(champions, score(judge, incumbent, options))


def _run(
    judge: Judge,
    controller: Controller,
    options: Options,
    seed: int,
    pool: Executor,
    advance: Callable[[], None],
) -> Champion:
    def tried(genome: Floats) -> tuple[float, Champion]:
        motion = controller.motion(genome)
        scored = score(judge, motion, options)
        return round(_PULL * float((genome**2).sum()) - scored.total, 6), Champion(seed, motion, scored)

    # A diagonal covariance is learnt in a few generations, and needs no eigenvectors, whose last bits and
    # signs depend on the linear algebra library and its threads.
    start, sampling = np.random.SeedSequence(seed).generate_state(2)
    mean = np.random.RandomState(start).normal(0, _SCATTER, len(GENES))
    strategy = SepCMA(mean, _FIRST_STEP, seed=int(sampling), population_size=options.pop)
    best: Sequence[tuple[float, Champion]] = ()
    for _ in range(options.gens):
        genomes = [strategy.ask() for _ in range(options.pop)]
        results = list(pool.map(tried, genomes))
        strategy.tell([(genome, cost) for genome, (cost, _) in zip(genomes, results, strict=True)])
        best = [min([*best, *results], key=lambda result: result[0])]
        advance()
    return best[0][1]
