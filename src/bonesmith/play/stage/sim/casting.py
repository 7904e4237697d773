"""Turning a scene's row into an entity: the one place where pixels and seconds become units and frames."""

from fractions import Fraction

from bonesmith.formats.stage.scene import Row, Scene
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.kinds import BY_BEHAVIOUR, EVERY_KIND, LENGTHS, SPEEDS, USUAL_TILE, Kind, Number
from bonesmith.play.stage.sim.state import FPS, ONE, Entity

_SCALES: dict[str, Number] = {
    **dict.fromkeys(LENGTHS, ONE),
    **dict.fromkeys(SPEEDS, Fraction(ONE, FPS)),
    "reload": FPS,
    "life": FPS,
}


def cast(row: Row, scene: Scene, game: Game) -> Entity:
    """An entity with no id, whose `expires` counts from its birth."""
    kind = game.kinds.get(row.kind, Kind())
    beh = tuple(sorted({*kind.always, *(kind.usually if row.beh is None else row.beh)}))
    numbers = _numbers(row, kind, beh, scene.tile)
    own = {key: value for name in beh for key, value in game.entity_vars.get(name, {}).items()}
    own |= {key: numbers[key] for state in game.entity_vars.values() for key in state if key in numbers}
    words = {"team": "player" if "control" in beh else "enemy", **kind.words, **row.words}
    shot = words.get("shot", "bullet" if "control" in beh or "shoot" in beh else "none")
    x, y = (round(each * ONE) for each in row.feet or (0, 0))
    facing = numbers.get("facing", -1 if numbers.get("vx", 0) < 0 else 1)
    is_launched = "projectile" in beh and "vy" not in numbers
    copied = "vy hw hh hp speed jump range sight damage heal score reload".split()
    entity = Entity(
        kind=row.kind,
        name=row.name or row.kind,
        prefab=row.prefab,
        beh=beh,
        team=words["team"],
        x=x,
        y=y,
        home_x=x,
        home_y=y,
        vx=numbers.get("vx", facing * numbers["speed"] if is_launched else 0),
        facing=facing,
        max_hp=numbers.get("hp", 0),
        shot="" if shot == "none" else shot,
        drop="" if words.get("drop") == "none" else words.get("drop", ""),
        expires=max(numbers["life"], 1) if "life" in numbers else 0,
        vars=dict(own),
    )
    for key in copied:
        setattr(entity, key, numbers.get(key, 0))
    return entity


def _numbers(row: Row, kind: Kind, beh: tuple[str, ...], tile: int) -> dict[str, int]:
    usual = dict(EVERY_KIND)
    for name, needs in BY_BEHAVIOUR.items():
        usual |= needs if name in beh else {}
    usual |= kind.scaled
    for key in usual.keys() & {*LENGTHS, *SPEEDS}:
        usual[key] *= Fraction(tile, USUAL_TILE)
    written = {**usual, **kind.numbers, **row.numbers}
    return {key: round(value * _SCALES.get(key, 1)) for key, value in written.items()}
