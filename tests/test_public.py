"""The public names and the command line are those in tests/public.txt. A line there is a promise."""

import ast
import inspect
import os
import textwrap
from functools import cached_property

import click
import pytest

import bonesmith
import bonesmith.stage
from support.commands import commands
from support.needs import REPOSITORY

LISTING = REPOSITORY / "tests" / "public.txt"
HEADER = """\
# What users may rely on, one promise a line. tests/test_public.py checks it.
# To add to it, run that test with UPDATE_PUBLIC=1. That never removes a line: only an edit here does.
# Python: a parameter by position is [N], and one by keyword alone is [*].
"""
_PROTOCOLS = {"__bool__", "__call__", "__contains__", "__enter__", "__getitem__", "__iter__", "__len__"}
# The simulation's modules share these, so they have no underscore. docs/stage.md promises none of them.
_INTERNAL = {
    "bonesmith.stage.Entity": "aim_until coyote_until grip home_x home_y jump_until jumping line loaded_at "
    "loose_until since state_until",
    "bonesmith.stage.Game": "entity_vars is_stock kinds plan systems thinks touches vocabulary world_vars",
    "bonesmith.stage.Replay": "recording",
    "bonesmith.stage.Scene": "entities prefabs rules tiles_line",
    "bonesmith.stage.World": "edits fastest_fall gravity next_id plans rng state terrain",
}


def command_lines():
    for name, command in commands().items():
        words = f"bonesmith {name}".strip()
        yield words
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for index, argument in enumerate(arguments):
            yield f"{words} [{index}]{_values(argument)}"
            yield from (f"{words} [{index}] {choice}" for choice in _choices(argument))
        for option in (each for each in command.params if isinstance(each, click.Option)):
            for flag in (*option.opts, *option.secondary_opts):
                yield f"{words} {flag}{_values(option)}"
                yield from (f"{words} {flag} {choice}" for choice in _choices(option))


def _choices(parameter):
    return parameter.type.choices if isinstance(parameter.type, click.Choice) else ()


def _values(parameter):
    """What it takes. The type's name is left out where click's versions spell it differently."""
    if getattr(parameter, "is_flag", False):
        return ""
    kinds = {click.types.IntParamType: "INT", click.types.FloatParamType: "NUMBER", click.Path: "PATH"}
    kinds |= {click.IntRange: "INT", click.FloatRange: "NUMBER"}
    kind = next((name for each, name in kinds.items() if isinstance(parameter.type, each)), "TEXT")
    many = "..." if parameter.multiple or parameter.nargs < 0 else ""
    default = f" = {parameter.default}" if isinstance(parameter.default, str | int | float) else ""
    return f" {kind}" * max(parameter.nargs, 1) + many + default + " (required)" * parameter.required


def python_lines():
    for module in (bonesmith, bonesmith.stage):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield from _class_lines(path, value)
            elif callable(value):
                yield from _function_lines(path, value)
            else:
                yield f"{path} = {value!r}"


def _class_lines(path, cls):
    yield f"{path}: class"
    yield from (f"{path} is a {base.__name__}" for base in cls.__mro__[1:] if issubclass(base, Exception))
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bonesmith")]
    members = {name: None for base in ours for name in inspect.get_annotations(base)}
    members |= {name: member for base in reversed(ours) for name, member in vars(base).items()}
    # A dataclass's initialiser is generated from the fields, which are listed anyway.
    if inspect.isfunction(members.get("__init__")) and cls.__init__.__code__.co_filename.endswith(".py"):
        yield from _function_lines(path, cls.__init__)
        members |= dict.fromkeys(_set_by(cls.__init__))
    for name, member in members.items():
        if name in _INTERNAL.get(path, "").split():
            continue
        if name.startswith("_") and not (name in _PROTOCOLS and inspect.isfunction(member)):
            continue
        if not isinstance(member, property | cached_property) and inspect.isfunction(
            function := getattr(member, "__func__", member)
        ):
            yield from _function_lines(f"{path}.{name}", function)
        else:
            yield f"{path}.{name}"


def _set_by(initialiser):
    """The attributes that it gives to `self`."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(initialiser)))
    stored = [
        each for each in ast.walk(tree) if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
    ]
    return [each.attr for each in stored if ast.unparse(each.value) == "self"]


def _function_lines(path, function):
    """From the source, since Python's versions print the same annotation differently."""
    [tree] = ast.parse(textwrap.dedent(inspect.getsource(function))).body
    yield f"{path}() -> {ast.unparse(tree.returns)}"
    written = {each.arg: each.annotation for each in ast.walk(tree.args) if isinstance(each, ast.arg)}
    parameters = [
        each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")
    ]
    for index, each in enumerate(parameters):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        place = "*" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else index
        is_plain = isinstance(each.default, str | bytes | int | float | tuple | None)
        default = "" if each.default is each.empty else f" = {each.default!r}" if is_plain else " = ..."
        yield f"{path}([{place}] {stars}{each.name}: {ast.unparse(written[each.name])}{default})"


@pytest.fixture(scope="module")
def today():
    return {*command_lines(), *python_lines()}


@pytest.fixture(scope="module")
def promised(today):
    lines = {line for line in LISTING.read_text(encoding="utf-8").splitlines() if not line.startswith("#")}
    if os.environ.get("UPDATE_PUBLIC"):
        lines |= today
        LISTING.write_text(HEADER + "".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
    return lines


def test_nothing_is_removed_or_changed(today, promised):
    gone = "\n".join(sorted(promised - today))
    assert not gone, (
        f"users rely on these; restore them, or edit the line if every old call still works:\n{gone}"
    )


def test_nothing_is_added_by_accident(today, promised):
    new = "\n".join(sorted(today - promised))
    assert not new, f"these would be kept for ever; if that is meant, run with UPDATE_PUBLIC=1:\n{new}"


@pytest.mark.parametrize("module", [bonesmith, bonesmith.stage])
def test_every_name_is_documented_and_listed(module):
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []
    assert set(dir(module)) - {"__version__"} == set(module.__all__)
    assert not hasattr(module, "no_such_name")
