"""`bonesmith stage sim`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.base.files import read_text, shown
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, force_option, json_option, report
from bonesmith.cli.stage import game_option

if TYPE_CHECKING:
    from bonesmith.play.stage.running import Actor, Outcome

IDLE_FRAMES, BOT_FRAMES = 600, 36_000


@click.command("sim", epilog='Example: bonesmith stage sim --inputs "right:40 right+jump:20" --record run.rr')
@click.argument("path", metavar="[SCENE]", type=PATH, required=False)
@click.option(
    "--frames",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"At 60 a second.  [default: the script's length; {BOT_FRAMES} with a bot; else {IDLE_FRAMES}]",
)
@click.option("--inputs", metavar="SCRIPT", help="Steps such as right+jump:20 or wait:30, or a file of them.")
@click.option(
    "--bot", type=PATH, metavar="FILE.py", help="Run this file, and take keys from its `bot(view)`."
)
@game_option
@click.option("--trace", is_flag=True, help="Print each frame: keys, checksum, the player and events.")
@click.option("--record", type=PATH, metavar="FILE.rr", help="Write a recording as the run goes.")
@force_option
@json_option
def command(
    path: Path | None,
    frames: int | None,
    inputs: str | None,
    bot: Path | None,
    game_file: Path | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Play a scene with no window, until the frames run out or the game is won or lost.

    Without SCENE it plays a small practice room. The keys are left, right, up, down, jump, fire and action.
    """
    from bonesmith.play.stage.plugins import blaming, load_bot, load_game
    from bonesmith.play.stage.running import run
    from bonesmith.play.stage.scenes import open_scene
    from bonesmith.play.stage.sim.world import World

    if bot and inputs is not None:
        raise click.UsageError("--bot and --inputs both give the keys; use one", click.get_current_context())
    game = load_game(game_file)
    scene, findings = open_scene(path, game)
    script = script_of(inputs or "")
    source = load_bot(bot) if bot else script
    if frames is None:
        frames = BOT_FRAMES if bot else len(script) or IDLE_FRAMES
    with blaming(game_file, bot), progress("playing") as advance:
        outcome = run(World(scene, game), frames, source, progress=advance, **flags)
    return report(findings, outcome, "" if as_json else _text(outcome), as_json=as_json)


def script_of(inputs: str) -> bytes:
    from bonesmith.formats.stage.script import read_script

    if os.path.isfile(inputs):  # noqa: PTH113 (Path.is_file raises on an over-long name)
        return read_script(read_text(Path(inputs)), shown(inputs))
    return read_script(shown(inputs))


def _text(outcome: "Outcome") -> str:
    lines = [
        f"{each.frame} {each.keys} {each.checksum} {_player(each.player)} {' '.join(each.events)}".rstrip()
        for each in outcome.trace or ()
    ]
    lines.append(
        f"{outcome.scene}: {outcome.status} at frame {outcome.frames}; score {outcome.score}, "
        f"lives {outcome.lives}, rescued {outcome.rescued} of {outcome.rescues}; checksum {outcome.checksum}"
    )
    lines.append(f"Player: {_player(outcome.player)}")
    if outcome.events:
        lines.append("Events: " + ", ".join(f"{count} {name}" for name, count in outcome.events.items()))
    if outcome.recording:
        lines.append(f"Recorded: {shown(outcome.recording)}")
    return "\n".join(map(printable, lines))


def _player(player: "Actor | None") -> str:
    if player is None:
        return "none"
    return (
        f"{player.state} at={player.cell[0]},{player.cell[1]} px={player.x:.2f},{player.y:.2f} "
        f"v={player.vx:.2f},{player.vy:.2f} hp={player.hp}"
    )
