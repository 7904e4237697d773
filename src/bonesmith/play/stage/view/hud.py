"""Health, lives, rescues, time and score; the title; and how the game ended."""

from functools import cache, lru_cache

from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.view.lettering import lettered
from bonesmith.play.stage.view.paint import (
    GOLD,
    INK,
    LETTERS,
    WHITE,
    Colour,
    Picture,
    blank,
    enlarged,
    faded,
    lay,
    outlined,
    written,
)

_ICONS = {
    "heart": ".rr.rr. rWRrrrr rRrrrrm rrrrrrm .rrrrm. ..rrm.. ...m...",
    "lost": ".ss.ss. sddsdds sddddds sddddds .sddds. ..sds.. ...s...",
    "life": "..BBB.. .BCBBB. .BBBBB. ..BBB.. .bbbbb. bBBBBBb bBBBBBb",
    "rescue": "G.GGG.G G.GGG.G g.ggg.g .ggggg. ..ggg.. ..e.e.. .ee.ee.",
    "time": ".wwwww. wWWkWWw wWWkWWw wWWkkWw wWWWWWw wWWWWWw .wwwww.",
}
_MOST_HEARTS = 10
_TITLE_FRAMES, _TITLE_FADE, _TITLE_LETTERS = 2 * FPS, 20, 60


def draw_hud(frame: Picture, view: View, feet: int) -> None:
    """`feet` is the row of the picture on which the player stands, which a banner keeps clear of."""
    dot = _dot(frame)
    items: list[Picture | int] = []  # Pictures, and gaps in dots.

    def count(icon: str, text: str, colour: Colour = WHITE) -> None:
        items.extend((_icon(icon, dot), 1, lettered(text, dot, colour), 7))

    if player := view.player:
        if player.max_hp > _MOST_HEARTS:
            count("heart", f"{player.hp}/{player.max_hp}")
        else:
            items += [*(_icon("heart" if n < player.hp else "lost", dot) for n in range(player.max_hp)), 7]
        count("life", f"*{view.lives}")
    if view.rescues:
        count(
            "rescue",
            f"{view.rescued}/{view.rescues}",
            LETTERS["G"] if view.rescued >= view.rescues else WHITE,
        )
    if view.status == "playing" and (limit := view.scene.rules.get("time_limit")):
        left = max(limit - view.frame // FPS, 0)
        count("time", f"{left // 60}:{left % 60:02}", WHITE if left > 10 else LETTERS["R"])
    lay(frame, _shade(frame.width, 15 * dot, 130), 0, 0)
    x = 4 * dot
    for item in items:
        if not isinstance(item, int):
            lay(frame, item, x, 3 * dot)
        x += item * dot if isinstance(item, int) else item.width
    score = lettered(f"{view.score:06}", dot, GOLD)
    lay(frame, score, frame.width - score.width - 4 * dot, 3 * dot)

    if view.status != "playing":
        heading, colour = ("stage clear", GOLD) if view.status == "won" else ("game over", LETTERS["R"])
        draw_banner(frame, heading, f"score {view.score}", colour, low=feet < frame.height * 0.55)
    elif view.frame < _TITLE_FRAMES and (title := view.scene.settings.get("title")):
        picture = _fitting(frame, title[:_TITLE_LETTERS].replace("_", " "), 2 * dot, WHITE)
        picture = faded(picture, min((_TITLE_FRAMES - view.frame) / _TITLE_FADE, 1))
        lay(frame, picture, (frame.width - picture.width) // 2, 24 * dot)


def draw_banner(
    frame: Picture, heading: str, detail: str, colour: Colour = WHITE, *, low: bool = False
) -> None:
    dot = _dot(frame)
    y = frame.height * 3 // 4 - 28 * dot if low else max(frame.height // 4 - 24 * dot, 17 * dot)
    lay(frame, _shade(frame.width, 48 * dot, 190), 0, y)
    for text, size, tone, down in ((heading, 3, colour, 4), (detail, 1, WHITE, 35)):
        picture = _fitting(frame, text, size * dot, tone)
        lay(frame, picture, (frame.width - picture.width) // 2, y + down * dot)


def draw_hint(frame: Picture, text: str) -> None:
    picture = _fitting(frame, text, 2, WHITE)
    lay(frame, _shade(frame.width, picture.height + 8, 170), 0, frame.height - picture.height - 8)
    lay(frame, picture, (frame.width - picture.width) // 2, frame.height - picture.height - 4)


def _dot(frame: Picture) -> int:
    return max(min(frame.width // 320, frame.height // 170, 3), 1)


def _fitting(frame: Picture, text: str, dot: int, colour: Colour) -> Picture:
    return lettered(text, max(min(dot, frame.width // lettered(text, 1).width), 1), colour)


@cache
def _icon(name: str, dot: int) -> Picture:
    return enlarged(outlined(written(_ICONS[name])), dot)


@lru_cache(8)
def _shade(width: int, height: int, opacity: int) -> Picture:
    picture = blank(width, height)
    picture.paste((*INK, opacity), (0, 0, width, height))
    return picture
