"""Tag the beetle. WASD or the arrows walk, the mouse aims, a click fires, Escape quits."""

import random
from dataclasses import dataclass
from pathlib import Path

import pygame
from pygame import Vector2

from bonesmith import Puppet, PygameCanvas, World, load_animation, load_rig

HERE = Path(__file__).parent
SIZE = (960, 600)
# World units are pixels, with y down and (0, 0) in the middle of the window.
FIELD = pygame.FRect(-400, -230, 800, 460)
WALK_SPEED, CRAWL_SPEED, BOLT_SPEED = 170, 75, 900
PRINT_SECONDS, SPARK_SECONDS = 3.0, 0.25
UP = Vector2(0, -1)


@dataclass
class Mark:
    """A footprint or a spark, which fades as its seconds run out."""

    at: Vector2
    seconds: float
    image: pygame.Surface | None = None


def spawn(world: World, name: str, animations: list[str], x: float, y: float) -> Puppet:
    rig = load_rig(HERE / f"{name}.rig.json", {"art": HERE / "art"})
    puppet = world.spawn(rig, x, y)
    for animation in animations:
        puppet.register_animation(load_animation(HERE / f"{animation}.anim.json", rig))
    return puppet


def walk(puppet: Puppet, step: Vector2) -> None:
    """Moves a puppet and turns its body that way. Its rig's `locomotion` does the stepping."""
    to = Vector2(puppet.position()) + step
    puppet.move_to(max(FIELD.left, min(to.x, FIELD.right)), max(FIELD.top, min(to.y, FIELD.bottom)))
    puppet.set_look_target("ahead", *(to + step.normalize() * 1000))


class Game:
    def __init__(self, screen: pygame.Surface) -> None:
        self.screen, self.canvas, self.world = screen, PygameCanvas(screen, y_down=True), World()
        self.beetle = spawn(self.world, "beetle", ["flinch"], 220, -60)
        self.ranger = spawn(self.world, "ranger", ["flutter", "recoil"], -250, 80)
        self.ranger.play("flutter")
        self.ground = pygame.image.load(HERE / "art/ground.png").convert()
        self.soles = {
            self.ranger: pygame.image.load(HERE / "art/boot_print.png").convert_alpha(),
            self.beetle: pygame.image.load(HERE / "art/claw_print.png").convert_alpha(),
        }
        self.font = pygame.font.Font(None, 26)
        self.planted = {puppet: set(puppet.planted_feet()) for puppet in self.soles}
        self.prints: list[Mark] = []
        self.sparks: list[Mark] = []
        self.bolts: list[tuple[Vector2, Vector2]] = []
        self.random, self.goal, self.heading = random.Random(1), Vector2(120, -170), UP.copy()
        self.hits = 0

    def fire(self) -> None:
        x, y, angle = self.ranger.bone_world_transform("muzzle")
        self.bolts.append((Vector2(x, y), UP.rotate_rad(angle)))
        self.ranger.play("recoil")

    def update(self, dt: float, direction: Vector2, mouse: tuple[int, int]) -> None:
        if direction and dt:
            walk(self.ranger, direction.normalize() * WALK_SPEED * dt)
        self.roam(dt)
        self.ranger.set_look_target("mouse", *self.canvas.to_world(*mouse))
        self.ranger.set_look_target("beetle", *self.beetle.position())
        self.beetle.set_look_target("ranger", *self.ranger.position())
        self.world.update(dt)
        self.leave_prints()
        self.bolts = [bolt for bolt in self.bolts if self.fly(*bolt, dt)]
        for marks in (self.prints, self.sparks):
            for mark in marks:
                mark.seconds -= dt
            marks[:] = [mark for mark in marks if mark.seconds > 0]

    def roam(self, dt: float) -> None:
        """The beetle curves towards a goal, and picks another when it is near."""
        to_goal = self.goal - self.beetle.position()
        if to_goal.length() < 90:
            self.goal = Vector2(self.random.uniform(-60, 330), self.random.uniform(-160, 160))
        turn = (self.heading.angle_to(to_goal) + 180) % 360 - 180
        self.heading.rotate_ip(max(-60 * dt, min(turn, 60 * dt)))
        if dt:
            walk(self.beetle, self.heading * CRAWL_SPEED * dt)

    def leave_prints(self) -> None:
        for puppet, sole in self.soles.items():
            planted = set(puppet.planted_feet())
            for foot in planted - self.planted[puppet]:
                x, y, angle = puppet.bone_world_transform(foot)
                image = pygame.transform.rotozoom(sole, UP.rotate_rad(angle).angle_to(UP), 1)
                self.prints.append(Mark(Vector2(x, y), PRINT_SECONDS, image))
            self.planted[puppet] = planted

    def fly(self, at: Vector2, direction: Vector2, dt: float) -> bool:
        """Moves a bolt in hops too short to jump the beetle. False when it is spent."""
        for _ in range(4):
            at += direction * BOLT_SPEED * dt / 4
            if {"shell", "thorax", "face"} & set(self.beetle.hit_test(*at)):
                self.hits += 1
                self.beetle.play("flinch")
                self.sparks.append(Mark(at, SPARK_SECONDS))
                return False
        return at.length() < SIZE[0]

    def draw(self) -> None:
        screen, pixel = self.screen, self.canvas.to_pixel
        screen.blit(self.ground)
        for mark in self.prints:
            mark.image.set_alpha(round(255 * mark.seconds / PRINT_SECONDS))
            screen.blit(mark.image, mark.image.get_rect(center=pixel(*mark.at)))
        self.world.render(self.canvas)
        for at, direction in self.bolts:
            for back in range(8):
                pygame.draw.aacircle(screen, "#0aa6e8", pixel(*(at - direction * 3 * back)), 5 - back / 2)
            pygame.draw.aacircle(screen, "white", pixel(*at), 3)
        for mark in self.sparks:
            left = mark.seconds / SPARK_SECONDS
            pygame.draw.aacircle(screen, "white", pixel(*mark.at), 34 - 26 * left, 1 + round(5 * left))
        screen.blit(self.font.render("WASD or arrows: walk     Click: fire", True, "#2b2135"), (16, 14))
        for hit in range(min(self.hits, 40)):
            pygame.draw.aacircle(screen, "#e0243c", (23 + 20 * hit, 52), 7)


def main() -> None:
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("Tag the beetle")
    game, clock = Game(pygame.display.set_mode(SIZE)), pygame.Clock()
    pygame.mouse.set_cursor(pygame.SYSTEM_CURSOR_CROSSHAIR)
    while True:
        for event in pygame.event.get():
            if event.type == pygame.QUIT or (event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE):
                return
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.fire()
        keys = pygame.key.get_pressed()
        across = (keys[pygame.K_d] or keys[pygame.K_RIGHT]) - (keys[pygame.K_a] or keys[pygame.K_LEFT])
        down = (keys[pygame.K_s] or keys[pygame.K_DOWN]) - (keys[pygame.K_w] or keys[pygame.K_UP])
        # A stall, such as dragging the window, should not throw anyone across the field.
        game.update(min(clock.tick(60) / 1000, 0.05), Vector2(across, down), pygame.mouse.get_pos())
        game.draw()
        pygame.display.flip()


if __name__ == "__main__":
    main()
