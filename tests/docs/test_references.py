"""Whatever a page names exists: files, headings, commands, flags and codes."""

import functools
import re

import click
import pytest

from bonesmith.cli.main import bonesmith
from bonesmith.learn.catalogue import catalogue
from support.examples import FENCE
from support.manual import PAGES, commands, prose, read
from support.needs import REPOSITORY

MANUAL = [page for page in PAGES if not page.startswith("tests/")]


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    for target in targets:
        if "://" not in target:
            name, _, anchor = target.partition("#")
            path = REPOSITORY / page
            yield (path.parent / name).resolve() if name else path, anchor


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def parse(command, arguments):
    """Raises where the command would refuse its arguments, and runs nothing."""
    if isinstance(command, click.Group):
        parse(command.get_command(click.Context(command), arguments[0]), arguments[1:])
    else:
        command.make_context(command.name, list(arguments))


@functools.cache
def flags(command=bonesmith):
    context = click.Context(command)
    found = {flag for each in command.get_params(context) for flag in each.opts + each.secondary_opts}
    inner = list(getattr(command, "verbs", {}).values())
    if isinstance(command, click.Group):
        inner = [command.get_command(context, name) for name in command.list_commands(context)]
    return found.union(*map(flags, inner))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.is_relative_to(REPOSITORY) and path.exists(), path
        assert not anchor or anchor in anchors(path), f"{path}#{anchor}"


def test_every_page_is_in_the_index_and_every_picture_is_shown():
    listed = {path for path, _ in links("docs/README.md")} | {REPOSITORY / "docs/README.md"}
    assert set(REPOSITORY.glob("docs/*.md")) - listed == set()
    shown = {path for page in PAGES for path, _ in links(page)}
    assert set(REPOSITORY.glob("docs/images/*")) - shown == set()


@pytest.mark.parametrize("page", MANUAL)
def test_command_lines_parse(page):
    for _, block in FENCE.findall(read(page)):
        for arguments in commands(block):
            parse(bonesmith, arguments)


@pytest.mark.parametrize("line", ["lint build --loud", "sprite anim", "bench make", "lint a b"])
def test_a_wrong_command_line_does_not_parse(line):
    with pytest.raises(click.UsageError):
        parse(bonesmith, line.split())


# The flags on the benchmarks' page are those of their scripts.
@pytest.mark.parametrize("page", [page for page in MANUAL if page != "docs/benchmarks.md"])
def test_flags_and_codes_in_prose_exist(page):
    text = prose(page)
    assert set(re.findall(r"`(--[a-z-]*[a-z])[ `=]", text)) - flags() == set()
    named = set(re.findall(r"`(?!BONESMITH_)([A-Z][A-Z\d]*_[A-Z_]+)`", text))
    # The bars of `parts` are named like codes.
    bars = set(re.findall(r"\w+", prose("docs/parts.md").partition("| Bar |")[2]))
    assert named - bars - {each.code for each in catalogue()} == set()


def test_each_benchmark_that_is_cited_exists():
    cited = set(re.findall(r"`(?:\S+ )*?(?:benchmarks/)?([a-z_]+\.py)\b", prose("docs/benchmarks.md")))
    assert cited - {path.name for path in REPOSITORY.glob("benchmarks/*.py")} == set()
