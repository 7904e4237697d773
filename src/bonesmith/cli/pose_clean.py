"""`bonesmith pose clean`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, force_option, json_option, show


@click.command("clean", epilog="Example: bonesmith pose clean --pose walk.bvh --out walk.json --loop")
@click.option("--pose", type=PATH, required=True, help="A keypoints file, an OpenPose folder or a BVH file.")
@click.option("--out", type=PATH, required=True, metavar="CLEAN", help="The pose sequence to write.")
@click.option("--layout", type=NAME, help="Which joint each keypoint is.  [default: detected]")
@click.option("--fps", type=float, metavar="N", help="Frames a second.  [default: the file's, or 30]")
@click.option("--person", type=int, metavar="N", help="Whom to follow in a crowd.  [default: the main one]")
@click.option("--view", type=NAME, help="Where to see a BVH from.  [default: where it shows best]")
@click.option("--start", type=float, metavar="SECONDS", help="Leave out what comes before.")
@click.option("--end", type=float, metavar="SECONDS", help="Leave out what comes after.")
@click.option("--loop", is_flag=True, help="Keep the cycle that repeats best, and close it.")
@force_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Make recorded motion fit to retarget: mend spikes, gaps and left-right swaps, and smooth it.

    Smoothing follows the noise that is measured, so exact data comes through as it is.
    """
    from bonesmith.jobs.clean_pose import clean_pose

    return show(clean_pose(**flags), as_json=as_json)
