"""The built-in art of whatever is not a person, and the choice of built-in art for an entity."""

from functools import cache

from bonesmith.play.stage.sim.state import Entity
from bonesmith.play.stage.view.figures import PEOPLE, figure, pose_of
from bonesmith.play.stage.view.paint import Cel, outlined, written

_DOOR = """
    ...wwwwwwww... .wwSSS{0}{0}SSSww. .wSsssssssssw. wSs{1}sSw wSs{1}sSw wSs{2}sSw wSs{1}sSw wSs{1}sSw
    wSs{2}sSw wSs{1}sSw wSs{3}sSw wSs{3}sSw wSs{2}sSw wSs{1}sSw wSs{1}sSw wSs{2}sSw wSs{1}sSw wwwwwwwwwwwwww
"""
_POLE = " ....w......" * 8 + " ...SSS..... ..sssss...."
_DRONE = " .....s..... ...SwwwS... ..SwwkkkS.. .sSSSkRrSs. ..sSSkrms.. ...sssss... ...y...y..."
_TURRET = """
    ....SwwS...... ...SwwwSS..... ..SwwS{}SSwwwwS ..SSSSrSSsssss ..sSSSSSs..... ...sssss......
    ....ddd....... ...sSSSs...... ..sSwwwSs..... .ydydydydy.... .sssssssss....
"""
_CRATE = """
    NNNNNNNNNNNNN NnnnnnnnnnnnN NuNuuuuuuuNuN NunNnunnuNnuN NunuNunnNunuN NunnuNnNunnuN NunnnuNunnnuN
    NunnnNuNnnnuN NunnNunuNnnuN NunNuunnuNnuN NuNunnnnnuNuN NNNNNNNNNNNNN nnnnnnnnnnnnn
"""
# Each kind's steps of the game to a frame, and its frames.
_PROPS: dict[str, tuple[int, tuple[str, ...]]] = {
    "pickup": (
        7,
        (
            ".YYyy. YYyyyo YyYoyo YyYoyo yyYoyo yyyyoo .oooo.",
            "..Yy.. .YYyo. .YYoo. .YYoo. .yYoo. .yyyo. ..oo..",
            "..Yy.. ..Wy.. ..Wy.. ..Yy.. ..Yy.. ..Yo.. ..yo..",
            "..yY.. .oyYY. .ooYY. .ooYY. .ooYy. .oyyy. ..oo..",
        ),
    ),
    "medkit": (1, ("..SSSS.. WWWWWWWW WWWggWWw WWggggWw WWggggWw WWWggWWw wwwwwwww",)),
    "bullet": (3, ("oyYWW oyYWW", ".oyYW .oyYW")),
    "bullet hostile": (3, (".rRR. mRWWR .rRR.", ".RRr. rRWWr .RRr.")),
    "hazard": (
        1,
        (".W...W...W.. .w...w...w.. .wS..wS..wS. wwS.wwS.wwS. wSs.wSs.wSs. rrmrrrmrrrmr ssssssssssss",),
    ),
    "crate": (1, (_CRATE,)),
    "flyer": (3, ("wwwwwSwwwww" + _DRONE, "...wwSww..." + _DRONE)),
    "turret": (20, (_TURRET.format("R"), _TURRET.format("m"))),
    "checkpoint": (1, ("....y...... ....wss.... ....wSss... ....wSSs... ....wSs.... ....ws....." + _POLE,)),
    "checkpoint active": (
        10,
        (
            "....y...... ....wGGG... ....wGgGGGG ....wgggggg ....weegggg ....w..eee." + _POLE,
            "....y...... ....w..GGG. ....wGGGggG ....wgggggg ....wgggeee ....weee..." + _POLE,
        ),
    ),
    "goal": (
        12,
        (
            _DOOR.format("G", "gGYYYYGg", "gGYWWYGg", "GYWWWWYG"),
            _DOOR.format("g", "GGYWWYGG", "gGGYYGGg", "gGYWWYGg"),
        ),
    ),
    "goal locked": (1, (_DOOR.format("r", "dSdSSdSd", "ssssssss", "dSdyydSd"),)),
    "prop": (
        1,
        (
            ".SwwwwwS. sSSSSSSSs bBCBBBbbb bBCBBBbbb sSwSSSSss bBCyyybbb bBCykybbb sSwSSSSss bBCBBBbbb "
            "bBBBBBbbb .sssssss.",
        ),
    ),
}
# A game's own kind looks like the built-in one that it behaves as.
_BY_BEHAVIOUR = {
    "control": "player",
    "projectile": "bullet",
    "rescue": "hostage",
    "goal": "goal",
    "checkpoint": "checkpoint",
    "pickup": "pickup",
    "fly": "flyer",
    "shoot": "gunner",
    "patrol": "enemy",
    "chase": "enemy",
    "harm": "hazard",
}
_PERSON_DOTS = 15
Stock = tuple[str, str, int]  # A kind, a state and a frame.


def stock_of(entity: Entity, state: str, age: int) -> Stock:
    kind = entity.kind
    if kind == "prop" or (kind not in PEOPLE and kind not in _PROPS):
        kind = next((like for name, like in _BY_BEHAVIOUR.items() if name in entity.beh), "prop")
    if kind in PEOPLE:
        return kind, *pose_of(kind, state, age)
    state = "hostile" if kind == "bullet" and entity.team != "player" else state
    kind = f"{kind} {state}" if f"{kind} {state}" in _PROPS else kind
    steps, frames = _PROPS[kind]
    return kind, "", age // steps % len(frames)


def stock_cel(stock: Stock, box: float, dot: int) -> Cel:
    """For an entity `box` pixels tall. Unless that is far from its size, it keeps the tiles' `dot`."""
    kind, _, index = stock
    cel = figure(*stock) if kind in PEOPLE else _prop(kind, index)
    fit = box / (_PERSON_DOTS if kind in PEOPLE else cel.picture.height - 2)
    return cel.scaled(dot if 0.6 < fit / dot < 1.4 else max(round(fit), 1))


@cache
def _prop(kind: str, index: int) -> Cel:
    picture = outlined(written(_PROPS[kind][1][index]))
    return Cel(
        picture, 6 if kind.startswith(("turret", "checkpoint")) else picture.width // 2, picture.height - 1
    )
