"""`bonesmith sprite import`."""

import re
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any

import click
import msgspec

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, report
from bonesmith.cli.sprites.delivery import ending_in

if TYPE_CHECKING:
    from bonesmith.author.sprite.importing.transcribing import Facts, Key, Native, Transcription


def _native(context: click.Context, parameter: click.Parameter, text: str | None) -> "Native | None":
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*[xX×]\s*([0-9]{1,9}))?", text.strip())
    most = limits.SPRITE_SIDE.most
    if not match or not all(1 <= int(side) <= most for side in match.groups() if side):
        raise click.BadParameter(f"write a width such as 100, or a size such as 100x144, from 1 to {most}")
    return int(match[1]), int(match[2]) if match[2] else None


def _key(context: click.Context, parameter: click.Parameter, text: str | None) -> "Key":
    if text is None:
        return None
    if text.lower() in ("auto", "none"):
        return "auto" if text.lower() == "auto" else "none"
    from bonesmith.formats.sprites.palette import colour_of

    if (colour := colour_of(text)) is None:
        raise click.BadParameter("write auto, none, or six hex digits such as ff00ff")
    return colour


@click.command(
    "import", epilog="Example: bonesmith sprite import hero.png --spr hero.spr --compare check.png"
)
@click.argument("picture", type=PATH)
@click.option("--name", type=NAME, help="The sprite's name.  [default: the picture's]")
@click.option(
    "--native", callback=_native, metavar="N|WxH", help="Resample the figure to this width, or size."
)
@click.option(
    "--key",
    callback=_key,
    metavar="auto|none|RRGGBB",
    help="The background to remove; auto is the top-left pixel.  "
    "[default: the border's colour, if the picture has no transparency]",
)
@click.option(
    "--key-tol",
    type=click.IntRange(0, 255),
    metavar="N",
    help="How far a channel may be from the key.  [default: 26, or 0 for pixel art on a flat colour]",
)
@click.option("--flip", is_flag=True, help="Mirror art that faces left: motions are for facing right.")
@click.option("--spr", type=PATH, help="Write the sprite.")
@click.option(
    "--out",
    type=PATH,
    callback=ending_in(".py", ".src", ".spr", ".png"),
    help="Write it as Python source (.py or .src), a .spr, or a .png at its own size.",
)
@click.option(
    "--compare", type=PATH, callback=ending_in(".png"), help="Write a PNG of the original beside the sprite."
)
@force_option
@json_option
def command(picture: Path, name: str | None, force: bool, as_json: bool, **flags: Any) -> int:
    """Turn PICTURE (PNG, JPEG or WebP) into a sprite of at most 32 colours.

    Enlarged pixel art is brought back to its own size, exactly. If the picture has no whole scale,
    detected_scale is 0, and --native says what size you want.
    """
    from bonesmith.author.sprite.importing.transcribing import import_picture
    from bonesmith.pipeline.sealed import write_sealed

    targets = {flag: flags[flag] for flag in ("spr", "out", "compare") if flags[flag]}
    if len({path.resolve() for path in (picture, *targets.values())}) <= len(targets):
        raise click.UsageError("the picture, --spr, --out and --compare must all be different files")
    made = import_picture(picture, name, flags["native"], flags["key"], flags["key_tol"], flip=flags["flip"])
    write_sealed({path: _encoded(made, flag, path) for flag, path in targets.items()}, force=force)
    result = {**msgspec.structs.asdict(made.facts), "written": list(targets.values())}
    facing = [] if flags["flip"] else ["If it faces left, add --flip, or it will walk backwards."]
    text = "\n".join(map(printable, [*_described(made.facts), *facing, *_written(targets)]))
    return report(made.findings, result, text, as_json=as_json)


def _encoded(made: "Transcription", flag: str, path: Path) -> bytes:
    from bonesmith.formats.pictures.png import encode_png
    from bonesmith.formats.pictures.seal import sealed_text
    from bonesmith.formats.sprites.exports import python_source
    from bonesmith.formats.sprites.spr_file import spr_text

    if flag == "compare":
        from bonesmith.author.sprite.importing.comparing import comparison_png

        return comparison_png(made)
    if flag == "spr" or path.suffix.lower() == ".spr":
        return sealed_text(spr_text(made.sprite))
    if path.suffix.lower() == ".png":
        return encode_png(made.sprite.rgba())
    return sealed_text(python_source(made.sprite))


def _described(facts: "Facts") -> list[str]:
    return [
        f"{facts.name}  {facts.width}x{facts.height}  {facts.colours} colours  "
        f"{'exact' if facts.exact else 'approximate'}  checksum {facts.checksum}",
        "from {}x{}".format(*facts.source_size)
        + f"  detected_scale: {facts.detected_scale}  key: {facts.key or 'none'}",
    ]


def _written(targets: dict[str, Path]) -> list[str]:
    kept = [path for flag, path in targets.items() if flag != "compare"]
    lines = [
        f"Wrote {', '.join(map(shown, kept))}" if kept else "No sprite was written: --spr FILE does that."
    ]
    if "compare" in targets:
        lines.append(f"Open: {shown(targets['compare'])}")
    if sprite := next((path for path in kept if path.suffix.lower() == ".spr"), None):
        rig = quote(shown(sprite.with_suffix(".rig")))
        lines.append(f"Next: bonesmith sprite rig {quote(shown(sprite))} --out {rig}")
    return lines
