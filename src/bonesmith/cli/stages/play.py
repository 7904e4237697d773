"""`bonesmith stage play`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, json_option, report
from bonesmith.cli.stage import game_option


@click.command("play", epilog="Example: bonesmith stage play level.rml --record run.rr")
@click.argument("path", metavar="[SCENE]", type=PATH, required=False)
@click.option(
    "--record",
    type=PATH,
    default="play.rr",
    show_default=True,
    metavar="FILE.rr",
    help="Written as you play. If it exists, FILE-2.rr is, and so on.",
)
@game_option
@click.option("--force", is_flag=True, help="Replace FILE.rr with the first attempt.")
@json_option
def command(path: Path | None, record: Path, game_file: Path | None, force: bool, as_json: bool) -> int:
    """Play a scene in a window, and record it. Needs pygame-ce.

    Arrows or WASD move, space jumps and X fires. P pauses, R starts again and Esc quits.
    Without SCENE it plays a small practice room.
    """
    from bonesmith.play.stage.plugins import blaming, load_game
    from bonesmith.play.stage.scenes import open_scene
    from bonesmith.play.stage.view.window import play

    game = load_game(game_file)
    scene, findings = open_scene(path, game)
    with blaming(game_file):
        attempts, warnings = play(scene, game, record, force=force)
    lines = [
        f"{shown(each.recording)}: {each.status} at frame {each.frames}; score {each.score}"
        for each in attempts
    ]
    if attempts[0].recording != record:
        lines.insert(0, f"{shown(record)} was there already, and is kept")
    text = "\n".join(map(printable, lines))
    return report([*findings, *warnings], {"attempts": attempts}, text, as_json=as_json)
