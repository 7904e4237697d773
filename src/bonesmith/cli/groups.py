"""Commands that hold other commands."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse


class LazyGroup(click.Group):
    """A group that imports only the command that is run: the `command` of its module in `package`.

    `sections` has a heading for each task, and under it each command's name and summary. The summaries
    are given here so that `--help` imports no command.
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
            raise misuse(f'there is no command "{name}"', suggest(name, names, "command"), found=name)
        command: click.Command = import_module(f"{self.package}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for heading, commands in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])


class WithVerbs(click.Command):
    """A command whose first word may be one of its `verbs` instead, which a `click.Group` cannot express."""

    def __init__(self, *, verbs: Sequence[click.Command], **options: Any) -> None:
        super().__init__(**options)
        self.verbs = {str(verb.name): verb for verb in verbs}

    def make_context(
        self, info_name: str | None, args: list[str], parent: click.Context | None = None, **extra: Any
    ) -> click.Context:
        # A flag that the command itself requires shows that the word is a file with a verb's name.
        required = {flag for each in self.params if each.required for flag in each.opts if flag[0] == "-"}
        if args and args[0] in self.verbs and required.isdisjoint(args):
            return self.verbs[args[0]].make_context(f"{info_name} {args[0]}", args[1:], parent, **extra)
        return super().make_context(info_name, args, parent, **extra)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Also"):
            formatter.write_dl(
                [(f"{self.name} {name}", verb.get_short_help_str(100)) for name, verb in self.verbs.items()]
            )
        super().format_epilog(ctx, formatter)
