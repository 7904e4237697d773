"""`bonesmith build`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.cli.gate_report import gate_result, gate_text, profile_option, verbose_option
from bonesmith.cli.shell import PATH, json_option, printable, report
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.document import Document
from bonesmith.pipeline.build import Outcome, build


@click.command("build", epilog="Example: bonesmith build --rig rig.json --motion motion.json --out build")
@click.option("--rig", type=PATH, required=True, help="The rig spec: bones, slots, skins and constraints.")
@click.option("--motion", type=PATH, required=True, help="The motion spec: animations.")
@click.option("--out", type=PATH, required=True, help="The folder to write into.")
@click.option("--images", type=PATH, help="The images folder, in place of the one that the rig names.")
@click.option("--manifest", type=PATH, help="A cut manifest, for art that was measured in one picture.")
@profile_option
@verbose_option
@json_option
def command(
    rig: Path,
    motion: Path,
    out: Path,
    images: Path | None,
    manifest: Path | None,
    profile: str,
    verbose: bool,
    as_json: bool,
) -> int:
    """Compile a rig and a motion spec to Spine 4.3, if the gate is green.

    Writes skeleton.json, skeleton.atlas and skeleton.meta.json, or nothing at all. The atlas points
    at the images where they are. Green means valid: render the result to see whether it is right.
    """
    outcome = build(read_specs(rig, motion, manifest, images), out, profile)
    result: dict[str, Any] = {"files": outcome.files}
    lines = []
    if outcome.gate is not None:
        result |= gate_result(outcome.gate)
        lines.append(gate_text(outcome.gate, verbose=verbose))
    lines.append(printable(_closing_line(outcome, out)))
    return report(outcome.findings, result, "\n".join(lines), as_json=as_json)


def _closing_line(outcome: Outcome, out: Path) -> str:
    if outcome.files and outcome.document:
        return f"wrote {shown(out)}: {_contents(outcome.document)}"
    count = sum(finding.severity == "fail" for finding in outcome.findings)
    return f"nothing was written: {_counted(count, 'problem')} to fix"


def _contents(document: Document) -> str:
    attachments = sum(len(slot) for skin in document.skins for slot in skin.attachments.values())
    counts = {
        "bone": len(document.bones),
        "slot": len(document.slots),
        "attachment": attachments,
        "constraint": len(document.constraints),
        "animation": len(document.animations),
    }
    return ", ".join(_counted(count, noun) for noun, count in counts.items() if count)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
