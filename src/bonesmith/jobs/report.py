"""What every job returns."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, ParamSpec, Self

import msgspec

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Refused, failed
from bonesmith.base.text import finding_lines, printable

_P = ParamSpec("_P")


class Report:
    """What the command of the same name prints. `str()` gives its text, findings first.

    `ok`, `findings` and `result` are those of `--json`. `pictures` are the files worth opening.
    """

    def __init__(
        self,
        findings: Sequence[Finding],
        result: object = None,
        lines: Iterable[str] = (),
        pictures: Iterable[Path | None] = (),
    ) -> None:
        self.findings = list(findings)
        self.pictures = list(dict.fromkeys(filter(None, pictures)))
        self._result, self._lines = result, lines

    @property
    def ok(self) -> bool:
        """False if any finding has the severity "fail"."""
        return not failed(self.findings)

    @cached_property
    def result(self) -> Any:
        """Plain dicts, lists, strings and numbers. None if the input could not be read."""
        return msgspec.json.decode(msgspec.json.encode(self._result, enc_hook=shown))

    @cached_property
    def text(self) -> str:
        """A summary for people, without the findings. Its wording may change."""
        return "\n".join(map(printable, self._lines))

    def raise_if_failed(self) -> Self:
        """Raises `Refused`, with every finding, unless it is `ok`."""
        if not self.ok:
            raise Refused(*self.findings)
        return self

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join(filter(None, [*finding_lines(self.findings), self.text]))

    def __repr__(self) -> str:
        return f"<Report: {'ok' if self.ok else 'failed'}, findings: {len(self.findings)}>"

    def _repr_html_(self) -> str:
        from bonesmith.base.notebook import text_and_pictures

        return text_and_pictures(str(self), self.pictures)


def job(function: Callable[_P, Report]) -> Callable[_P, Report]:
    """Turns refused input into a failed report. `Misuse` is the caller's own fault, and is raised."""

    @wraps(function)
    def run(*args: _P.args, **kwargs: _P.kwargs) -> Report:
        try:
            return function(*args, **kwargs)
        except Misuse:
            raise
        except Refused as refusal:
            return Report(refusal.findings)

    return run
