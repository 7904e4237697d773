"""Fitting a taste to pairwise choices, by the Bradley-Terry model.

The odds that one motion is chosen over another are exp(weights . (its features - the other's)). There is no
intercept, which is the same as adding each row's mirror image as a loss. The weights are the taste.
"""

import numpy as np
from scipy.special import expit

from bonesmith.author.evolve.codes import EVOLVE_FEW_CHOICES, EVOLVE_NO_CHOICES, EVOLVE_UNSTABLE
from bonesmith.author.evolve.features import TASTE_AXES
from bonesmith.author.evolve.feet import Floats
from bonesmith.author.evolve.taste_file import Status, Taste, Weight
from bonesmith.base.codes import FIELD_MISSING
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.sprites.pref_file import Preferences

CHOICES_PER_WEIGHT = 4
# A person who never wavers has no finite best fit. The prior says that a typical difference on one axis is
# worth about this many log-odds.
_PRIOR = 2.0
_CLEAR = 1.645  # Standard errors from 0: the sign is then right 19 times in 20.
# Smaller differences are a table's rounding, or a side effect of another axis that nobody could see.
_UNSEEN = dict.fromkeys(TASTE_AXES, 0.002) | {"antiphase": 0.01}
_STEPS = 50
_DECIMALS = 6
_ASK_MORE = "answer more pairs with `bonesmith taste`, into the same file, and fit again"


def fit(preferences: Preferences) -> tuple[Taste, list[Finding]]:
    """Fits `TASTE_AXES` only. Ties say nothing of direction, and are left out."""
    at = Place(preferences.file)
    winners, losers = _features(preferences)
    differences = winners - losers
    differences[np.abs(differences) < [_UNSEEN[axis] for axis in TASTE_AXES]] = 0
    telling = differences.any(axis=1)
    if not telling.any():
        raise Refused(EVOLVE_NO_CHOICES.fail("there is no choice to learn from", at, fix=_ASK_MORE))
    seen = np.concatenate([winners, losers])
    differences = differences[telling]
    weights, errors = bradley_terry(differences)
    fitted = {
        axis: _weight(weights[index], errors[index], differences[:, index], seen[:, index])
        for index, axis in enumerate(TASTE_AXES)
    }
    agreement = _rounded(((differences * weights).sum(axis=1) > 0).mean())
    taste = Taste("taste/1", fitted, len(differences), agreement)
    return taste, [*preferences.findings, *_doubts(fitted, len(differences), at)]


def bradley_terry(differences: Floats) -> tuple[Floats, Floats]:
    """The likeliest weights, and their standard errors, given a row of winner minus loser for each choice."""
    # Weighted by size, so that an axis has the same scale however seldom it was asked about.
    sizes = np.abs(differences).sum(axis=0)
    scales = np.where(sizes > 0, (differences**2).sum(axis=0) / np.maximum(sizes, 1e-300), 1.0)
    rows = differences / scales

    def cost(weights: Floats) -> float:
        return float(np.logaddexp(0, -rows @ weights).sum() + weights @ weights / (2 * _PRIOR**2))

    weights = np.zeros(rows.shape[1])
    for _ in range(_STEPS):
        upset = expit(-rows @ weights)
        curvature = (rows.T * (upset * (1 - upset))) @ rows + np.eye(len(weights)) / _PRIOR**2
        step = np.linalg.solve(curvature, rows.T @ upset - weights / _PRIOR**2)
        if np.abs(step).max() < 1e-10:
            break
        while cost(weights + step) > cost(weights) + 1e-9:
            step /= 2
        weights = weights + step
    errors = np.sqrt(np.diag(np.linalg.inv(curvature)))
    return weights / scales, np.where(sizes > 0, errors / scales, 0.0)


def _features(preferences: Preferences) -> tuple[Floats, Floats]:
    """The winners' and the losers', a row for each choice."""
    faults = []
    for choice in preferences.choices:
        held = choice.winner.features.keys() & choice.loser.features.keys()
        if lacking := ", ".join(axis for axis in TASTE_AXES if axis not in held):
            message = f"pair {choice.pair.number} does not record {lacking}"
            fix = "restore the fields on its `left` and `right` lines, or remove the pair and its choice"
            faults.append(FIELD_MISSING.fail(message, Place(preferences.file), fix=fix))
    if faults:
        raise Refused(*faults)
    rows = [
        [[each.features[axis] for axis in TASTE_AXES] for each in (choice.winner, choice.loser)]
        for choice in preferences.choices
    ]
    table = np.array(rows, np.float64).reshape(-1, 2, len(TASTE_AXES))
    return table[:, 0], table[:, 1]


def _weight(weight: float, error: float, differences: Floats, seen: Floats) -> Weight:
    weight, error, mean = _rounded(weight), _rounded(error), _rounded(differences.mean())
    status: Status = "clear" if abs(weight) >= _CLEAR * error else "weak"
    if not differences.any():
        status = "unvaried"
    elif weight * mean < 0:
        status = "UNSTABLE"
    more, less = int((differences > 0).sum()), int((differences < 0).sum())
    return Weight(weight, float(seen.min()), float(seen.max()), error, mean, more, less, status)


def _doubts(weights: dict[str, Weight], choices: int, at: Place) -> list[Finding]:
    findings = []
    if choices < (needed := CHOICES_PER_WEIGHT * len(weights)):
        message = f"{len(weights)} weights need {needed} judgements, and the file has {choices}"
        findings.append(EVOLVE_FEW_CHOICES.warn(message, at, fix=_ASK_MORE, found=choices, required=needed))
    for axis, each in weights.items():
        if each.status == "UNSTABLE":
            wants, had = ("more", "less") if each.weight > 0 else ("less", "more")
            message = f"the fit wants {wants} {axis}, but on average the winners had {had}"
            findings.append(EVOLVE_UNSTABLE.warn(message, at, fix=_ASK_MORE, found=each.mean_difference))
    return findings


def _rounded(value: float) -> float:
    return round(float(value), _DECIMALS) + 0.0
