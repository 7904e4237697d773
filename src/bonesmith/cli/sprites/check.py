"""`bonesmith sprite check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bonesmith.base.files import shown
from bonesmith.base.findings import failed
from bonesmith.base.text import printable
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, force_option, json_option, report

if TYPE_CHECKING:
    from bonesmith.author.sprite.checking import Checked


@click.command("check", epilog="Example: bonesmith sprite check ranger --tone")
@click.argument("sprite", type=PATH)
@click.option("--tone", is_flag=True, help="Also print the shaded sprite, with coordinates.")
@force_option
@json_option
def command(sprite: Path, tone: bool, force: bool, as_json: bool) -> int:
    """Check a drawing and the rig beside it, and write the .spr if they are sound.

    SPRITE is a name, or a .sil or .spr file. It checks the canvas, islands, the anchor row, the gap
    between the legs, the rig's coverage, and that the figure holds together when posed. The exit code is
    90 if a check fails.
    """
    from bonesmith.author.sprite.charts import ruled
    from bonesmith.author.sprite.checking import check, write_spr
    from bonesmith.author.sprite.projects import find_asset
    from bonesmith.author.sprite.tones import TONE_LEGEND, tone_map

    asset, source = find_asset(sprite)
    art, checked, findings = check(asset, source)
    if asset.is_drawn and not asset.is_sample and not failed(findings):
        checked.spr = write_spr(asset, art, force=force)
    checked.tone = tone_map(art) if tone else None
    lines = [*ruled(art), f"{TONE_LEGEND}."] if tone else []
    lines += _summary(checked, sum(each.severity == "fail" for each in findings))
    text = "\n".join(map(printable, lines))
    return report(findings, checked, text, as_json=as_json, failure=EXIT_CHECK_FAILED)


def _summary(checked: "Checked", problems: int) -> list[str]:
    from bonesmith.author.sprite.facts import fact_table

    lines = ["Facts: " + "; ".join(map(" ".join, fact_table(checked.facts).items()))]
    if rig := checked.rig:
        lines.append(f"Rig: covers {rig.covered} of {rig.opaque}; roots {rig.roots}; depth {rig.depth}")
    if checked.pose_whole is None:
        lines.append(f"SKIP  pose: {checked.pose_skipped}")
    else:
        lines.append(f"Posed: at worst, {checked.pose_whole:.1%} of the figure is in one piece")
    if problems:
        return [*lines, f"{checked.name} has {problems} problem{'s' * (problems != 1)}. Nothing was written."]
    return [*lines, f"{checked.name} is sound" + (f": {shown(checked.spr)}" if checked.spr else ".")]
