"""`bonesmith stage scene`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from bonesmith.base.text import printable
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, json_option, report
from bonesmith.cli.stage import game_option


@click.command("scene", epilog="Example: bonesmith stage scene level.rml --json")
@click.argument("path", metavar="SCENE", type=PATH)
@game_option
@json_option
def command(path: Path, game_file: Path | None, as_json: bool) -> int:
    """Check a .rml scene, and say what it holds.

    Exits with 90 for a bad ladder, a corridor too low for the player, an entity in a wall, or a goal or
    rescue that no keys reach. With --json, each route is given as a script for `stage sim --inputs`.
    """
    from bonesmith.play.stage.checks.check import check_scene
    from bonesmith.play.stage.plugins import load_game
    from bonesmith.play.stage.scenes import open_scene
    from bonesmith.play.stage.sim.world import World
    from bonesmith.play.stage.summary import summarise

    game = load_game(game_file)
    scene, findings = open_scene(path, game)
    summary = summarise(World(scene, game))
    checked = check_scene(scene, game)
    summary["reach"] = {"status": checked.reach, "why": checked.why, "routes": checked.routes}
    findings += checked.findings
    return report(findings, summary, _text(summary), as_json=as_json, failure=EXIT_CHECK_FAILED)


def _text(summary: dict[str, Any]) -> str:
    kinds = Counter(entity["kind"] for entity in summary["entities"])
    reach = summary["reach"]
    found = sum(route.inputs is not None for route in reach["routes"])
    verdict = reach["why"] or f"routes to {found} of {len(reach['routes'])} goals and rescues"
    lines = [
        "{name}: {width}x{height} tiles of {tile} px, hash {hash}".format_map(summary),
        "Entities: " + (", ".join(f"{count} {kind}" for kind, count in kinds.items()) or "none"),
        f"Reach: {reach['status'].upper()}, {verdict}",
    ]
    return "\n".join(map(printable, lines))
