"""Running the gate on an export."""

from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES
from bonesmith.jobs.arguments import FilePath, one_of, optional_path
from bonesmith.jobs.gate_report import gate_lines, gate_result
from bonesmith.jobs.report import Report, job
from bonesmith.pipeline import validate as pipeline


@job
def validate(
    build: FilePath,
    *,
    profile: str = DEFAULT_PROFILE,
    atlas: FilePath | None = None,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Runs the gate on anyone's Spine 4.3 export. `build` is a skeleton file, or its folder."""
    one_of("profile", profile, PROFILES)
    done = pipeline.validate(Path(build), profile, optional_path(atlas), progress)
    files = {"skeleton": done.skeleton, "atlas": done.atlas, "meta": done.meta}
    read = ", ".join(shown(path) for path in files.values() if path is not None)
    lines = [f"read {read}{'' if done.meta else ' (a bare export)'}", *gate_lines(done.gate, verbose=verbose)]
    return Report(done.gate.findings, files | gate_result(done.gate), lines)
