"""`bonesmith sprite list`."""

from pathlib import Path

import click

from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, json_option, report
from bonesmith.cli.sprites.delivery import described, facts


@click.command("list", epilog="Example: bonesmith sprite list")
@click.argument("sprites", type=PATH, nargs=-1)
@json_option
def command(sprites: tuple[Path, ...], as_json: bool) -> int:
    """List sprites with their size, the palette digits that they use, and their checksum.

    SPRITES are files, folders or names. The default is every sprite that a name reaches: the project's
    assets, then the built-in samples.
    """
    from bonesmith.author.sprite.loading import SAMPLES, survey
    from bonesmith.base.files import shown

    found, findings = survey(sprites)
    entries, lines = [], []
    for path, frames in found:
        built_in = path.parent == SAMPLES
        # The name shown is the one that other verbs take, which is the file's.
        entry = {**facts(frames[0]), "name": shown(path.stem), "frames": len(frames)}
        entries.append({**entry, "file": None if built_in else path})
        count = f", {len(frames)} frames" * (len(frames) > 1)
        lines.append(f"{described(entry)}  ({'built in' if built_in else printable(shown(path))}{count})")
    return report(findings, {"sprites": entries}, "\n".join(lines) or "No sprites.", as_json=as_json)
