import numpy as np
import pytest

from bonesmith.geometry.fitting import eased_curve, fit_curve

TIMES = np.linspace(0, 1, 61)


@pytest.mark.parametrize("seed", range(8))
def test_a_curve_keeps_within_each_samples_own_tolerance(seed):
    random = np.random.default_rng(seed)
    times = random.uniform(0.2, 1, 2 + 5 * seed).cumsum()
    values = random.normal(size=(len(times), 2)).cumsum(axis=0).cumsum(axis=0)
    tolerances = random.uniform(0.01, 1, values.shape)
    curve = fit_curve(times, values, tolerances, closed=seed % 2)
    assert (np.abs(curve.at(times) - values) <= tolerances + 1e-9).all()


def test_a_noisy_wave_is_keyed_on_its_peaks_and_closes():
    values = 30 * np.cos(4 * np.pi * TIMES)[:, None] + np.random.default_rng(0).normal(0, 0.03, (61, 1))
    values[-1] = values[0]
    curve = fit_curve(TIMES, values, np.full_like(values, 1.0), closed=True)
    assert curve.times == pytest.approx([0, 0.25, 0.5, 0.75, 1])
    assert curve.points[-1] == pytest.approx(curve.points[0], abs=1e-9)


def test_a_corner_stays_sharp_between_samples():
    curve = fit_curve(TIMES, np.maximum(TIMES - 0.5, 0)[:, None] * 900, np.full((61, 1), 0.1))
    assert curve.times == pytest.approx([0, 0.5, 1])
    assert curve.at(np.array([0.49, 0.51]))[:, 0] == pytest.approx([0, 9], abs=0.01)


def test_an_eased_curve_is_monotone_between_its_keys():
    curve = eased_curve(np.array([0, 0.05, 0.9, 1]), np.array([[0.0], [50], [51], [90]]))
    assert (np.diff(curve.at(TIMES)[:, 0]) >= 0).all()
