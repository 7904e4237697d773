"""Cleaning a made-up walk, whose true joints are known, after spoiling it as a detector would."""

import numpy as np
import pytest
from msgspec.structs import replace

from bonesmith.author.mocap.clean.run import Options, cleaned
from bonesmith.base.findings import Refused
from bonesmith.formats.poses.clip import JOINTS, Clip

TRUNK = 100.0
LEGS, ARMS = ("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")


def walk(seconds=3.3, fps=30, period=1.0, wave=np.sin):
    """Side on, so that the legs truly cross twice in a cycle."""
    times = np.arange(round(seconds * fps) + 1) / fps
    phase = 2 * np.pi * times / period
    hips = np.column_stack([150 * times, 300 + 3 * np.cos(2 * phase)])
    joints = {"neck": hips - (0, TRUNK), "nose": hips - (-10, 130)}
    for side, turn, x in (("r", phase, 2), ("l", phase + np.pi, -2)):
        swing = 0.5 * wave(turn)
        for names, root, length, angles in (
            (LEGS, hips, 82, (swing, swing - 0.4 - 0.4 * np.cos(turn))),
            (ARMS, joints["neck"], 55, (-swing, 0.4 - 1.3 * swing)),
        ):
            point = joints[f"{side}_{names[0]}"] = root + np.array([x, 0])
            for name, angle in zip(names[1:], angles, strict=True):
                point = point + length * np.column_stack([np.sin(angle), np.cos(angle)])
                joints[f"{side}_{name}"] = point
    points = np.stack([joints.get(name, hips * np.nan) for name in JOINTS], axis=1)
    return with_points(Clip(times=times, points=points, scores=points[..., 0]), points)


def with_points(clip, points):
    return replace(clip, points=points, scores=np.isfinite(points[..., 0]) * 0.9)


def noisy(clip, pixels):
    return with_points(clip, clip.points + np.random.default_rng(1).normal(0, pixels, clip.points.shape))


def side(letter, names):
    return [JOINTS.index(f"{letter}_{name}") for name in names]


def errors(clip, truth):
    apart = np.linalg.norm(clip.points - truth.points, axis=-1)
    return apart[:, np.isfinite(truth.points[0, :, 0])]


def codes(findings):
    return [finding.code for finding in findings]


def cornered(phase):
    return np.arcsin(np.sin(phase))


@pytest.mark.parametrize("wave", [np.sin, cornered])
@pytest.mark.parametrize(("fps", "period"), [(30, 1), (30, 0.5), (12, 1), (120, 1)])
def test_exact_motion_is_untouched(fps, period, wave):
    truth = walk(fps=fps, period=period, wave=wave)
    assert errors(cleaned(truth)[0], truth).max() < 1e-9


@pytest.mark.parametrize("pixels", [0.5, 2, 5])
def test_noise_is_measured_and_cut_while_the_peaks_stay(pixels):
    truth = walk()
    raw = noisy(truth, pixels)
    clip, _ = cleaned(raw)
    assert clip.cleaned["noise"] == pytest.approx(pixels, rel=0.2)
    assert clip.cleaned["swaps"] == {}
    assert errors(clip, truth).mean() < 0.6 * errors(raw, truth).mean()
    reach = [np.ptp((each.joint("r_ankle") - each.joint("mid_hip"))[:, 0]) for each in (clip, truth)]
    assert reach[0] == pytest.approx(reach[1], abs=2 * pixels)


@pytest.mark.parametrize("pixels", [0, 1.5])
@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_spikes_are_replaced(length, pixels):
    truth = walk()
    raw = noisy(truth, pixels)
    wrist = JOINTS.index("l_wrist")
    raw.points[40 : 40 + length, wrist] += (30, -45)
    clip, _ = cleaned(raw)
    assert clip.cleaned["spikes"] == length
    assert not clip.scores[40 : 40 + length, wrist].any()
    assert errors(clip, truth).max() < 1 + 5 * pixels


