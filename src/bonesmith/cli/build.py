"""`bonesmith build`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.cli.gate_report import gate_result, gate_text, profile_option, verbose_option
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, json_option, printable, report
from bonesmith.compiler.emit import BINARY_FILE, TARGETS, Output
from bonesmith.compiler.packer.options import Packing
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.document import Document
from bonesmith.pipeline.build import Outcome, build

_PACKING = Packing()
_SHOWN_PAGES = 4
_ONE_RIG = ("rig", "motion", "out", "images", "manifest")


@click.command(
    "build", epilog="Example: bonesmith build --rig rig.json --motion motion.json --out build --pack"
)
@click.option("--rig", type=PATH, help="The rig spec: bones, slots, skins and constraints.")
@click.option("--motion", type=PATH, help="The motion spec: animations.")
@click.option("--out", type=PATH, help="The folder to write into.")
@click.option("--images", type=PATH, help="The images folder, in place of the one that the rig names.")
@click.option("--manifest", type=PATH, help="A cut manifest, for art that was measured in one picture.")
@click.option("--pack", is_flag=True, help="Pack the images onto atlas pages, in the output folder.")
@click.option("--page-size", default=_PACKING.page_size, show_default=True, help="A page's longest side.")
@click.option(
    "--padding",
    default=_PACKING.padding,
    show_default=True,
    help="Pixels between regions. Under 2, edges can mix.",
)
@click.option(
    "--page-edges",
    type=click.Choice(["free", "pot"]),
    default="free",
    show_default=True,
    help="pot: a page's sides are powers of two.",
)
@click.option("--pma", is_flag=True, help="Premultiply the pages' alpha.")
@click.option(
    "--copy-images", is_flag=True, help="Copy the images into the output folder, so it stands alone."
)
@click.option("--binary", is_flag=True, help="Write skeleton.skel too.")
@click.option(
    "--target",
    type=click.Choice(TARGETS),
    default=TARGETS[0],
    show_default=True,
    help="The version of Spine to write JSON for.",
)
@click.option(
    "--cuts",
    type=PATH,
    help="Build many rigs on all cores. The file is {name: {rig, motion, out, manifest, images}}.",
)
@click.option("--cut", type=NAME, multiple=True, help="Build only this entry of --cuts. May be repeated.")
@profile_option
@verbose_option
@json_option
def command(profile: str, verbose: bool, as_json: bool, **given: Any) -> int:
    """Compile a rig and a motion spec to Spine 4.3, if the gate is green.

    Give --rig, --motion and --out, or else --cuts. Writes skeleton.json, skeleton.atlas,
    skeleton.meta.json and skeleton.model.json, or nothing at all. Unless they are packed or copied, the
    atlas points at the images where they are. Green means valid: render it to see whether it is right.
    """
    _check_flags(given)
    packing = Packing(given["page_size"], given["padding"], given["page_edges"] == "pot", given["pma"])
    output = Output(
        packing if given["pack"] else None, given["copy_images"], given["binary"], given["target"]
    )
    if given["cuts"]:
        from bonesmith.cli.build_cuts import run_cuts

        return run_cuts(given["cuts"], given["cut"], profile, output, verbose=verbose, as_json=as_json)
    specs, out = read_specs(given["rig"], given["motion"], given["manifest"], given["images"]), given["out"]
    with progress("packing") as advance:
        outcome = build(specs, out, profile, output, advance)
    result: dict[str, Any] = {"files": outcome.files}
    if output.packing:
        result["pages"] = [
            {"name": page.name, "width": page.width, "height": page.height} for page in outcome.pages
        ]
    lines = []
    if outcome.gate is not None:
        result |= gate_result(outcome.gate)
        lines.append(gate_text(outcome.gate, verbose=verbose))
    lines.append(printable(_closing_line(outcome, out, output)))
    return report(outcome.findings, result, "\n".join(lines), as_json=as_json)


def _check_flags(given: dict[str, Any]) -> None:
    context = click.get_current_context()

    def typed(*names: str) -> str:
        source = click.core.ParameterSource.COMMANDLINE
        flags = [name for name in names if context.get_parameter_source(name) is source]
        return ", ".join(f"--{name.replace('_', '-')}" for name in flags)

    if not given["pack"] and (flags := typed("page_size", "padding", "page_edges", "pma")):
        raise click.UsageError(f"{flags} can be used only with --pack.")
    if given["cuts"] and (flags := typed(*_ONE_RIG)):
        raise click.UsageError(f"{flags} cannot be used with --cuts, whose file gives each rig's paths.")
    if not given["cuts"] and given["cut"]:
        raise click.UsageError("--cut can be used only with --cuts.")
    if not given["cuts"] and (absent := [f"--{name}" for name in _ONE_RIG[:3] if given[name] is None]):
        raise click.UsageError(f"Missing {', '.join(absent)}.")


def _closing_line(outcome: Outcome, out: Path, output: Output) -> str:
    if outcome.files and outcome.document:
        return f"wrote {shown(out)}: {_contents(outcome.document)}{_extras(outcome, output)}"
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


def _extras(outcome: Outcome, output: Output) -> str:
    extras = []
    if output.packing and outcome.pages:
        sizes = ", ".join(f"{page.width}x{page.height}" for page in outcome.pages[:_SHOWN_PAGES])
        more = ", ..." if len(outcome.pages) > _SHOWN_PAGES else ""
        extras.append(f"{_counted(len(outcome.pages), 'page')} ({sizes}{more})")
    extras += ["images copied"] * output.copy_images + [BINARY_FILE] * output.binary
    extras += [f"for Spine {output.target}"] * output.is_older
    return "".join(f"; {extra}" for extra in extras)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
