"""Playing a stage in a pygame-ce window, and recording it."""

import os
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from msgspec import Struct

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.usage import misuse
from bonesmith.formats.stage.keys import ACTION, DOWN, FIRE, JUMP, LEFT, RIGHT, UP
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.recorder import Recorder
from bonesmith.play.stage.sim.game import Game
from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.sim.world import World
from bonesmith.play.stage.view.codes import WINDOW_UNAVAILABLE
from bonesmith.play.stage.view.hud import draw_banner, draw_hint
from bonesmith.play.stage.view.paint import INK, Picture
from bonesmith.play.stage.view.renderer import Renderer

_BINDINGS = {
    LEFT: ("left", "a"),
    RIGHT: ("right", "d"),
    UP: ("up", "w"),
    DOWN: ("down", "s"),
    JUMP: ("space", "z"),
    FIRE: ("x", "j"),
    ACTION: ("c", "e"),
}
_KEYS = {name: key for key, names in _BINDINGS.items() for name in names}
_COMMANDS = {"escape": "quit", "q": "quit", "r": "restart", "p": "pause"}
_HINT, _HINT_FRAMES = "arrows: move   space: jump   x: fire   p: pause   r: restart   esc: quit", 4 * FPS
_MOST_STEPS = 5  # For one picture. After a longer stall the game waits, rather than play on unseen.
_BAND = 12  # Rows.
_UNSEEN_DRIVERS = ("offscreen", "dummy")


class Attempt(Struct, frozen=True):
    recording: Path
    frames: int
    status: str
    score: int


class Window:
    """The only part that knows pygame."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        try:
            import pygame
        except ImportError:
            fix = 'run `pip install ".[game]"` in a clone of bonesmith, or `pip install pygame-ce`'
            raise Misuse(WINDOW_UNAVAILABLE.fail("`play` needs pygame-ce", Place(), fix=fix)) from None
        self._pygame: Any = pygame
        self._held: set[str] = set()
        self._tapped: set[str] = set()
        try:
            pygame.display.init()
            # With no display SDL quietly draws to memory, where nobody could press a key to quit.
            if pygame.display.get_driver() in _UNSEEN_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
                raise pygame.error("there is no display")
            pygame.display.set_caption(title)
            self._spare = pygame.display.set_mode(size, pygame.RESIZABLE).copy()
        except pygame.error as error:
            self.close()
            fix = "use `stage shot` or `stage sim`, which need none"
            raise Misuse(
                WINDOW_UNAVAILABLE.fail(f"no window can be opened: {error}", Place(), fix=fix)
            ) from None

    def commands(self) -> list[str]:
        """Reads the keyboard. Returns each "quit", "restart" and "pause" since the last call."""
        pygame, commands = self._pygame, []
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                commands.append("quit")
            elif event.type == pygame.KEYUP:
                self._held.discard(pygame.key.name(event.key))
            elif event.type == pygame.KEYDOWN:
                self._held.add(name := pygame.key.name(event.key))
                self._tapped.add(name)
                commands += [_COMMANDS[name]] if name in _COMMANDS else []
        return commands

    def keys(self) -> int:
        """For one step. A key that went down and up since the last step still counts."""
        names, self._tapped = self._held | self._tapped, set()
        return sum({_KEYS.get(name, 0) for name in names})

    def show(self, picture: Picture) -> None:
        pygame = self._pygame
        screen = pygame.display.get_surface()
        fits = screen.get_size() == picture.size
        surface = screen if fits else self._spare
        # In bands, as the memory for a whole picture costs more to get than to fill.
        for top in range(0, picture.height, _BAND):
            band = picture.crop((0, top, picture.width, top + _BAND))
            surface.blit(pygame.image.frombuffer(band.tobytes("raw", "RGBX"), band.size, "RGBX"), (0, top))
        if not fits:
            place = surface.get_rect().fit(screen.get_rect()).clip(screen.get_rect())
            screen.fill(INK)
            pygame.transform.scale(surface, place.size, screen.subsurface(place))
        pygame.display.flip()

    def close(self) -> None:
        self._pygame.display.quit()


def play(
    scene: Scene, game: Game, record: Path, *, force: bool = False
) -> tuple[list[Attempt], list[Finding]]:
    """Until the player quits. Each attempt is recorded under the next of `_free_names`."""
    renderer, attempts = Renderer(scene), []
    window = Window(
        scene.settings.get("title", scene.name).replace("_", " ").replace("\0", ""), renderer.size
    )
    try:
        for path in _free_names(record, force):
            world = World(scene, game)
            with Recorder(world, path, force=force) as recorder:
                again, frames = _attempt(window, renderer, recorder)
            attempts.append(Attempt(path, frames, world.status, world.score))
            if not again:
                break
    finally:
        window.close()
    return attempts, renderer.findings


def _free_names(record: Path, force: bool) -> Iterator[Path]:
    """`NAME.rr`, `NAME-2.rr` and so on, less those that exist: nobody can play the same run twice.

    With `force`, the first is `record` even if it exists.
    """
    if os.path.isdir(record):  # noqa: PTH112 (Path's raises on a long name)
        raise misuse(f'--record "{shown(record)}" is a folder', "give --record the path of a file")
    if force or not os.path.lexists(record):
        yield record
    for number in count(2):
        if not os.path.lexists(path := record.with_stem(f"{record.stem}-{number}")):
            yield path


def _attempt(window: Window, renderer: Renderer, recorder: Recorder) -> tuple[bool, int]:
    """Whether to play again, and the frames recorded. An ended world plays on, unrecorded."""
    world, paused, recorded = recorder.world, False, 0
    renderer.watch(world.view())
    picture = renderer.draw()
    due = time.monotonic()
    while True:
        try:
            time.sleep(max(due - time.monotonic(), 0))
        except KeyboardInterrupt:
            return False, recorded
        for command in window.commands():
            if command != "pause":
                return command == "restart", recorded
            paused = not paused and world.status == "playing"
        now = time.monotonic()
        due = max(due, now - (_MOST_STEPS - 1) / FPS)
        while due <= now:
            due, keys = due + 1 / FPS, window.keys()
            if paused:
                continue
            if world.status == "playing":
                recorder.step(keys)
                recorded = world.frame
            else:
                recorder.close()
                world.step()
            renderer.watch(world.view())
        picture = renderer.draw(picture)
        if paused:
            draw_banner(picture, "paused", "p: play on")
        if world.status != "playing":
            draw_hint(picture, "r: play again   esc: quit")
        elif paused or world.frame < _HINT_FRAMES:
            draw_hint(picture, _HINT)
        window.show(picture)
