"""`bonesmith skills`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.cli.shell import PATH, force_option, json_option, show
from bonesmith.jobs.report import Report

_EXAMPLE = "Example: bonesmith skills install"


@click.group("skills", epilog=_EXAMPLE, no_args_is_help=False)
def command() -> None:
    """Teach an agent tool when and how to use bonesmith."""


@command.command("install", epilog=_EXAMPLE)
@click.option("--dir", "folder", type=PATH, metavar="DIR", help="Write to this skills folder alone.")
@click.option("--global", "everywhere", is_flag=True, help="Write under your home folder, for every project.")
@force_option
@json_option
def install_command(folder: Path | None, everywhere: bool, force: bool, as_json: bool) -> int:
    """Write short SKILL.md files where agent tools look for them.

    They go in .claude/skills and .agents/skills under the working folder, which between them serve Claude
    Code, Codex, Cursor and others. A rerun updates those that you have not edited.
    """
    from bonesmith.learn.skills.install import install, skills, usual_folders

    if folder is not None and everywhere:
        raise click.UsageError("give --dir or --global, not both", click.get_current_context())
    folders = [folder] if folder is not None else usual_folders(Path.home() if everywhere else Path())
    files = install(folders, force=force)
    names = list(skills())
    lines = [f"Installed {', '.join(names)} in:", *(f"  {shown(each)}" for each in folders)]
    result = {"skills": names, "files": [shown(file) for file in files]}
    return show(Report([], result, lines), as_json=as_json)
