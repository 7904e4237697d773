"""Playing a recording again: to verify it, or to look at any frame of it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import DecodeError, Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.files import locate
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.statements import Source
from bonesmith.formats.stage.codes import RECORDING_DAMAGED
from bonesmith.formats.stage.keys import ALL, SPELT
from bonesmith.formats.stage.recording import read_recording
from bonesmith.formats.stage.rml import read_scene
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.changes import Difference, Table, apply_changes, differences
from bonesmith.play.stage.codes import REPLAY_DIVERGED, REPLAY_GAME, REPLAY_SCENE
from bonesmith.play.stage.scenes import open_scene
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import ONE
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.sim.world import World

SNAPSHOT_FRAMES = 120  # A seek to where the replay has been steps at most this many.
_IN_UNITS = frozenset("x y vx vy hw hh speed jump range sight home_x home_y".split())


class Verdict(Struct, frozen=True):
    """Whether a recording replays as it was recorded, and if not, where it first differs."""

    reproduced: bool
    frames: int  # In the recording.
    complete: bool  # False if it was cut short.
    first_divergent_frame: int | None
    differences: list[Difference]
    status: str  # Of the replayed world, where it stopped; so are the score and the checksum.
    score: int
    checksum: str
    scene_hash: str
    recorded_scene_hash: str


class Replay:
    """A recording with its scene. `findings` holds the warnings, and a divergence once `verify` finds it.

    Without `scene`, the recorded file must be unchanged; if it is gone, the recording's copy is used.
    """

    def __init__(
        self,
        path: os.PathLike[str] | str,
        scene: os.PathLike[str] | str | None = None,
        game: Game | None = None,
    ) -> None:
        self.recording, self.findings = read_recording(Path(path))
        self.frames = len(self.recording.frames) - 1
        game = game or Game()
        if self.recording.game and game.is_stock:
            message = f'the run was recorded with the rules of the game "{self.recording.game[:40]}"'
            fix = "add --game FILE.py, with the file that defines it"
            raise Refused(REPLAY_GAME.fail(message, Place(self.recording.file), fix=fix))
        self.scene = self._scene(Path(path).parent, None if scene is None else Path(scene), game)
        self._world = World(self.scene, game)
        self._snapshots = [self._world.snapshot()]

    def seek(self, frame: int) -> View:
        """The world after `frame` steps, with that step's events. It does not compare checksums."""
        if not 0 <= frame <= self.frames:
            message = f"the recording has no frame {frame}"
            raise Misuse(USAGE.fail(message, Place(self.recording.file), fix=f"give 0 to {self.frames}"))
        # From before the frame, not at it, as events are not in a snapshot.
        nearest = self._snapshots[min(max(frame - 1, 0) // SNAPSHOT_FRAMES, len(self._snapshots) - 1)]
        if not nearest.frame <= self._world.frame <= frame:
            self._world.restore(nearest)
        while self._world.frame < frame:
            self._step()
        return self._world.view()

    def views(self, start: int = 0, stop: int | None = None) -> Iterator[View]:
        """Each frame from `start` to `stop`, both included."""
        return map(self.seek, range(start, (self.frames if stop is None else stop) + 1))

    def verify(self, progress: Callable[[int, int], None] | None = None) -> Verdict:
        """Replays from the start, comparing each frame's checksum, as far as the first that differs."""
        world, recording = self._world, self.recording
        world.restore(self._snapshots[0])
        while (same := world.checksum() == recording.frames[world.frame].checksum) and (
            world.frame < self.frames
        ):
            self._step()
            if progress:
                progress(world.frame, self.frames)
        found = [] if same else differences(self._recorded(world.frame), world.state())
        if not same and (finding := self._divergence(world.frame, found)) not in self.findings:
            self.findings.append(finding)
        return Verdict(
            reproduced=same,
            frames=self.frames,
            complete=recording.complete,
            first_divergent_frame=None if same else world.frame,
            differences=found,
            status=world.status,
            score=world.score,
            checksum=world.checksum(),
            scene_hash=self.scene.hash,
            recorded_scene_hash=recording.scene_hash,
        )

    def _step(self) -> None:
        world = self._world
        world.step(self.recording.frames[world.frame + 1].keys)
        if world.frame == len(self._snapshots) * SNAPSHOT_FRAMES:
            self._snapshots.append(world.snapshot())

    def _scene(self, folder: Path, given: Path | None, game: Game) -> Scene:
        recording = self.recording
        named = locate(folder, recording.scene_path) if recording.scene_path else None
        path = given or (named if named and named.is_file() else None)
        if path:
            scene = open_scene(path, game)[0]
        else:
            scene = read_scene(
                Source(recording.scene_text, f"<scene in {recording.file}>"), game.vocabulary()
            )[0]
            if recording.scene_path:
                message = f'"{recording.scene_path}" is gone, so the copy in the recording is played'
                fix = "to play a scene's file, add --scene SCENE"
                self.findings.append(REPLAY_SCENE.note(message, Place(recording.file, line=2), fix=fix))
        if scene.hash != recording.scene_hash:
            message = f"the scene's hash is {scene.hash}, and the recorded one is {recording.scene_hash}"
            if given is None:
                fix = f"to replay against it all the same, add --scene {scene.file if path else 'SCENE'}"
                raise Refused(REPLAY_SCENE.fail(message, Place(scene.file), fix=fix))
            fix = "record again, if the change is meant"
            self.findings.append(REPLAY_SCENE.note(message, Place(scene.file), fix=fix))
        return scene

    def _recorded(self, last: int) -> Table:
        table: Table = {}
        for frame in self.recording.frames[: last + 1]:
            try:
                apply_changes(table, frame.changes)
            except (DecodeError, ValueError, TypeError, RecursionError):
                message = f"the replay diverges at frame {last}, and this frame's changes cannot be read"
                at = Place(self.recording.file, line=frame.line)
                raise Refused(RECORDING_DAMAGED.fail(message, at, fix="restore the file")) from None
        return table

    def _divergence(self, frame: int, found: list[Difference]) -> Finding:
        if not found:
            what, fix = "the checksum, though every field is as recorded", "restore this line: it was edited"
        else:
            what = described(found[0]) + (f", and {len(found) - 1} more" if found[1:] else "")
            if any(each.entity is None and each.field == "keys" for each in found):
                fix = "restore the keys on this line, or record again"
            elif self.scene.hash != self.recording.scene_hash:
                fix = "undo the change to the scene, or record again"
            else:
                fix = (
                    "record again if a rule was meant to change; otherwise look for a rule that reads the "
                    "clock, `random`, the order of a set, or state kept outside the world"
                )
        at = Place(self.recording.file, line=self.recording.frames[frame].line)
        return REPLAY_DIVERGED.fail(f"frame {frame} differs: {what}", at, fix=fix, found=frame)


def described(difference: Difference) -> str:
    """A difference in words, with lengths in pixels."""
    owner = "the world" if difference.entity is None else f'entity {difference.entity} "{difference.name}"'
    if difference.field == "exists":
        return f"{owner} is only in the {'recording' if difference.recorded else 'replay'}"
    recorded, replayed = (_spelt(difference.field, v) for v in (difference.recorded, difference.replayed))
    return f"{difference.field} of {owner} was {recorded}, and is now {replayed}"


def _spelt(field: str, value: object) -> str:
    if isinstance(value, int) and field in _IN_UNITS and value.bit_length() <= 64:
        return f"{value / ONE:.3f}".rstrip("0").rstrip(".") + " px"
    if isinstance(value, int) and field == "keys" and 0 <= value <= ALL:
        return SPELT[value]
    return "absent" if value is None else f"{value!r:.60}"
