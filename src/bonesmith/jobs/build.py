"""Compiling specs."""

from pathlib import Path
from typing import Any, Literal

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress, unwatched
from bonesmith.base.text import counted
from bonesmith.compiler.emit import BINARY_FILE, TARGETS, Output
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES
from bonesmith.compiler.packer.options import Packing
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.document import Document
from bonesmith.jobs.arguments import FilePath, one_of, optional_path, typed
from bonesmith.jobs.gate_report import gate_lines, gate_result
from bonesmith.jobs.report import Report, job
from bonesmith.pipeline import build as pipeline
from bonesmith.pipeline.build import Outcome

_PACKING = Packing()
_SHOWN_PAGES = 4


@job
def build(
    rig: FilePath,
    motion: FilePath,
    out: FilePath,
    *,
    images: FilePath | None = None,
    manifest: FilePath | None = None,
    profile: str = DEFAULT_PROFILE,
    pack: bool = False,
    page_size: int = _PACKING.page_size,
    padding: int = _PACKING.padding,
    page_edges: Literal["free", "pot"] = "free",
    pma: bool = False,
    copy_images: bool = False,
    binary: bool = False,
    target: str = TARGETS[0],
    verbose: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Compiles a rig and a motion spec to Spine in the folder `out`. Writes nothing unless the gate is green.

    The atlas points at the images where they are, unless they are copied or packed. `page_size` and
    `padding` are pixels; they, `page_edges` and `pma` apply only with `pack`.
    """
    one_of("profile", profile, PROFILES)
    output = output_of(pack, page_size, padding, page_edges, pma, copy_images, binary, target)
    specs = read_specs(Path(rig), Path(motion), optional_path(manifest), optional_path(images))
    outcome = pipeline.build(specs, Path(out), profile, output, progress or unwatched)
    result: dict[str, Any] = {"files": outcome.files}
    if output.packing:
        result["pages"] = [
            {"name": page.name, "width": page.width, "height": page.height} for page in outcome.pages
        ]
    lines = []
    if outcome.gate is not None:
        result |= gate_result(outcome.gate)
        lines = gate_lines(outcome.gate, verbose=verbose)
    return Report(outcome.findings, result, [*lines, _closing_line(outcome, Path(out), output)])


def output_of(
    pack: bool,
    page_size: int,
    padding: int,
    page_edges: str,
    pma: bool,
    copy_images: bool,
    binary: bool,
    target: str,
) -> Output:
    one_of("page_edges", page_edges, ("free", "pot"))
    one_of("target", target, TARGETS)
    packing = typed(Packing, page_size=page_size, padding=padding, power_of_two=page_edges == "pot", pma=pma)
    return Output(packing if pack else None, copy_images, binary, target)


def _closing_line(outcome: Outcome, out: Path, output: Output) -> str:
    if outcome.files and outcome.document:
        return f"wrote {shown(out)}: {_contents(outcome.document)}{_extras(outcome, output)}"
    count = sum(finding.severity == "fail" for finding in outcome.findings)
    return f"nothing was written: {counted(count, 'problem')} to fix"


def _contents(document: Document) -> str:
    attachments = sum(len(slot) for skin in document.skins for slot in skin.attachments.values())
    counts = {
        "bone": len(document.bones),
        "slot": len(document.slots),
        "attachment": attachments,
        "constraint": len(document.constraints),
        "animation": len(document.animations),
    }
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def _extras(outcome: Outcome, output: Output) -> str:
    extras = []
    if output.packing and outcome.pages:
        sizes = ", ".join(f"{page.width}x{page.height}" for page in outcome.pages[:_SHOWN_PAGES])
        more = ", ..." if len(outcome.pages) > _SHOWN_PAGES else ""
        extras.append(f"{counted(len(outcome.pages), 'page')} ({sizes}{more})")
    extras += ["images copied"] * output.copy_images + [BINARY_FILE] * output.binary
    extras += [f"for Spine {output.target}"] * output.is_older
    return "".join(f"; {extra}" for extra in extras)
