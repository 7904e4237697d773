"""Choosing how the candidate is put on the reference's pixels. All that is measured later rests on it."""

from typing import Literal

from bonesmith.formats.viewport import Viewport
from bonesmith.judge.check.aligning import Sample, by_outline, by_pixels, error, outline_fit, own_view
from bonesmith.judge.check.matching import Frame
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.report import Fit, Framing

SAMPLES = 6
# MAE below which two renderers agree, and no other framing could be told from this one.
_AGREES = 1.0
# A fit must leave no more than this share of the error to overrule the frames' own box.
_CLEARLY_BETTER = 0.8
# A slot is in place within so many pixels; this share of the art in place shows that the box is right.
_IN_PLACE, _ANCHORING = 0.3, 0.04
_SUPERSAMPLES = (1, 2, 4)
_How = Literal["declared", "fitted", "pinned"]


def samples_of(pairings: list[Pairing]) -> list[Sample]:
    """A few frames from across the sets, ordered so that any first few are spread out too."""
    chosen = pairings[:: max(1, len(pairings) // SAMPLES)][:SAMPLES]
    samples = [
        Sample(each, still, each.reference(still.index))
        for each in chosen
        for still in each.stills(each.spread(-(-SAMPLES // len(chosen))))
    ]
    return samples[::2] + samples[1::2]


def frame(samples: list[Sample], pinned: tuple[float, float, float, float] | None) -> Framing:
    """`pinned` is x, y, width and height in the candidate's world. It is shown whole, from its top left."""
    first = samples[0].pairing
    declared = first.footage.viewport
    if declared and (declared.pixel_width, declared.pixel_height) != (first.width, first.height):
        declared = None
    if pinned:
        x, y, width, height = pinned
        scale = max(first.width, first.height) / max(width, height)
        how: _How = "pinned"
        view = Viewport(x, y, width, height, scale, first.width, first.height)
    elif declared and error(samples, declared) <= _AGREES:
        return _framing("declared", declared, 1, samples, declared)
    else:
        how, view = _chosen(samples, declared)
    return _framing(how, view, _supersample(samples, view), samples, declared)


def _chosen(samples: list[Sample], declared: Viewport | None) -> tuple[_How, Viewport]:
    own = own_view(samples)
    if own is None:
        first = samples[0].pairing
        blank = Viewport(0, 0, first.width, first.height, 1, first.width, first.height)
        return ("declared", declared) if declared else ("fitted", blank)
    starts = [by_outline(samples, own), *([declared] if declared else [])]
    rough = min(starts, key=lambda view: error(samples, view))
    fitted = by_pixels(samples, rough, 1)
    if (supersample := _supersample(samples, fitted)) > 1:
        fitted = by_pixels(samples, fitted, supersample)
    fitted = min(fitted, rough, key=lambda view: error(samples, view, supersample))
    if declared is None:
        return "fitted", fitted
    if error(samples, fitted, supersample) > _CLEARLY_BETTER * error(samples, declared, supersample):
        return "declared", declared
    # When most of a figure has slid, sliding the view would put the blame on the parts that have not.
    growth = abs(fitted.scale / declared.scale - 1) * max(declared.pixel_width, declared.pixel_height)
    return ("declared", declared) if growth < 1 and _is_anchored(samples, declared) else ("fitted", fitted)


def _is_anchored(samples: list[Sample], view: Viewport) -> bool:
    matches = [
        match
        for each in samples[:3]
        for match in Frame(each.still, view, each.reference, each.draw(view), each.pairing.background)
        .match()
        .matches
    ]
    still = sum(
        each.area for each in matches if not each.blank and each.drift <= _IN_PLACE and each.confidence > 0.9
    )
    return still > _ANCHORING * sum(each.area for each in matches)


def _supersample(samples: list[Sample], view: Viewport) -> int:
    """How smoothly the reference was drawn. A smoother picture is closer to any other, so it must earn it."""
    errors = {each: error(samples[:2], view, each) for each in _SUPERSAMPLES}
    best = min(errors, key=errors.__getitem__)
    return best if errors[best] < 0.6 * errors[1] else 1


def _framing(
    how: _How, view: Viewport, supersample: int, samples: list[Sample], declared: Viewport | None
) -> Framing:
    fit = outline_fit(samples, view)
    fit = fit and Fit(round(fit.scale, 5), round(fit.dx, 2), round(fit.dy, 2), round(fit.rms, 2))
    return Framing(how, view, supersample, fit, round(declared.scale / view.scale, 5) if declared else None)
