"""Drawing animations."""

import re
from pathlib import Path
from typing import Literal

from bonesmith.base.progress import Progress
from bonesmith.base.text import counted
from bonesmith.base.usage import misuse
from bonesmith.jobs.arguments import FilePath, typed
from bonesmith.jobs.report import Report, job
from bonesmith.pipeline.render import run
from bonesmith.pipeline.render.options import CLEAR, Options
from bonesmith.pipeline.render.run import Rendered

LISTED_OUTPUTS = 12
_WIDEST_COLUMN = 60


@job
def render(
    build: FilePath,
    out: FilePath,
    *,
    animation: str | None = None,
    skin: str | None = None,
    format: Literal["png", "gif", "apng", "webp", "mp4", "sheet"] = "png",
    fps: float | None = None,
    size: int | None = None,
    tight: bool = False,
    like: FilePath | None = None,
    background: str | None = None,
    supersample: int = 1,
    loop: bool | None = None,
    lead_in: float | None = None,
    threads: int | None = None,
    atlas: FilePath | None = None,
    progress: Progress | None = None,
) -> Report:
    """Draws one animation, or all, into the folder `out`: as frames, an animated file or a sprite sheet.

    `size` is pixels along the long side, `background` is "RRGGBB" or "transparent", and `lead_in` is the
    seconds of physics before frame 0. `like` is a frames.json to take the viewport and rate from.
    """
    options = typed(
        Options,
        format=format,
        animation=animation,
        skin=skin,
        atlas=atlas,
        like=like,
        fps=fps,
        size=size,
        tight=tight,
        background=_colour(background),
        supersample=supersample,
        loop=loop,
        lead_in=lead_in,
        threads=threads,
    )
    rendered, findings = run.render(Path(build), Path(out), options, progress)
    return Report(findings, rendered, _summary(rendered), (Path(each.open) for each in rendered.outputs))


def _colour(text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    if str(text).lower() == "transparent":
        return CLEAR
    if not re.fullmatch("#?[0-9a-fA-F]{6}", str(text)):
        raise misuse(f"--background is {text!r:.60}", "give RRGGBB, such as ffffff, or transparent")
    return (*bytes.fromhex(str(text).removeprefix("#")), 255)


def _summary(rendered: Rendered) -> list[str]:
    """What was drawn, and what to open."""
    outputs, view = rendered.outputs, rendered.viewport
    total = sum(output.frames for output in outputs)
    lines = [f"Drew {counted(total, 'frame')} of {view.pixel_width}x{view.pixel_height} px. Open:"]
    listed = outputs[:LISTED_OUTPUTS]
    width = min(max(len(output.open) for output in listed), _WIDEST_COLUMN)
    for output in listed:
        facts = [counted(output.frames, "frame"), f"{output.seconds:.4g} s"]
        if rendered.format != "png" or output.loop:
            facts.append("loops" if output.loop else "plays once")
        if output.lead_in:
            facts.append(f"after a lead-in of {output.lead_in:.4g} s")
        lines.append(f"  {output.open:{width}}  {', '.join(facts)}")
    if len(outputs) > len(listed):
        lines.append(f"  ... and {len(outputs) - len(listed)} more (--json lists them all)")
    return lines
