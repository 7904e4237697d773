"""Every command and verb of the command line."""

import click

from bonesmith.cli.main import bonesmith


def commands(command=bonesmith, name=""):
    """Each `click.Command` by the words that reach it, such as "sprite anim". The program itself is ""."""
    context = click.Context(command)
    if isinstance(command, click.Group):
        verbs = {verb: command.get_command(context, verb) for verb in command.list_commands(context)}
    else:
        verbs = getattr(command, "verbs", {})
    found = {name: command}
    for verb, each in verbs.items():
        found |= commands(each, f"{name} {verb}".strip())
    return found
