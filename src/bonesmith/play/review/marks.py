"""`lint`'s findings as marks on a timeline."""

from pathlib import Path
from typing import Any

from bonesmith.pipeline.lint import lint


def lint_marks(
    build: Path, atlas: Path | None, animation: str | None, skin: str | None
) -> list[dict[str, Any]]:
    """Those of one animation, after those of the setup pose. `time` is seconds. Waived ones are left out."""
    linted, findings = lint(build, animation=animation, skin=skin, atlas=atlas)
    # A waived finding is a note, and what is said of the file as a whole comes last.
    open_ = [each for each in findings if each.severity != "note"]
    return [
        {"animation": seen.animation, "time": seen.time, "slots": seen.slots, "bone": seen.bone}
        | {name: getattr(finding, name) for name in ("code", "severity", "message", "fix")}
        for seen, finding in zip(linted.seen, open_, strict=False)
    ]
