"""`bonesmith sprite status`."""

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import json_option, report


@click.command("status", epilog="Example: bonesmith sprite status")
@json_option
def command(as_json: bool) -> int:
    """Say what state each of the project's assets is in, and the one command that advances it.

    The states are: no drawing, malformed, no rig, uncovered, failing, flat rig, stale spr, stale anm
    and ok. It writes nothing, and exits with 0 whatever they are.
    """
    from bonesmith.author.sprite.projects import this_project
    from bonesmith.author.sprite.status import status

    project = this_project()
    assets, findings = status(project)
    width = max((len(each.name) for each in assets), default=0)
    lines = []
    for each in assets:
        lines.append(f"{each.name:{width}}  {each.state}" + (f": {each.why}" if each.why else ""))
        if each.next:
            lines.append(f"{'':{width}}  next: {each.next}")
    ready = sum(each.state == "ok" for each in assets)
    lines.append(f"{project.name}: {ready} of {len(assets)} ok, in {shown(project.assets)}")
    if not assets:
        lines.append('Next: bonesmith sprite ask "what to draw" --name NAME')
    result = {"project": project.path, "name": project.name, "assets": assets}
    return report(findings, result, "\n".join(map(printable, lines)), as_json=as_json)