@pytest.mark.parametrize("pixels", [0, 1.5])
@pytest.mark.parametrize("names", [LEGS, ARMS, LEGS + ARMS, LEGS[1:], LEGS[2:]])
@pytest.mark.parametrize("frames", [slice(37, 38), slice(35, 55), slice(0, 7), slice(31, 40)])
def test_swaps_are_undone(names, frames, pixels):
    truth = walk()
    raw = noisy(truth, pixels)
    right, left = side("r", names), side("l", names)
    raw.points[frames, right + left] = raw.points[frames, left + right]
    clip, _ = cleaned(raw)
    assert clip.cleaned["swaps"]
    assert errors(clip, truth).max() < 4.1 + 4 * pixels  # The hips are 4 apart: too near to tell.


def test_a_short_gap_keeps_its_curve_and_a_long_one_is_said():
    truth = walk()
    points = truth.points.copy()
    points[20:24, JOINTS.index("r_ankle")] = np.nan
    clip, findings = cleaned(with_points(truth, points))
    assert errors(clip, truth).max() < 1.5
    assert "CLEAN_LONG_GAP" not in codes(findings)
    points[40:70, JOINTS.index("l_wrist")] = np.nan
    clip, findings = cleaned(with_points(truth, points))
    assert "CLEAN_LONG_GAP" in codes(findings)
    assert np.linalg.norm(clip.joint("l_wrist") - clip.joint("l_elbow"), axis=1) == pytest.approx(55)


def test_skipped_frames_come_back_and_empty_ends_go():
    truth = walk()
    points = truth.points.copy()
    points[:5] = points[-3:] = np.nan
    kept = np.delete(np.arange(len(points)), [30, 31, 60])
    clip, _ = cleaned(with_points(replace(truth, times=truth.times[kept] + 7), points[kept]))
    assert clip.cleaned["trimmed"] == 8
    assert clip.times == pytest.approx(truth.times[:-8])
    assert errors(clip, replace(truth, points=truth.points[5:-3])).max() < 1


def test_a_still_person_is_pinned():
    truth = walk()
    clip, _ = cleaned(noisy(with_points(truth, truth.points[[7] * len(truth.times)]), 1))
    assert np.nanmedian(np.abs(np.diff(clip.points, axis=0))) < 1e-9


@pytest.mark.parametrize("pixels", [0, 1.5])
def test_a_loop_is_one_cycle_and_keeps_its_travel(pixels):
    raw = noisy(walk(), pixels)
    clip, findings = cleaned(raw)
    assert (clip.loop, codes(findings)) == (False, ["CLEAN_HAS_CYCLE"])
    clip, findings = cleaned(raw, Options(loop=True))
    assert (clip.loop, findings, len(clip.times)) == (True, [], 31)
    travel = (clip.points[-1] - clip.points[0])[np.isfinite(clip.points[0, :, 0])]
    assert np.ptp(travel, axis=0).max() < 1e-9
    assert travel[0] == pytest.approx((150, 0), abs=2)


def test_ends_that_meet_make_a_loop_and_half_a_cycle_does_not():
    assert cleaned(walk(2))[0].loop
    assert not cleaned(replace(walk(2), loop=True), Options(end=1.5))[0].loop
    assert codes(cleaned(walk(0.6), Options(loop=True))[1]) == ["CLEAN_POOR_CYCLE"]


def test_an_upper_body_cleans_and_says_so():
    points = walk().points
    points[4:, side("r", LEGS) + side("l", LEGS)] = np.nan
    clip, findings = cleaned(with_points(walk(), points))
    assert {"CLEAN_NO_LEGS", "CLEAN_JOINT_DROPPED"} <= set(codes(findings))
    assert np.isnan(clip.joint("r_knee")).all()


@pytest.mark.parametrize(
    ("clip", "options", "code"),
    [
        (walk(0), Options(), "CLEAN_NO_MOTION"),
        (with_points(walk(), walk().points * np.nan), Options(), "CLEAN_NO_MOTION"),
        (with_points(walk(), walk().points * 0), Options(), "CLEAN_NO_BODY"),
        (replace(walk(0.1), times=np.array([0, 0.1, 0.2, 1e9])), Options(), "CLEAN_BAD_TIMES"),
        (walk(), Options(start=9), "CLEAN_BAD_RANGE"),
        (walk(), Options(start=2, end=1), "CLEAN_BAD_RANGE"),
        (walk(), Options(end=float("nan")), "CLEAN_BAD_RANGE"),
    ],
)
def test_refusals(clip, options, code):
    with pytest.raises(Refused) as refusal:
        cleaned(clip, options)
    assert codes(refusal.value.findings) == [code]
