"""A group of commands that imports only the one that is run."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from bonesmith.base.codes import USAGE
from bonesmith.base.files import shown
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import suggest


class LazyGroup(click.Group):
    """`sections` has a heading for each task, and under it each command's name and summary.

    A command is the `command` of the module with its name in `package`. The summaries are given here so
    that `--help` imports none of them.
    """

    def __init__(self, *, package: str, sections: Mapping[str, Mapping[str, str]], **options: Any) -> None:
        super().__init__(**options)
        self.package, self.sections = package, sections

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in self.sections.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        names = self.list_commands(ctx)
        if cmd_name not in names:
            name = shown(cmd_name)
            message = f'there is no command "{name}"'
            raise Misuse(USAGE.fail(message, Place(), found=name, fix=suggest(name, names, "command")))
        command: click.Command = import_module(f"{self.package}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, commands in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])
