"""Numbers and columns for reports."""

from collections.abc import Sequence


def number(value: float | None, decimals: int = 2) -> str:
    """Rounded, with no trailing zeros and no negative zero."""
    return "-" if value is None else f"{round(value, decimals) + 0.0:.12g}"


def aligned(rows: Sequence[Sequence[str]], indent: int = 2) -> list[str]:
    """Rows of equal length as lines, in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [(" " * indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows]
