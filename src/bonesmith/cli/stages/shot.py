"""`bonesmith stage shot`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, force_option, json_option, report
from bonesmith.cli.stage import game_option
from bonesmith.cli.stages.sim import script_of


@click.command("shot", epilog="Example: bonesmith stage shot out.png run.rr --at 60")
@click.argument("out", type=PATH)
@click.argument("source", type=PATH, required=False)
@click.option("--at", type=click.IntRange(min=0), default=0, metavar="N", help="The frame, or a GIF's first.")
@click.option(
    "--frames",
    type=click.IntRange(min=1),
    metavar="N",
    help="A GIF's length, at 60 a second.  [default: the run's]",
)
@click.option("--inputs", metavar="SCRIPT", help="A scene's keys, such as right+jump:20, or a file of them.")
@click.option("--bot", type=PATH, metavar="FILE.py", help="Run this file, and take a scene's keys from it.")
@click.option(
    "--scene", type=PATH, help="Play a recording on this scene, even if it is not the recorded one."
)
@click.option("--whole", is_flag=True, help="Draw the entire stage, with no HUD.")
@game_option
@force_option
@json_option
def command(
    out: Path,
    source: Path | None,
    inputs: str | None,
    bot: Path | None,
    scene: Path | None,
    game_file: Path | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Draw one frame as OUT.png, or a run as OUT.gif, with no display.

    SOURCE is a recording (.rr) or a scene. Without it, a small practice room is drawn.
    """
    from bonesmith.play.stage.plugins import blaming, load_bot, load_game
    from bonesmith.play.stage.scenes import open_scene
    from bonesmith.play.stage.view.shots import Run, bot_run, is_recording, recorded_run, shoot

    recording = source if source and is_recording(source) else None
    if sum(each is not None for each in (recording, inputs, bot)) > 1:
        raise click.UsageError("a recording, --inputs and --bot each give the keys; use one")
    if scene and source and not recording:
        raise click.UsageError("--scene is for a recording, and SOURCE is already a scene")
    game = load_game(game_file)
    with blaming(game_file, bot), progress("drawing") as advance:
        if recording:
            run, findings = recorded_run(recording, scene, game)
        else:
            stage, findings = open_scene(source or scene, game)
            run = Run(stage, game, script_of(inputs or ""))
            if bot:
                length = flags["frames"] or limits.STAGE_GIF_FRAMES.most * (out.suffix.lower() == ".gif")
                run = bot_run(stage, game, load_bot(bot), flags["at"] + length)
        shot, warnings = shoot(out, run, progress=advance, **flags)
    first, last = shot.first_frame, shot.last_frame
    when = f"frame {first}" if first == last else f"frames {first} to {last}"
    text = f"{shown(out)}: {shot.width}x{shot.height}, {when}; {shot.status}, score {shot.score}"
    return report([*findings, *warnings], shot, printable(text), as_json=as_json)
