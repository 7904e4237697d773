"""`bonesmith stage verify`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from bonesmith.base.findings import Misuse, Refused
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, json_option, report
from bonesmith.cli.stage import game_option

if TYPE_CHECKING:
    from bonesmith.play.stage.replay import Verdict

_SHOWN = 12


@click.command("verify", epilog="Example: bonesmith stage verify run.rr")
@click.argument("recording", type=PATH)
@click.option("--scene", type=PATH, help="Replay on this scene, even if it is not the recorded one.")
@game_option
@json_option
def command(recording: Path, scene: Path | None, game_file: Path | None, as_json: bool) -> int:
    """Replay a recording, comparing every frame's checksum.

    Exits with 0 if it is reproduced; 90 if it diverges, with the first frame and the fields that differ;
    and 2 for bad input.
    """
    from bonesmith.play.stage.plugins import blaming, load_game
    from bonesmith.play.stage.replay import Replay

    try:
        replay = Replay(recording, scene, load_game(game_file))
        with blaming(game_file), progress("replaying") as advance:
            verdict = replay.verify(advance)
    except Refused as refusal:
        raise Misuse(*refusal.findings) from None
    return report(replay.findings, verdict, _text(verdict), as_json=as_json, failure=EXIT_CHECK_FAILED)


def _text(verdict: "Verdict") -> str:
    from bonesmith.play.stage.replay import described

    if verdict.reproduced:
        extent = "" if verdict.complete else ", as far as the recording goes"
        end = f"{verdict.status}, score {verdict.score}, checksum {verdict.checksum}"
        return printable(f"Reproduced {verdict.frames} frames{extent}: {end}")
    lines = [f"first_divergent_frame: {verdict.first_divergent_frame} (of {verdict.frames})"]
    lines += [f"  {described(each)}" for each in verdict.differences[:_SHOWN]]
    if (more := len(verdict.differences) - _SHOWN) > 0:
        lines.append(f"  ... and {more} more (--json lists them all)")
    return "\n".join(map(printable, lines))
