"""The built-in people: a head and colours for each kind, on limbs posed for each state."""

from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from bonesmith.play.stage.view.paint import LETTERS, Cel, blank, outlined, written

Point = tuple[int, int]


class Person(NamedTuple):
    head: str
    colours: str  # Letters for the coat, its shade, the trousers, the boots and the hands.
    armed: bool


class Pose(NamedTuple):
    """Points are from between the feet, with y up. Each pair is the far limb, then the near one."""

    feet: tuple[Point, Point]
    hands: tuple[Point, Point]
    lift: int = 0
    lean: int = 0


PEOPLE = {
    "player": Person("..yyyy.. .yYYyyyy rrrrrrr. royFkFk. .ofFkFk. ..fFFFF.", "BbwnF", True),
    "enemy": Person("..rrrr.. .rRRrrr. .rrrrrrr .mmkYkY. .mmkkkk. ..mrrrr.", "rmSsw", False),
    "gunner": Person("..pppp.. .pPPppp. .pppppp. .vpkGGGG .vpkkkk. ..vSwSw.", "pvSsw", True),
    "boss": Person(
        "W........W Ww.ssss.wW .wsSSsssw. .ssSsssss. .dskRkkRk. .dskrkkrk. .dssssss.. ..dWsWsW..",
        "rmsyy",
        True,
    ),
    "hostage": Person("..nnnn.. .nNNnnn. .nnnFFn. .nnFkFk. .unFkFk. .u.FFFF.", "WwguF", False),
}
_STAND, _DOWN, _UP = ((1, 0), (-2, 0)), ((3, 5), (-3, 5)), ((4, 11), (-5, 11))
_STRIDE = (((-4, 1), (3, 0)), ((-2, 2), (1, 0)), ((1, 2), (-2, 0)))
# Each state's steps of the game to a pose, and its poses.
_POSES: dict[str, tuple[int, tuple[Pose, ...]]] = {
    "idle": (30, (Pose(_STAND, _DOWN), Pose(_STAND, _DOWN, -1))),
    "run": (
        5,
        tuple(
            Pose((feet[side], feet[1 - side]), ((way * swing, 6), (-way * swing, 6)), lift, 1)
            for side, way in ((0, 1), (1, -1))
            for feet, swing, lift in zip(_STRIDE, (4, 2, -2), (0, -1, 0), strict=True)
        ),
    ),
    "jump": (1, (Pose(((-3, 0), (2, 2)), ((4, 10), (-4, 5))),)),
    "fall": (1, (Pose(((-3, 2), (2, 0)), ((5, 9), (-5, 9))),)),
    "climb": (6, (Pose(((1, 2), (-2, 0)), ((4, 8), (-4, 12))), Pose(((1, 0), (-2, 2)), ((4, 12), (-4, 8))))),
    "ride": (8, tuple(Pose(((-2 - kick, 1), (-4, kick)), ((2, 15), (-3, 15)), -1) for kick in (0, 1))),
    "shoot": (1, (Pose(((2, 0), (-3, 0)), _DOWN, 0, -1),)),
    "hurt": (1, (Pose(((3, 2), (0, 0)), ((4, 9), (-5, 8)), 0, -2),)),
    "dead": (1, (Pose(_STAND, _DOWN),)),
    "rescued": (7, (Pose(_STAND, _UP), Pose(((2, 2), (-3, 2)), ((5, 14), (-5, 14)), 2))),
    "plead": (16, (Pose(_STAND, ((5, 11), (-3, 5))), Pose(_STAND, ((6, 9), (-3, 5)), -1))),
}
_GUN = ".wwwwS SSss.. .s...."
_SIDE = 24


def pose_of(kind: str, state: str, age: int) -> tuple[str, int]:
    state = state if state in _POSES else "idle"
    state = "plead" if (kind, state) == ("hostage", "idle") else state
    steps, poses = _POSES[state]
    return state, age // steps % len(poses)


@cache
def figure(kind: str, state: str, index: int) -> Cel:
    """In dots. `state` and `index` are from `pose_of`."""
    person, pose = PEOPLE[kind], _POSES[state][1][index]
    coat, shade, trousers, boots, skin = (LETTERS[letter] for letter in person.colours)
    picture = blank(_SIDE, _SIDE)
    draw = ImageDraw.Draw(picture)

    def at(x: int, y: int) -> Point:
        return _SIDE // 2 + x, _SIDE - 1 - y

    lift, lean, girth = pose.lift, pose.lean, 3 if kind == "boss" else 2
    aims = person.armed and state not in ("climb", "ride", "hurt", "dead")
    near = (2 + lean, 6 + lift) if aims else pose.hands[1]
    draw.line([at(1 + lean, 7 + lift), at(*pose.hands[0])], shade)
    draw.point(at(*pose.hands[0]), skin)
    for hip, (x, y) in zip((1, -2), pose.feet, strict=True):
        for across in (0, 1):
            draw.line([at(hip + across, 4 + lift), at(x + across, y + 1)], trousers)
        draw.line([at(x, y), at(x + 2, y)], boots)
    draw.rectangle([at(-girth, 8 + lift), at(girth, 4 + lift)], coat)
    draw.line([at(-girth, 7 + lift), at(-girth, 4 + lift), at(girth, 4 + lift)], shade)
    head = written(person.head)
    picture.alpha_composite(head, at(lean - head.width // 2, 7 + lift + head.height))
    if aims:
        picture.alpha_composite(written(_GUN), at(near[0], near[1] + 1))
    draw.line([at(-2 + lean, 7 + lift), at(*near)], shade if aims else coat)
    draw.point(at(*near), skin)
    if state == "dead":
        lying = picture.transpose(Image.Transpose.ROTATE_90)
        lying = outlined(lying.crop(lying.getbbox()))
        return Cel(lying, lying.width // 2, lying.height - 1)
    return Cel(outlined(picture), _SIDE // 2 + 1, _SIDE + 1)
