"""`bonesmith build`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.cli.gate_options import profile_option, verbose_option
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, json_option, show
from bonesmith.compiler.emit import TARGETS
from bonesmith.compiler.packer.options import Packing
from bonesmith.jobs.build import build, output_of

_PACKING = Packing()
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
def command(cuts: Path | None, cut: tuple[str, ...], as_json: bool, **flags: Any) -> int:
    """Compile a rig and a motion spec to Spine 4.3, if the gate is green.

    Give --rig, --motion and --out, or else --cuts. Writes skeleton.json, skeleton.atlas,
    skeleton.meta.json and skeleton.model.json, or nothing at all. Unless they are packed or copied, the
    atlas points at the images where they are. Green means valid: render it to see whether it is right.
    """
    _check_flags(flags | {"cuts": cuts, "cut": cut})
    if cuts:
        from bonesmith.cli.build_cuts import run_cuts

        profile, verbose = flags.pop("profile"), flags.pop("verbose")
        output = output_of(**{name: value for name, value in flags.items() if name not in _ONE_RIG})
        return run_cuts(cuts, cut, profile, output, verbose=verbose, as_json=as_json)
    with progress("packing") as advance:
        done = build(**flags, progress=advance)
    return show(done, as_json=as_json)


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
