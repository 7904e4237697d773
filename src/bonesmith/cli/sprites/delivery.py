"""What the verbs that end in one sprite share: where it goes, and how it is described."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding
from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, force_option, json_option, report

if TYPE_CHECKING:
    from bonesmith.formats.sprites.sprite import Sprite

Command = TypeVar("Command", bound=Callable[..., Any])


def ending_in(*suffixes: str) -> Callable[[click.Context, click.Parameter, Path | None], Path | None]:
    """A callback that refuses a path of any other kind."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f'"{shown(path)}" must end in {" or ".join(suffixes)}')
        return path

    return check


_OPTIONS = (
    click.option(
        "--out",
        type=PATH,
        callback=ending_in(".spr", ".png", ".py"),
        help="Write it as a .spr, a .png at its own size, or a .py module.",
    ),
    click.option("--sheet", type=PATH, callback=ending_in(".png"), help="Write an enlarged PNG to look at."),
    click.option("--src", is_flag=True, help="Print it as Python source."),
    force_option,
    json_option,
)


def delivery_options(command: Command) -> Command:
    """The flags that `deliver` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def deliver(
    sprite: "Sprite",
    findings: Sequence[Finding],
    *,
    out: Path | None,
    sheet: Path | None,
    src: bool,
    force: bool,
    as_json: bool,
    tone: bool = False,
) -> int:
    """Writes the sprite, or else prints it. Printed alone, it is a whole file that can be redirected."""
    from bonesmith.author.sprite.tones import TONE_LEGEND, tone_map
    from bonesmith.formats.sprites.exports import python_source
    from bonesmith.formats.sprites.palette import hex_of
    from bonesmith.formats.sprites.rows import rows_of
    from bonesmith.formats.sprites.spr_file import spr_text

    written = _write(sprite, out, sheet, force)
    result = {**facts(sprite), "palette": [*map(hex_of, sprite.palette)], "rows": rows_of(sprite)}
    if src:
        text = result["src"] = python_source(sprite)
    elif tone:
        text = "\n".join([described(facts(sprite)), TONE_LEGEND, *tone_map(sprite)])
    elif written:
        text = f"{described(facts(sprite))}\nWrote {', '.join(map(shown, written))}"
    else:
        text = spr_text(sprite)
    if tone:
        result["tone"] = tone_map(sprite)
    text = "\n".join(map(printable, text.rstrip("\n").split("\n")))
    return report(findings, {**result, "written": written}, text, as_json=as_json)


def facts(sprite: "Sprite") -> dict[str, Any]:
    from bonesmith.author.sprite.recolouring import used_digits

    return {
        "name": sprite.name,
        "width": sprite.width,
        "height": sprite.height,
        "anchor": sprite.anchor,
        "opaque": int(sprite.opaque.sum()),
        "indices": used_digits(sprite),
        "checksum": sprite.checksum(),
    }


def described(facts: dict[str, Any]) -> str:
    """One line for what `facts` returns."""
    line = "{name}  {width}x{height}  anchor {anchor[0]},{anchor[1]}  checksum {checksum}  colours {indices}"
    return printable(line.format_map(facts))


def _write(sprite: "Sprite", out: Path | None, sheet: Path | None, force: bool) -> list[Path]:
    if not (out or sheet):
        return []
    from bonesmith.author.sprite.pictures import contact_png
    from bonesmith.formats.pictures.png import encode_png
    from bonesmith.formats.pictures.seal import sealed_text
    from bonesmith.formats.sprites.exports import python_source
    from bonesmith.formats.sprites.spr_file import spr_text
    from bonesmith.pipeline.sealed import write_sealed

    if out and sheet and out.resolve() == sheet.resolve():
        raise click.UsageError("--out and --sheet name the same file")
    files = {}
    if out and out.suffix.lower() == ".png":
        files[out] = encode_png(sprite.rgba())
    elif out:
        files[out] = sealed_text(python_source(sprite) if out.suffix.lower() == ".py" else spr_text(sprite))
    if sheet:
        files[sheet] = contact_png([sprite])
    write_sealed(files, force=force)
    return list(files)
