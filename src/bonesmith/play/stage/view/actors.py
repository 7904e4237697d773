"""Drawing the entities."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from bonesmith.base import limits
from bonesmith.base.names import nearest
from bonesmith.play.stage.sim.kinds import KIND_SPELLINGS, KINDS
from bonesmith.play.stage.sim.state import ONE, Entity, Event
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.view.camera import Lens
from bonesmith.play.stage.view.costumes import MOST_SCALE, Clip, Costume
from bonesmith.play.stage.view.keys import KeyReader
from bonesmith.play.stage.view.paint import INK, RED, WHITE, Cel, Picture, fill, lay, silhouette, tinted
from bonesmith.play.stage.view.props import Stock, stock_cel, stock_of

_FLASH, _BLINK, _VANISH, _BAR = 5, 4, 16, 90  # Frames.
_KEPT_CELS = 2048
_DEPTHS = {"projectile": 2, "control": 1, "goal": -1, "checkpoint": -1}
_BOB = (0, 1, 2, 2, 1, 0)

Pose = tuple[Clip, int] | Stock


class Actors:
    def __init__(self, reader: KeyReader, lens: Lens) -> None:
        self._reader, self._lens, scene = reader, lens, reader.scene
        self._scale = reader.number(scene.settings, "scale", 0, 1, MOST_SCALE)
        self._costumes: dict[tuple[tuple[str, str], ...], Costume] = {}
        self._plain, self._cel = lru_cache(_KEPT_CELS)(self._posed), lru_cache(_KEPT_CELS)(self._finished)
        rows = (*scene.prefabs.values(), *scene.entities)
        kinds = {*KINDS, *(row.kind for row in rows)}
        of_kinds = {key[4:]: value for key, value in scene.settings.items() if key.startswith("art.")}
        # Everything is read now, so that no mistake waits for the frame on which it is first spawned.
        for kind, value in of_kinds.items():
            self._costume({"art": value}, 0)
            if kind not in kinds and (meant := KIND_SPELLINGS.get(kind) or nearest(kind, sorted(kinds))):
                reader.complain(f"art.{kind}", value, 0, "is for no kind", f"write art.{meant}", fatal=False)
        for row in rows:
            keys = {**({"art": of_kinds[row.kind]} if row.kind in of_kinds else {}), **row.art}
            if not row.feet and "art" not in keys:  # A prefab may leave the art to each `spawn`.
                keys = {key: value for key, value in keys.items() if not key.startswith("anim.")}
            self._costume(keys, row.line)

    def draw(self, frame: Picture, view: View, events: Sequence[Event], left: int, top: int) -> None:
        lens, dot = self._lens, self._lens.dot
        last = {(event.name, event.entity): view.frame - event.frame for event in events}
        seen = []
        for entity in view.entities:
            x, y = lens.pixels(entity.x) - left, lens.pixels(entity.y) - top
            reach = 8 * lens.cell + lens.pixels(4 * max(entity.hw, entity.hh))
            if -reach < x < lens.width + reach and -reach < y < lens.height + reach:
                costume = self._costume(view.art(entity), 0)
                seen.append(
                    (_depth(entity) if costume.z is None else costume.z, entity.id, entity, costume, x, y)
                )
        for _, _, entity, costume, x, y in sorted(seen):
            hurt = last.get(("hurt", entity.id), _BAR)
            if hurt >= _FLASH and _blinks(entity, view):
                continue
            state, age = _moment(entity, view, last.get(("shoot", entity.id)))
            clip = costume.clip(state)
            pose = (clip, clip.frame_at(age)) if clip else stock_of(entity, state, age)
            cel = self._cel(costume, pose, entity.hh, entity.facing, hurt < _FLASH)
            if "pickup" in entity.beh:
                y -= _BOB[(view.frame // 8 + entity.id) % len(_BOB)] * dot
            lay(frame, cel.picture, x - cel.x, y - cel.y)
            if hurt < _BAR and 0 < entity.hp < entity.max_hp and "control" not in entity.beh:
                x, y = x - 6 * dot, y - lens.pixels(2 * entity.hh) - 6 * dot
                fill(frame, INK, x - dot, y - dot, 14 * dot, 3 * dot)
                fill(frame, RED, x, y, max(12 * entity.hp // entity.max_hp, 1) * dot, dot)

    def _costume(self, keys: Mapping[str, str], line: int) -> Costume:
        if (key := tuple(keys.items())) not in self._costumes:
            self._costumes[key] = Costume(self._reader, keys, line, self._scale)
        return self._costumes[key]

    def _posed(self, costume: Costume, pose: Pose, hh: int) -> Cel:
        box, zoom = 2 * hh / ONE, self._lens.zoom
        if len(pose) == 2:
            return costume.cel(*pose, box, zoom)
        height = min(box * zoom * (costume.scale or 1), limits.STAGE_CEL_SIDE.most / 4)
        return stock_cel(pose, height, self._lens.dot)

    def _finished(self, costume: Costume, pose: Pose, hh: int, facing: int, flash: bool) -> Cel:
        cel = self._plain(costume, pose, hh)
        if flash:
            cel = cel._replace(picture=silhouette(cel.picture, WHITE))
        elif costume.tint:
            cel = cel._replace(picture=tinted(cel.picture, costume.tint))
        return cel.mirrored() if facing < 0 else cel


def _depth(entity: Entity) -> float:
    return next((z for name, z in _DEPTHS.items() if name in entity.beh), 0 if entity.beh else -1)


def _moment(entity: Entity, view: View, since_shot: int | None) -> tuple[str, int]:
    """The state to draw, and how many frames into it."""
    state, age = entity.state, view.state_frames(entity)
    if "goal" in entity.beh and view.rescued < view.rescues:
        return "locked", age
    if state == "climb":
        return state, -entity.y * 16 // (view.scene.tile * ONE) % (1 << 20)  # The limbs stop when it does.
    if state == "shoot" and since_shot is not None:
        return state, min(age, since_shot)
    return state, max(age, 0)


def _blinks(entity: Entity, view: View) -> bool:
    """Whether it is left out of this frame, being safe after a hit or about to go."""
    is_safe = "control" in entity.beh and view.frame < entity.safe_until and entity.state != "dead"
    is_going = entity.state in ("dead", "rescued") and 0 < entity.expires - view.frame < _VANISH
    return (is_safe or is_going) and view.status == "playing" and view.frame // _BLINK % 3 == 2
