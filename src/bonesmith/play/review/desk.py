"""What the review page may ask for. A request picks from what is already held, and never names a file."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.server import (
    Rejected,
    Request,
    Response,
    Routes,
    file_handler,
    folder_routes,
    json_response,
)
from bonesmith.engine.model import fullest_skin
from bonesmith.engine.pose.poser import index_of
from bonesmith.play.review.export import title_of
from bonesmith.play.review.feedback import Comment, Feedback, Record, Remark, Reviewed, Status, Summary
from bonesmith.play.review.marks import lint_marks
from bonesmith.play.review.snapshot import Snapshot, Watched
from bonesmith.play.review.sources import Source, read_sources
from bonesmith.play.review.spots import misfit, spot_picture
from bonesmith.play.review.store import Store, now
from bonesmith.play.web.modules import PLAYER
from bonesmith.play.web.write import title_for

_PAGE = Path(__file__).with_name("page")


class Options(Struct, frozen=True, kw_only=True):
    """`against` is another build. `animation` and `skin` are those to start on."""

    sources: Sequence[Path] = ()
    against: Path | None = None
    animation: str | None = None
    skin: str | None = None
    fps: float | None = None
    atlas: Path | None = None


class _Change(Record):
    """`was` is the text that the tab last saw, so that it cannot undo another tab's edit."""

    id: str
    was: str | None = None
    summary: Summary | None = None
    resolved: bool | None = None


class _Verdict(Record):
    source_hash: str
    status: Status


