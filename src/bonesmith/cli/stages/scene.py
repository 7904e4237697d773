"""`bonesmith stage scene`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, json_option, printable, report
from bonesmith.cli.stage import game_option


@click.command("scene", epilog="Example: bonesmith stage scene level.rml --json")
@click.argument("path", metavar="SCENE", type=PATH)
@game_option
@json_option
def command(path: Path, game_file: Path | None, as_json: bool) -> int:
    """Check a .rml scene, and say what it holds."""
    from bonesmith.play.stage.plugins import load_game
    from bonesmith.play.stage.scenes import open_scene
    from bonesmith.play.stage.sim.world import World
    from bonesmith.play.stage.summary import summarise

    game = load_game(game_file)
    scene, findings = open_scene(path, game)
    summary = summarise(World(scene, game))
    return report(findings, summary, _text(summary), as_json=as_json, failure=EXIT_CHECK_FAILED)


def _text(summary: dict[str, Any]) -> str:
    kinds = Counter(entity["kind"] for entity in summary["entities"])
    lines = [
        "{name}: {width}x{height} tiles of {tile} px, hash {hash}".format_map(summary),
        "Entities: " + (", ".join(f"{count} {kind}" for kind, count in kinds.items()) or "none"),
    ]
    return "\n".join(map(printable, lines))
