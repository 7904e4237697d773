"""The server's half of the page that asks a person: pairs go out, and answers come back."""

import base64
import threading
from http import HTTPStatus
from pathlib import Path

from msgspec import Struct

from bonesmith.author.sprite.packing import pack
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.bases import remade
from bonesmith.author.taste.record import Record
from bonesmith.base.server import Rejected, Request, Response, Routes, folder_routes, json_response
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.sprites.pref_file import TAGS, Choice, Pair, Side

PAGE = Path(__file__).with_name("page")


class _Answer(Struct, forbid_unknown_fields=True):
    number: int
    side: Side
    tags: tuple[str, ...] = ()


class _Remark(Struct, forbid_unknown_fields=True):
    text: str = ""


class Booth:
    """Asks the pairs that `record` has no answer for. `finished` is set when the person is done.

    The page is told nothing of a candidate but its frames, so no label can sway a choice.
    """

    def __init__(self, record: Record, poser: Poser) -> None:
        self.record, self.poser, self.sprite = record, poser, poser.sprite
        self.finished = threading.Event()
        preferences = record.read()
        self._pairs = {pair.number: pair for pair in preferences.unanswered}
        self._earlier = len(preferences.answers)
        motions = remade(
            (each for pair in self._pairs.values() for each in (pair.left, pair.right)), record.path, poser
        )
        self._motions = {number: motions[2 * at : 2 * at + 2] for at, number in enumerate(self._pairs)}

    def routes(self) -> Routes:
        return folder_routes(PAGE) | {
            ("GET", "round"): self._round,
            ("GET", "pair"): self._pair,
            ("POST", "answer"): self._answer,
            ("POST", "finish"): self._finish,
        }

    def _round(self, _: Request) -> Response:
        given = {answer.pair.number: answer for answer in self.record.read().answers}
        questions = [
            {"number": n, "side": given[n].side, "tags": given[n].tags}
            if n in given
            else {"number": n, "side": None, "tags": ()}
            for n in self._pairs
        ]
        return json_response(
            {"name": self.sprite.name, "tags": TAGS, "earlier": self._earlier, "questions": questions}
        )

    def _pair(self, request: Request) -> Response:
        motions = self._motions[self._asked(request.query.get("number", "")).number]
        left, right = map(self.poser.strip, motions)
        frames = pack([*left.frames, *right.frames])
        images = [f"data:image/png;base64,{base64.b64encode(encode_png(f.rgba())).decode()}" for f in frames]
        split = len(left.frames)
        return json_response(
            {
                "size": (frames[0].width, frames[0].height),
                "anchor": frames[0].anchor,
                "figure": max(self.sprite.width, self.sprite.height),
                "left": {"fps": left.fps, "loop": left.loop, "frames": images[:split]},
                "right": {"fps": right.fps, "loop": right.loop, "frames": images[split:]},
            }
        )

    def _answer(self, request: Request) -> Response:
        answer = request.json(_Answer)
        if not set(answer.tags) <= set(TAGS):
            raise Rejected(f"a tag is one of {', '.join(TAGS)}")
        tags = tuple(tag for tag in TAGS if tag in answer.tags and answer.side != "same")
        self.record.answer(Choice(self._asked(str(answer.number)), answer.side, tags))
        return json_response({})

    def _finish(self, request: Request) -> Response:
        self.record.remark(request.json(_Remark).text, self.sprite.name)
        self.finished.set()
        return json_response({})

    def _asked(self, number: str) -> Pair:
        if pair := next((pair for pair in self._pairs.values() if str(pair.number) == number), None):
            return pair
        raise Rejected("no such pair is being asked", HTTPStatus.NOT_FOUND)
