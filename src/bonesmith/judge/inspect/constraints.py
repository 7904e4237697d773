"""The constraints layer: each one's kind, what drives it and the bones that it moves."""

from typing import NamedTuple

import numpy as np

from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, Kind, Step
from bonesmith.judge.inspect.board import Board, Phrases
from bonesmith.judge.inspect.palette import Rgb, distinct_colours
from bonesmith.judge.inspect.slots import path_curve
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import Points

_MIXES = {"transform": CONSTRAINT_FIELDS["transform"], "path": ("mix_rotate", "mix_x", "mix_y")}
_MOST_KEYED = 16
_MOST_ARROWS = 6
_NEAR = 16  # pixels; an arrow any shorter would be all head


class Link(NamedTuple):
    """A constraint as it is drawn. `target` is a bone, `path` a slot; either may be None."""

    name: str
    kind: str
    target: int | None
    path: int | None
    chain: list[int]
    mix: float

    @property
    def bones(self) -> list[int]:
        return self.chain if self.target is None else [self.target, *self.chain]


def links(subject: Subject) -> list[Link]:
    """The active constraints that involve what was chosen, in the order that they run."""
    model, found, active = subject.model, [], set(subject.active)
    for index, each in enumerate(model.constraints):
        kind = Step(each.kind).name.lower()
        first = (len(model.bones) + len(model.slots) + index) * BLOCK
        values = dict(zip(CONSTRAINT_FIELDS[kind], subject.pose.values[first : first + BLOCK], strict=False))
        link = Link(
            each.name,
            kind,
            each.source if kind not in ("path", "physics") and each.source in active else None,
            each.source if kind == "path" else None,
            [bone for bone in model.moved_by(index) if bone in active],
            max((values[field] for field in _MIXES.get(kind, ("mix",))), key=abs),
        )
        chosen = not subject.focus or not subject.focus.isdisjoint(link.bones) or link.path in subject.slots
        if subject.poser.plan.active[len(model.bones) + index] and link.bones and chosen:
            found.append(link)
    return found


def link_colours(subject: Subject, shown: list[Link]) -> list[Rgb]:
    places = np.array([subject.origins[link.bones].mean(axis=0) for link in shown])
    return list(distinct_colours(range(len(shown)), places).values())


def chain_colours(subject: Subject, shown: list[Link]) -> dict[int, Rgb]:
    """A bone takes the colour of the strongest constraint that moves it, or else of one that it drives."""
    pairs = sorted(zip(shown, link_colours(subject, shown), strict=True), key=lambda pair: abs(pair[0].mix))
    targets = {link.target: colour for link, colour in pairs if link.target is not None}
    return targets | {bone: colour for link, colour in pairs for bone in link.chain}


def link_points(subject: Subject, link: Link) -> Points:
    return np.vstack([subject.origins[link.bones], subject.tips[link.bones], _curve(subject, link)])


def draw_constraints(board: Board, subject: Subject, shown: list[Link]) -> None:
    key: Phrases = []
    names = [bone.name for bone in subject.model.bones]
    for link, colour in zip(shown, link_colours(subject, shown), strict=True):
        place = _draw_link(board, subject, link, colour)
        target = None if link.target is None else names[link.target]
        target = target if link.path is None else subject.model.slots[link.path].name
        chain = [names[bone] for bone in link.chain]
        facts = {"kind": link.kind, "target": target, "chain": chain, "mix": round(link.mix, 3)}
        mark = board.record("constraints", link.name, colour, [place, *subject.tips[link.chain]], **facts)
        if board.in_view(place)[0]:
            board.label(mark, place, colour, f"[{link.kind}] ")
        moved = [board.spelt(name) for name in (chain if len(chain) < 4 else (chain[0], "...", chain[-1]))]
        driver = "" if target is None else f"{board.spelt(target)} > "
        mix = "" if link.mix == 1 else f" (mix {link.mix:.2g})"
        key.append((f"[{link.kind}] {board.spelt(link.name)}: {driver}{', '.join(moved)}{mix}", colour))
    board.key.append(
        "Constraints: a cross marks an IK target, a square a source, a double ring physics. Arrows lead to "
        "what is moved, unless the mix is 0."
    )
    if len(key) <= _MOST_KEYED:
        board.key.append(key)


def _draw_link(board: Board, subject: Subject, link: Link, colour: Rgb) -> Points:
    """Returns the place that its label points at."""
    overlay, pixel = board.overlay, 1 / board.viewport.scale
    if len(curve := _curve(subject, link)) > 1:
        overlay.line(curve, colour, 2, dashed=not link.mix, halo=True)
        overlay.arrow(curve[-2], curve[-1], colour)
        seen = curve[board.in_view(curve)]
        return np.asarray(seen[len(seen) // 3] if len(seen) else curve[0])
    place: Points = subject.origins[link.bones[0]]
    if link.kind == "physics":
        overlay.ring(place, 7, colour, 1.2)
        overlay.ring(place, 11, colour, 1.2)
    elif link.kind == "ik":
        overlay.ring(place, 10, colour, 2)
        for arm in np.eye(2) * 16 * pixel:
            overlay.line([place - arm, place + arm], colour, 1.5, halo=True)
    else:
        overlay.polygon(place + np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]) * 9 * pixel, colour)
    if link.target is not None and link.mix:
        ends = (
            subject.tips[link.chain[-1:]] if link.kind == "ik" else subject.origins[link.chain[:_MOST_ARROWS]]
        )
        for end in ends[np.hypot(*(ends - place).T) > _NEAR * pixel]:
            overlay.arrow(place, end, colour, 1.3)
    return place


def _curve(subject: Subject, link: Link) -> Points:
    slot = link.path
    if slot is None or subject.pose.attachments[slot] < 0 or subject.attachment(slot).kind != Kind.PATH:
        return np.empty((0, 2))
    return path_curve(subject, slot)