class Desk:
    """Reads everything at once, so that bad input is `Refused` before a page is served."""

    def __init__(self, build: Path, store: Store, options: Options) -> None:
        self.store, self.options, self.title = store, options, title_for(build)
        self.build = Watched(build, options.atlas)
        self.against = Watched(options.against) if options.against else None
        model = self.build.current.bundle.model
        animations = [each.name for each in model.animations]
        if options.animation is not None:
            index_of(options.animation, animations, "animation")
        if options.skin is not None:
            index_of(options.skin, [each.name for each in model.skins], "skin")
        self.sources: list[Source] = []
        self.findings = list(self.build.current.bundle.caveats)
        for path in options.sources:
            sources, findings = read_sources(path, options.fps, animations)
            self.sources += sources
            self.findings += findings
        store.read()
        self._marks, self._linting = lru_cache(64)(self._lint), threading.Lock()

    def routes(self) -> Routes:
        # Under the folders' own names, so that the page's imports are the same on disk and when served.
        return {
            **folder_routes(_PAGE, "review/page/"),
            **folder_routes(PLAYER, "web/js/"),
            ("GET", ""): file_handler(_PAGE / "index.html"),
            ("GET", "setup"): self._setup,
            ("GET", "state"): self._state,
            ("GET", "model"): self._model,
            ("GET", "image"): self._image,
            ("GET", "source"): self._source,
            ("GET", "lint"): self._findings,
            ("GET", "spot"): self._spot,
            ("POST", "comment"): self._comment,
            ("POST", "change"): self._change,
            ("POST", "remove"): self._remove,
            ("POST", "verdict"): self._verdict,
        }

    def _setup(self, _: Request) -> Response:
        options = self.options
        return json_response(
            {
                "title": self.title,
                "animation": options.animation,
                "skin": options.skin,
                "fps": options.fps,
                "against": options.against and shown(options.against),
                "sources": [each.about for each in self.sources],
                "savedIn": shown(self.store.folder),
            }
        )

    def _state(self, _: Request) -> Response:
        """All that can change. The page asks for it every second, and gets it back from every save."""
        build, against = self.build.refresh(), self.against and self.against.refresh()
        problems = [
            f"{shown(each.build)} cannot be read now, so its last good state is shown: {_said(each.problem)}"
            for each in (self.build, self.against)
            if each and each.problem
        ]
        try:
            feedback = self.store.read()
        except Refused as refusal:
            feedback = None
            problems.append(f"Nothing can be saved: {_said(refusal.findings[0])}")
        return json_response(
            {
                "build": _about(build),
                "against": against and _about(against),
                "edition": self.build.edition,
                "problems": problems,
                "feedback": feedback,
            }
        )

    def _model(self, request: Request) -> Response:
        return Response(self._asked(request).bundle.model_file, "application/json")

    def _image(self, request: Request) -> Response:
        for image in self._asked(request).bundle.images:
            if image.path == request.query.get("path"):
                return Response(image.data, image.media_type)
        raise Rejected("the build has no such image", HTTPStatus.NOT_FOUND)

    def _source(self, request: Request) -> Response:
        if (index := _number(request, "index")) >= len(self.sources):
            raise Rejected("there is no such source", HTTPStatus.NOT_FOUND)
        return self.sources[index].content(_number(request, "frame"))

    def _findings(self, request: Request) -> Response:
        with self._linting:
            query = request.query
            return json_response(self._marks(self.build.edition, query.get("animation"), query.get("skin")))

    def _lint(self, edition: int, animation: str | None, skin: str | None) -> list[dict[str, Any]]:
        """`edition` is only the cache's key."""
        # With no animation named, `lint` would play them all for the sake of the setup pose.
        shortest = min(
            self.build.current.bundle.model.animations, key=lambda each: each.duration, default=None
        )
        played = shortest.name if animation is None and shortest else animation
        marks = lint_marks(self.build.build, self.build.atlas, played, skin)
        return [each for each in marks if each["animation"] in (None, animation)]

    def _spot(self, request: Request) -> Response:
        comment = _found(self.store.read(), request.query.get("id", ""))
        return Response(self.store.picture(comment.id), "image/png")

    def _comment(self, request: Request) -> Response:
        remark = request.json(Remark)
        build = self._seen(remark.source_hash)
        if why := misfit(remark, build.bundle.model):
            raise Rejected(why)
        with self.store.changing() as feedback:
            fix = "delete some, or start afresh with another --feedback"
            limits.COMMENTS.check(len(feedback.feedback) + 1, Place(shown(self.store.file)), fix)
            comment = Comment(**asdict(remark), id=feedback.next_id(), created_at=now())
            feedback.builds.setdefault(build.hash, Reviewed(build.parts))
            feedback.feedback.append(comment)
            # Drawn now, as this build may be gone by the time of the export. The words matter more.
            with suppress(Refused):
                picture = spot_picture(comment, build.painter, title_of(comment, build.hash))
                self.store.put(self.store.picture(comment.id), picture)
        return self._state(request)

    def _change(self, request: Request) -> Response:
        change = request.json(_Change)
        with self.store.changing() as feedback:
            comment = _found(feedback, change.id)
            if change.summary is not None:
                _check_unedited(comment, change)
                comment.summary = change.summary
            if change.resolved is not None:
                comment.resolved = change.resolved
        return self._state(request)

    def _remove(self, request: Request) -> Response:
        change = request.json(_Change)
        with self.store.changing() as feedback:
            comment = _found(feedback, change.id)
            _check_unedited(comment, change)
            feedback.feedback.remove(comment)
        with suppress(OSError):
            self.store.picture(comment.id).unlink()
        return self._state(request)

    def _verdict(self, request: Request) -> Response:
        verdict = request.json(_Verdict)
        build = self._seen(verdict.source_hash)
        with self.store.changing() as feedback:
            feedback.builds[build.hash] = Reviewed(build.parts, verdict.status)
        return self._state(request)

    def _seen(self, source_hash: str) -> Snapshot:
        """The build that a tab shows, which need not be the newest."""
        if build := self.build.known(source_hash):
            return build
        raise Rejected("the build has changed; look at the new one, then save again", HTTPStatus.CONFLICT)

    def _asked(self, request: Request) -> Snapshot:
        source_hash = request.query.get("build", "")
        return (self.against and self.against.known(source_hash)) or self._seen(source_hash)


def _about(build: Snapshot) -> dict[str, Any]:
    return {"hash": build.hash, "fps": build.fps, "skin": fullest_skin(build.bundle.model)}


def _said(finding: Finding) -> str:
    place = f"{finding.file}{f':{finding.line}' if finding.line else ''}: " if finding.file else ""
    return f"{place}{finding.message} ({finding.fix})"


def _number(request: Request, name: str) -> int:
    text = request.query.get(name, "0")
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise Rejected(f"{name} must be a whole number")
    return int(text)


def _found(feedback: Feedback, comment_id: str) -> Comment:
    for comment in feedback.feedback:
        if comment.id == comment_id:
            return comment
    raise Rejected("that comment has been deleted", HTTPStatus.NOT_FOUND)


def _check_unedited(comment: Comment, change: _Change) -> None:
    if change.was != comment.summary:
        raise Rejected("that comment was edited elsewhere; read it again first", HTTPStatus.CONFLICT)
