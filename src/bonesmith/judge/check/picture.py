"""The picture of the worst frames: the reference, the candidate and their difference, side by side."""

import numpy as np
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Rect, box_of
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import LEVEL, drawn, gaps
from bonesmith.judge.check.report import FrameReport, SetReport
from bonesmith.judge.overlay import captioned, side_by_side

ROWS = 3
_PANEL = 332  # pixels: three panels and their rules are 1000 wide
_MARGIN = 6
_ONLY_REFERENCE, _ONLY_CANDIDATE, _UNLIKE = (0, 110, 255), (255, 30, 30), (150, 0, 190)


def worst_frames(sets: list[tuple[Pairing, SetReport]]) -> Pixels:
    """The worst frame of each of the worst sets, then their next worst, as far as there is room."""
    ranked = [
        (rank, -frame.mae, at, frame)
        for at, (_, report) in enumerate(sets)
        for rank, frame in enumerate(_distinct(report))
    ]
    ranked.sort(key=lambda each: (each[1] > -1, *each[:2]))
    picture = side_by_side([_row(*sets[at], frame) for _, _, at, frame in ranked[:ROWS]], columns=1)
    key = [("Difference:", (240, 240, 240)), ("only in the reference", (90, 170, 255))]
    key += [("only in the candidate", (255, 110, 110)), ("in both, but unlike", (220, 130, 255))]
    return captioned(picture, key, below=True)


def _distinct(report: SetReport) -> list[FrameReport]:
    """Worst first. A frame next to a chosen one would only show the same thing."""
    chosen: list[FrameReport] = []
    for frame in sorted(report.frames, key=lambda each: -each.mae):
        if len(chosen) < ROWS and all(abs(frame.index - each.index) > 1 for each in chosen):
            chosen.append(frame)
    return chosen


def _row(pairing: Pairing, report: SetReport, frame: FrameReport) -> Pixels:
    reference = pairing.reference(frame.index)
    candidate = pairing.draw(
        next(pairing.stills([frame.index])), report.framing.viewport, report.framing.supersample
    )
    theirs, ours = drawn(reference, pairing.background), drawn(candidate, pairing.background)
    apart = gaps(reference, candidate)
    colour = np.where(
        (theirs & ours)[..., None], _UNLIKE, np.where(theirs[..., None], _ONLY_REFERENCE, _ONLY_CANDIDATE)
    )
    ghost = 215 + reference[..., :3].mean(axis=2, keepdims=True) * (40 / 255)
    strength = np.where(apart > LEVEL, np.minimum(0.25 + apart / 80, 1), 0)[..., None]
    difference = (ghost + (colour - ghost) * strength).round().astype(np.uint8)
    box = box_of(theirs | ours)
    panels = [_panel(each, box) for each in (reference, candidate, difference)]
    row = side_by_side(panels, ["reference", "candidate", "difference"])
    worst = frame.worst
    drift = f'; worst drift {worst.drift:g} px, slot "{worst.slot}"' if worst and worst.drift else ""
    return captioned(row, f"{report.name} f{frame.index:04d} (t={frame.time:g}): MAE {frame.mae:.1f}{drift}")


def _panel(picture: Pixels, box: Rect) -> Pixels:
    """The box, centred in a panel. Pixels stay square when it grows."""
    image = Image.fromarray(picture[..., :3])
    side = max(box.width, box.height) + 2 * _MARGIN
    tall = max(box.height + 2 * _MARGIN, side // 3)
    left, top = box.x - (side - box.width) // 2, box.y - (tall - box.height) // 2
    canvas = Image.new("RGB", (side, tall), image.getpixel((0, 0)))
    canvas.paste(image, (-left, -top))
    how = Image.Resampling.NEAREST if 2 * side <= _PANEL else Image.Resampling.LANCZOS
    return np.asarray(canvas.resize((_PANEL, max(1, round(_PANEL * tall / side))), how))
