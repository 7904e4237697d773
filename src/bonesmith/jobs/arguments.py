"""Checks on what a script passes to a job. Each raises `Misuse`."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from bonesmith.base.usage import misuse

FilePath = str | os.PathLike[str]
_T = TypeVar("_T")


def optional_path(path: FilePath | None) -> Path | None:
    return None if path is None else Path(path)


def several(names: Sequence[str]) -> list[str]:
    """A bare string is one name, not its letters."""
    return [names] if isinstance(names, str) else list(names)


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if value is not None and value not in list(choices):
        raise misuse(f"{name} is {value!r:.60}", f"give one of {', '.join(choices)}")


def within(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise misuse(f"{name} is {value}", f"give {least:g} to {most:g}")


def typed(options: type[_T], **fields: Any) -> _T:
    """A struct of `options`, once each field has been held to its type."""
    plain = {name: _plain(value) for name, value in fields.items()}
    try:
        return msgspec.convert(plain, options, dec_hook=lambda wanted, value: wanted(value))
    except msgspec.ValidationError as error:
        wanted, _, name = str(error).rpartition(" - at ")
        raise misuse(f"{name.strip('`$.')} has the wrong type or value", wanted) from None


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value
