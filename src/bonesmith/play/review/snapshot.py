"""A build held in memory as it was at one moment, and noticing when its files change."""

import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from bonesmith import __version__
from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Finding, Refused
from bonesmith.engine.draw.painter import Painter
from bonesmith.formats.meta import digest, meta_path, read_meta
from bonesmith.formats.spine.export import read_export
from bonesmith.formats.spine.locating import find_atlas, find_skeleton
from bonesmith.play.web.bundle import Bundle, bundle_of

EDITOR_FPS = 30.0
_KEPT = 3  # A tab may be a rebuild or two behind when its comment arrives.
_RETRY_SECONDS = 3  # A failed read may be waiting for a file that we do not know to watch.

_Stamp = tuple[int, int, int] | None


class Snapshot(Struct, frozen=True):
    """`hash` covers all that decides what is seen, and `parts` are what it was made of."""

    hash: str
    parts: dict[str, str]
    bundle: Bundle
    painter: Painter
    fps: float
    files: list[Path]


def take_snapshot(build: Path, atlas: Path | None = None) -> Snapshot:
    """Raises `Refused` if BUILD cannot be drawn."""
    skeleton = find_skeleton(build)
    export, meta = read_export(skeleton, atlas), read_meta(skeleton)
    bundle = bundle_of(export, meta)
    texts = {"skeleton": skeleton}
    with suppress(Refused):  # Loose images may stand in for an atlas.
        texts["atlas"] = atlas or find_atlas(skeleton)
    parts = {name: digest(read_bytes(path, limits.TEXT_BYTES)) for name, path in texts.items()}
    parts["images"] = digest("".join(digest(image.data) for image in bundle.images).encode())
    loops = sorted(name for name, each in meta.animations.items() if each.loop) if meta else []
    pages = [export.page_file(index) for index in range(len(bundle.images))]
    fps = export.sound_document().skeleton.fps
    return Snapshot(
        hash=digest(msgspec.json.encode([parts, loops])),
        parts=parts | {"bonesmith": __version__},
        bundle=bundle,
        painter=Painter(bundle.model, export),
        fps=fps if fps and 1 <= fps <= 240 else EDITOR_FPS,
        files=[*texts.values(), meta_path(skeleton), *pages],
    )


class Watched:
    """The newest snapshot of a build that could be read. `problem` is why a newer one could not.

    `edition` counts the reads: expectations and waivers can change while the hash does not.
    """

    def __init__(self, build: Path, atlas: Path | None = None) -> None:
        self.build, self.atlas = build, atlas
        self.current = take_snapshot(build, atlas)
        self.problem: Finding | None = None
        self.edition = 0
        self._recent = [self.current]
        self._stamps = {path: _stamp(path) for path in self.current.files}
        self._tried = time.monotonic()
        self._lock = threading.Lock()

    def refresh(self) -> Snapshot:
        with self._lock:
            # Taken before reading, so that a write that overlaps the read is seen next time.
            stamps = {path: _stamp(path) for path in self._stamps}
            if stamps != self._stamps or (self.problem and time.monotonic() > self._tried + _RETRY_SECONDS):
                self._read()
                self._stamps = {path: stamps.get(path, _stamp(path)) for path in self.current.files}
            return self.current

    def known(self, source_hash: str) -> Snapshot | None:
        return next((each for each in self._recent if each.hash == source_hash), None)

    def _read(self) -> None:
        try:
            newest = take_snapshot(self.build, self.atlas)
        except Refused as refusal:
            self.problem = refusal.findings[0]
        else:
            self._recent = [newest, *(each for each in self._recent if each.hash != newest.hash)][:_KEPT]
            self.current, self.problem, self.edition = newest, None, self.edition + 1
        self._tried = time.monotonic()


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
