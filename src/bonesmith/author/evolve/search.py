"""The search for a walk: an evolution strategy over a controller's genes, against the canned walk."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np
from cmaes import SepCMA
from msgspec import Struct

from bonesmith.author.evolve.controller import GENES, Controller
from bonesmith.author.evolve.features import FEATURES, features
from bonesmith.author.evolve.feet import Floats
from bonesmith.author.evolve.taste_file import Taste
from bonesmith.author.evolve.terms import DECIMALS, Judge, Terms
from bonesmith.author.sprite.kinds import canned
from bonesmith.base.cores import usable_cores
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.sprite import Sprite
from bonesmith.pipeline.workers import Crew, Died

Costs = Callable[[Sequence[Floats]], list[float]]

# Nobody has rated a walk in which the body came apart, so a taste cannot object to one. The terms still do.
GUARDRAIL = 0.5
# Wide, since a figure with broad flat feet has its walks in one corner of the range and a shuffle elsewhere.
_FIRST_STEP = 0.8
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
    workers: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Outcome:
    """The rig must have a leg. Run n has the seed `options.seed + n`. `workers` changes only the speed."""
    judge = Judge(sprite, rig)
    walk = canned("walk", options.frames, judge.poser)
    # First, so that a sprite too large to pose is refused here and not in a worker.
    incumbent = score(judge, walk, options)
    trial = _Trial(judge, Controller(judge.feet, walk.frames, walk.fps), options)
    champions = []
    with _shared_out(trial, min(workers or usable_cores(), options.pop)) as costs:
        for run in range(options.runs):
            tried = []
            for best in _generations(costs, options, options.seed + run):
                tried.append(best)
                progress(run * options.gens + len(tried), options.runs * options.gens)
            motion = trial.controller.motion(min(tried, key=lambda each: each[1])[0])
            champions.append(Champion(options.seed + run, motion, score(judge, motion, options)))
    return Outcome(tuple(champions), incumbent)


@dataclass(frozen=True)
class _Trial:
    """What a worker does: gives the cost of each genome in a batch. The lowest is the best."""

    judge: Judge
    controller: Controller
    options: Options

    def __call__(self, genomes: Sequence[Floats]) -> list[float]:
        totals = (score(self.judge, self.controller.motion(each), self.options).total for each in genomes)
        pulls = (_PULL * float((each**2).sum()) for each in genomes)
        return [round(pull - total, 6) for pull, total in zip(pulls, totals, strict=True)]


@contextmanager
def _shared_out(trial: _Trial, workers: int) -> Iterator[Costs]:
    """`trial`, spread over processes. Threads gain nothing: most of its time goes on small arrays."""

    def costs(genomes: Sequence[Floats]) -> list[float]:
        found = [0.0] * len(genomes)
        for index, batch in crew.run([genomes[start::workers] for start in range(workers)]):
            # A cost is the same wherever it is worked out, so a worker's death loses only time.
            found[index::workers] = trial(genomes[index::workers]) if isinstance(batch, Died) else batch
        return found

    with closing(Crew(trial, workers)) as crew:
        yield costs if workers > 1 else trial


def _generations(costs: Costs, options: Options, seed: int) -> Iterator[tuple[Floats, float]]:
    """The best genome of each generation, and its cost."""
    start, sampling = np.random.SeedSequence(seed).generate_state(2)
    mean = np.random.RandomState(start).normal(0, _SCATTER, len(GENES))
    # A diagonal covariance is learnt in a few generations, and needs no eigenvectors, whose last bits and
    # signs depend on the linear algebra library and its threads.
    strategy = SepCMA(mean, _FIRST_STEP, seed=int(sampling), population_size=options.pop)
    for _ in range(options.gens):
        genomes = [strategy.ask() for _ in range(options.pop)]
        tried = list(zip(genomes, costs(genomes), strict=True))
        strategy.tell(tried)
        yield min(tried, key=lambda each: each[1])
