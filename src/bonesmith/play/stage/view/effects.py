"""Events as particles, words and shake. Each is worked out from its event's age, and keeps no state."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bonesmith.play.stage.sim.state import ONE, Event
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.view.camera import Lens
from bonesmith.play.stage.view.lettering import lettered
from bonesmith.play.stage.view.paint import GOLD, LETTERS, RED, WHITE, Picture, fill, lay, noise


class Burst(NamedTuple):
    """Lengths are dots, and times are frames."""

    particles: int
    life: int
    reach: float
    colours: str  # Letters, from the first moment to the last.
    size: int = 2
    fall: float = 0  # How far it has sunk by the end.
    height: float = 7  # Above the feet.
    flat: float = 1  # The share of its reach that is upright.


_BURSTS = {
    "jump": Burst(5, 14, 7, "wSs", height=1, flat=0.2),
    "land": Burst(8, 16, 12, "wSs", fall=-2, height=1, flat=0.15),
    "climb": None,
    "locked": None,
    "lost": None,
    "ride": Burst(7, 14, 8, "WYy", 1, 4, 15),
    "shoot": Burst(5, 5, 4, "WYy", 3, flat=0.5),
    "impact": Burst(7, 12, 9, "WYyo", 2, 4, 1),
    "hurt": Burst(9, 18, 14, "WRrm", 2, 8),
    "burn": Burst(10, 30, 8, "Yyors", 2, -16),
    "die": Burst(22, 32, 24, "WYyorsd", 4, 6),
    "pickup": Burst(9, 20, 12, "WYy", 2, -3, 4),
    "rescue": Burst(20, 40, 26, "WGGg", 2, 6),
    "checkpoint": Burst(14, 30, 18, "WGg", 2, -6, 12),
    "respawn": Burst(18, 26, 20, "WCBb"),
    "won": Burst(48, 80, 70, "WYPGCy", 3, 24),
}
_SPARKLE = Burst(8, 18, 12, "WCB")
_WORDS_LIFE, _SHAKE_LIFE = 50, 14
_SOFT_LANDING = 8  # A fall slower than a tile in this many frames raises no dust.


def draw_effects(
    frame: Picture, lens: Lens, view: View, events: Sequence[Event], left: int, top: int
) -> None:
    dot = lens.dot
    for event in events:
        age, x, y = view.frame - event.frame, lens.pixels(event.x) - left, lens.pixels(event.y) - top
        is_near = -lens.width < x < 2 * lens.width and -lens.height < y < 2 * lens.height
        is_soft = event.name == "land" and event.value * _SOFT_LANDING < view.scene.tile * ONE
        if not (event.entity and is_near) or is_soft:
            continue
        if (burst := _BURSTS.get(event.name, _SPARKLE)) and age < burst.life:
            muzzle = 9 * dot * event.value if event.name == "shoot" else 0
            _scatter(frame, burst, event, age, x + muzzle, y, dot)
        if age < _WORDS_LIFE and (words := _words(event)):
            picture = lettered(words, max((dot + 1) // 2, min(dot, 2)), GOLD if words[0] == "+" else WHITE)
            rise = 24 + 10 * (1 - (1 - age / _WORDS_LIFE) ** 3)
            across = x - picture.width // 2
            if 0 <= x < frame.width:
                across = max(min(across, frame.width - picture.width), 0)
            lay(frame, picture, across, y - round(rise * dot))


def draw_alarm(frame: Picture, lens: Lens, view: View, events: Sequence[Event]) -> None:
    """A red edge to the picture, just after the player is hurt."""
    ages = [view.frame - each.frame for each in events if each.name == "hurt" and _is_player(each, view)]
    if ages and (edge := (10 - min(ages)) // 3 * lens.dot) > 0:
        width, height = frame.size
        for box in ((0, 0, width, edge), (0, height - edge, width, edge), (0, 0, edge, height)):
            fill(frame, RED, *box)
        fill(frame, RED, width - edge, 0, edge, height)


def shake(lens: Lens, view: View, events: Sequence[Event]) -> tuple[int, int]:
    """How far the camera is knocked, in pixels."""
    force = 0.0
    for event in events:
        if event.name in ("hurt", "die") and (age := view.frame - event.frame) < _SHAKE_LIFE:
            is_near = view.player and lens.pixels(abs(event.x - view.player.x)) < lens.width // 2
            dots = 3 if _is_player(event, view) else 1.5 if event.name == "die" and is_near else 0
            force = max(force, dots * lens.dot * (1 - age / _SHAKE_LIFE))
    turn = 2.4 * view.frame
    return round(force * math.cos(turn)), round(force * math.sin(turn))


def _is_player(event: Event, view: View) -> bool:
    return view.player is not None and event.entity == view.player.id


def _words(event: Event) -> str:
    if event.name in ("die", "pickup", "rescue") and event.value > 0:
        return f"+{event.value}"
    return {"locked": f"rescue {event.value} more", "checkpoint": "checkpoint"}.get(event.name, "")


def _scatter(frame: Picture, burst: Burst, event: Event, age: int, x: int, y: int, dot: int) -> None:
    for n in range(burst.particles):
        chance = noise(event.frame, event.entity, n)
        if (time := (age + 1) / (burst.life * (0.6 + 0.4 * noise(event.frame, n)))) >= 1:
            continue
        turn, out = 2 * math.pi * (n + chance) / burst.particles, burst.reach * (0.35 + 0.65 * chance)
        out *= 1 - (1 - time) ** 3
        size = math.ceil(burst.size * (1 - time))
        across = round(out * math.cos(turn) - size / 2)
        down = round(out * math.sin(turn) * burst.flat + burst.fall * time * time - burst.height - size / 2)
        colour = LETTERS[burst.colours[int(time * len(burst.colours))]]
        fill(frame, colour, x + across * dot, y + down * dot, size * dot, size * dot)
