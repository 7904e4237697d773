import multiprocessing
import os
import pickle

import numpy as np
import pytest
from msgspec.structs import asdict, replace

from bonesmith.author.evolve import search
from bonesmith.author.evolve.controller import GENES, Controller
from bonesmith.author.evolve.search import Options, evolve, score
from bonesmith.author.evolve.taste_file import Taste, Weight
from bonesmith.author.evolve.terms import Judge
from bonesmith.author.sprite.kinds import ROLE_LIMITS, canned
from bonesmith.formats.sprites.mot_file import mot_text, parse_mot
from bonesmith.formats.sprites.motion import ANGLE
from bonesmith.formats.sprites.parts import Part, Role
from support.strollers import PARTS, reversed_walk, stroller

FIGURE = stroller()
JUDGE = Judge(*FIGURE)
BRIEF = Options(gens=3, pop=7)
FULL = Options(gens=20, pop=20)


def table(options, workers=1):
    return mot_text(evolve(*FIGURE, options, workers=workers).best.motion)


def test_the_champion_is_a_forward_walk_and_its_table_has_its_score():
    outcome = evolve(*FIGURE, FULL, workers=1)
    best = outcome.best
    assert min(asdict(best.score.terms).values()) > 0.75
    assert outcome.verdict == ("champion" if best.score.total > outcome.incumbent.total else "incumbent")
    assert JUDGE.terms(parse_mot(mot_text(best.motion), "walk.mot")) == best.score.terms
    assert JUDGE.terms(reversed_walk(best.motion)).total < best.score.total - 3


def test_legs_with_no_knee_are_hitched_up_to_clear_the_ground():
    stiff = (*PARTS[:6], replace(PARTS[6], y=(22, 39)), replace(PARTS[8], y=(22, 39)))
    assert evolve(*stroller(stiff), Options(gens=12, pop=16), workers=1).best.score.terms.tread > 0.75


def test_feet_under_a_robe_still_take_steps():
    feet = (Part("leg_back", (13, 15), (38, 39), (14, 37)), Part("leg_front", (8, 10), (38, 39), (9, 37)))
    robed = stroller((replace(PARTS[0], y=(8, 37)), PARTS[1], *feet))
    terms = evolve(*robed, Options(gens=10, pop=16), workers=1).best.score.terms
    assert min(terms.stride, terms.tread, terms.keep) > 0.7


def test_a_seed_gives_the_same_table_on_any_number_of_workers():
    assert table(BRIEF) == table(BRIEF, 2) == table(BRIEF, 3) != table(replace(BRIEF, seed=1))
    assert not multiprocessing.active_children()


def test_a_run_can_be_repeated_alone_from_its_seed():
    second = evolve(*FIGURE, replace(BRIEF, runs=2), workers=1).champions[1]
    assert mot_text(second.motion) == table(replace(BRIEF, seed=second.seed))


def test_a_worker_that_dies_changes_nothing(monkeypatch):
    expected, parent = table(BRIEF), os.getpid()
    monkeypatch.setattr(search, "score", lambda *a: score(*a) if os.getpid() == parent else os._exit(1))
    assert table(BRIEF, 2) == expected


def test_a_judge_can_be_sent_to_a_process_that_was_not_forked():
    walk = canned("walk")
    assert pickle.loads(pickle.dumps(JUDGE)).terms(walk) == JUDGE.terms(walk)


def test_no_genome_passes_a_limit_or_bends_a_joint_the_wrong_way():
    controller = Controller(JUDGE.feet, 12, 10)
    for genome in np.random.default_rng(0).normal(0, 5, (50, len(GENES))):
        angles = controller.motion(genome).roles[:, :, ANGLE]
        for role, (least, most) in ROLE_LIMITS.items():
            assert least <= angles[:, role].min() <= angles[:, role].max() <= most
        assert angles[:, Role.LEG_FRONT_LOWER].min() >= 0 >= angles[:, Role.ARM_FRONT_LOWER].max()


def test_a_table_samples_one_closed_cycle():
    genome = np.linspace(-1, 1, len(GENES))
    coarse, fine = (Controller(JUDGE.feet, n, 10).motion(genome).roles[:, :, ANGLE] for n in (8, 128))
    assert np.array_equal(coarse, fine[::16])
    assert np.abs(fine[0] - fine[-1]).max() <= np.abs(np.diff(fine, axis=0)).max()


def test_a_taste_steers_the_search_and_the_terms_keep_it_a_walk():
    def champion(sign):
        weights = {"lean": Weight(20 * sign, -0.1, 0.1), "leg_amp": Weight(10 * sign, 0.25, 0.6)}
        return evolve(
            *FIGURE, Options(gens=15, pop=16, taste=Taste("taste/1", weights)), workers=1
        ).best.score

    more, less = champion(1), champion(-1)
    assert more.features["lean"] > 0.03 > -0.03 > less.features["lean"]
    assert more.features["leg_amp"] > less.features["leg_amp"] + 0.15
    assert min(more.terms.tread, less.terms.tread, more.terms.keep, less.terms.keep) > 0.7


def test_the_incumbent_is_scored_with_the_taste_too():
    taste = Taste("taste/1", {"leg_amp": Weight(50, 0.0, 0.1)})
    incumbent = evolve(*FIGURE, replace(BRIEF, taste=taste, taste_weight=3), workers=1).incumbent
    assert incumbent.measured == JUDGE.terms(canned("walk", None, JUDGE.poser)).total
    assert incumbent.total == pytest.approx(incumbent.measured / 2 + 3, abs=1e-4)
