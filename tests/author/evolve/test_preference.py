import numpy as np
import pytest
from scipy.optimize import minimize

from bonesmith.author.evolve.features import FEATURES, TASTE_AXES
from bonesmith.author.evolve.preference import bradley_terry, fit
from bonesmith.author.evolve.taste_file import Taste, Weight
from bonesmith.author.sprite.kinds import canned
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.pairs import choose_pairs
from bonesmith.base.findings import Refused
from bonesmith.formats.sprites.pref_file import Base, Candidate, Choice, Pair, Preferences, Style
from support.strollers import answered, random_taste, stroller


def preferring(*leads, side="left", names=FEATURES):
    """A choice for each lead: what the left candidate has more of than the right."""

    def candidate(lead):
        return Candidate(Base("walk"), Style(), 0.45, dict.fromkeys(names, 0.0) | lead)

    pairs = tuple(Pair(number, candidate(lead), candidate({})) for number, lead in enumerate(leads, 1))
    return Preferences(pairs, tuple(Choice(pair, side) for pair in pairs), "t.pref")


def codes(findings):
    return [finding.code for finding in findings]


def test_forty_choices_give_back_the_sign_of_each_weight_that_matters():
    poser = Poser(*stroller())
    bases = {Base("walk"): canned("walk", None, poser)}
    right = []
    for seed in range(4):
        pairs, rng = choose_pairs(poser, bases, 40, seed=seed), np.random.default_rng(seed)
        assert len(pairs) == 40
        for _ in range(10):
            truth = random_taste(pairs, rng)
            sure, wavering = (fit(answered(pairs, truth, rng, odds))[0].weights for odds in (None, 19))
            assert all(sure[axis].weight * weight > 0 for axis, weight in truth.items())
            right += [wavering[axis].weight * weight > 0 for axis, weight in truth.items()]
    assert np.mean(right) > 0.95


def test_many_choices_give_back_the_weights_within_their_errors():
    rng, truth = np.random.default_rng(0), np.array([4, -0.5, 0, 30])
    rows = rng.normal(0, [0.2, 1, 1, 0.02], (4000, 4))
    rows *= np.where(rows @ truth > rng.logistic(size=len(rows)), 1, -1)[:, None]
    weights, errors = bradley_terry(rows)
    assert np.all(np.abs(weights - truth) < 3 * errors)
    likeliest = minimize(lambda each: np.logaddexp(0, -rows @ each).sum(), np.zeros(4)).x
    assert weights == pytest.approx(likeliest, rel=0.01, abs=0.001)


def test_only_the_axes_that_styles_vary_are_fitted():
    taste, _ = fit(preferring(*[{"lean": -0.1, "snap": 1.0}] * 5))
    assert tuple(taste.weights) == TASTE_AXES
    lean, bob = taste.weights["lean"], taste.weights["bob"]
    assert (lean.status, lean.mean_difference, lean.won_with_less, lean.won_with_more) == (
        "clear",
        -0.1,
        5,
        0,
    )
    assert -100 < lean.weight < 0
    assert (bob.status, bob.weight) == ("unvaried", 0)


def test_a_weight_against_its_evidence_is_unstable_and_guides_nothing():
    # Winners mostly have shorter steps, but only where they also lean; alone, longer steps win.
    taste, findings = fit(preferring(*[{"lean": 0.1, "leg_amp": -0.2}] * 18, *[{"leg_amp": 0.2}] * 6))
    steps = taste.weights["leg_amp"]
    assert steps.weight > 0 > steps.mean_difference
    assert (steps.status, codes(findings)) == ("UNSTABLE", ["EVOLVE_UNSTABLE"])
    level = dict.fromkeys(FEATURES, 0.0)
    assert taste.liking(level | {"leg_amp": 0.2}) == taste.liking(level)


def test_answers_that_cancel_are_weak():
    assert fit(preferring(*[{"bob": 0.02}] * 4, *[{"bob": -0.02}] * 3))[0].weights["bob"].status == "weak"


@pytest.mark.parametrize(("count", "expected"), [(23, ["EVOLVE_FEW_CHOICES"]), (24, [])])
def test_it_warns_below_four_judgements_a_weight(count, expected):
    assert codes(fit(preferring(*[{"bob": 0.02}] * count))[1]) == expected


@pytest.mark.parametrize(
    ("preferences", "code"),
    [
        (preferring(), "EVOLVE_NO_CHOICES"),
        (preferring({"bob": 0.02}, side="same"), "EVOLVE_NO_CHOICES"),
        (preferring({"snap": 1.0}), "EVOLVE_NO_CHOICES"),
        (preferring({"bob": 0.02}, names=FEATURES[1:]), "FIELD_MISSING"),
    ],
)
def test_nothing_to_learn_from_is_refused(preferences, code):
    with pytest.raises(Refused) as refusal:
        fit(preferences)
    assert codes(refusal.value.findings) == [code]


def test_liking_stops_at_the_edge_of_what_was_seen():
    strong, faint = (Taste("taste/1", {"lean": Weight(weight, -0.1, 0.1)}) for weight in (40, 1))
    assert [strong.liking({"lean": lean}) for lean in (-9, 0, 0.05, 0.1, 9)] == [-1, 0, 0.5, 1, 1]
    assert faint.liking({"lean": 9}) == pytest.approx(0.1)
