"""Writing a recording as the game goes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType

from bonesmith.base import limits
from bonesmith.base.codes import OUTPUT_UNWRITABLE, USAGE
from bonesmith.base.files import native, shown
from bonesmith.base.findings import Misuse, Place, Refused
from bonesmith.base.output import not_ours, staged
from bonesmith.formats.stage.recording import MARK, end_line, frame_line, header
from bonesmith.play.stage.changes import ChangeWriter
from bonesmith.play.stage.scenes import scene_path
from bonesmith.play.stage.sim.state import Event
from bonesmith.play.stage.sim.world import World


class Recorder:
    """Steps a new world and records it: `with Recorder(world, "run.rr") as run: run.step(keys)`.

    Each frame reaches the system before `step` returns. If the block raises, the recording is left
    without its `end`, as after a crash. It replaces a recording, and another file only with `force`.
    """

    def __init__(self, world: World, path: os.PathLike[str] | str, *, force: bool = False) -> None:
        self.world, self.path = world, Path(path)
        self._changes, self._frames = ChangeWriter(), 0
        self._check_frame()
        scene, game = world.scene, "" if world.game.is_stock else world.game.name or "custom"
        opening = header(scene.hash, self._relative(scene_path(scene)), scene.text, game) + self._line()
        with self._writing():
            if os.path.lexists(self.path) and not force and not _is_recording(self.path):
                raise not_ours([self.path], "choose another name, or move it away; --force replaces a file")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._destination().open("w", encoding="utf-8", newline="\n", buffering=1)
            self._file.write(opening)

    def step(self, keys: int = 0) -> list[Event]:
        self._check_frame()
        limits.STAGE_FRAMES.check(self._frames + 1, Place(shown(self.path)), "record a shorter run")
        events = self.world.step(keys)
        self._frames += 1
        line = self._line()
        with self._writing():
            self._file.write(line)
        return events

    def close(self) -> None:
        """Marks the recording as whole."""
        if not self._file.closed:
            with self._writing(), self._file:
                self._file.write(end_line(self._frames))

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is None:
            self.close()
        with suppress(OSError):
            self._file.close()

    def _destination(self) -> Path:
        return self.path

    def _line(self) -> str:
        world = self.world
        return frame_line(world.frame, world.keys, world.checksum(), self._changes.changes(world.state()))

    def _check_frame(self) -> None:
        if self.world.frame != self._frames:
            message = f"the world is at frame {self.world.frame}, and its recording at frame {self._frames}"
            fix = "start from a new world, and step it only through the recorder"
            raise Misuse(USAGE.fail(message, Place(shown(self.path)), fix=fix))

    def _relative(self, file: str | None) -> str:
        if file is None:
            return ""
        try:
            relative = os.path.relpath(os.path.realpath(native(file)), os.path.realpath(self.path.parent))
        except ValueError:  # On another drive.
            return ""
        return shown(Path(relative).as_posix())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"the recording cannot be written: {error.strerror}"
            fix = "free some space, or choose a file that you can write to"
            raise Refused(OUTPUT_UNWRITABLE.fail(message, Place(shown(self.path)), fix=fix)) from None


class _Aside(Recorder):
    """Writes into the folder `stage` what belongs at `path`."""

    def __init__(self, world: World, path: Path, stage: Path, *, force: bool) -> None:
        self._stage = stage
        super().__init__(world, path, force=force)

    def _destination(self) -> Path:
        return self._stage / self.path.name


@contextmanager
def rerecording(world: World, path: Path, *, force: bool) -> Iterator[Recorder]:
    """For a run that can be made again: a file at `path` outlasts a kill or a full disk.

    A crash of the game or the bot does replace it, since the cut recording is how to replay the crash.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises on a long name)
        with Recorder(world, path, force=force) as recorder:
            yield recorder
        return
    crash = None
    with staged(path.parent, lambda old: force or _is_recording(old)) as stage:
        recorder = _Aside(world, path, stage, force=force)
        try:
            with recorder:
                yield recorder
        except Exception as error:
            if isinstance(error, Refused) and error.findings[0].code == OUTPUT_UNWRITABLE.name:
                raise
            crash = error
    if crash:
        raise crash


def _is_recording(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MARK)) in (MARK.encode(), b"")
