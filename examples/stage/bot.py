"""Plays from what it sees: to each cat in turn and then to the goal, hosing whatever is in the way.

Nothing here is timed or particular to one map. The next move is chosen afresh from wherever the player
stands, so a hit, a fall or a lost life only costs time. Lengths are in the simulation's units.
"""

from routes import Cell, Move, Routes

from bonesmith.stage import DOWN, FIRE, JUMP, LEFT, ONE, RIGHT, UP, Entity, View

HOSE = 180 * ONE  # How far the water carries.
NEAR = 4 * ONE  # Close enough to the middle of a cell.
DODGE_FRAMES = range(8, 17)  # A jump clears a shot that is this far off.


class Bot:
    def __init__(self) -> None:
        self._routes: Routes | None = None
        self._move: Move | None = None

    def __call__(self, view: View) -> int:
        if self._routes is None or view.frame == 0:
            self._routes, self._move = Routes(view), None
        me = view.player
        if me.grounded or me.grip == "ladder":
            self._move = _next_move(view, self._routes) or self._move
        foe = _foe(view)
        fire = FIRE if foe and (foe.x - me.x) * me.facing > 0 else 0
        if self._move is None or me.grip == "cable":
            return fire
        move, middle = self._move, view.scene.tile * ONE // 2
        start_x, end_x = ((2 * cell[0] + 1) * middle for cell in (move.start, move.end))
        if me.grip == "ladder":
            return (UP if move.end[1] < move.start[1] else DOWN) if move.how == "climb" else _jump(view)
        if not me.grounded:
            # Jump stays down while rising, as letting go would cut it short.
            steer = _steer(me, start_x if move.how == "ride" else end_x)
            return steer | fire | (view.keys & JUMP if me.vy < 0 else 0)
        if _is_shot_at(view):
            return _jump(view) | fire
        if foe and view.tile(*move.start) != "^":
            return fire or (RIGHT if foe.x > me.x else LEFT)
        if move.how == "walk":
            return _steer(me, end_x)
        if abs(start_x - me.x) > NEAR:
            return _steer(me, start_x)
        if move.how == "climb":
            return UP if move.end[1] < move.start[1] else DOWN
        return _jump(view) | (_steer(me, end_x) if move.how == "jump" else 0)


def _next_move(view: View, routes: Routes) -> Move | None:
    me = view.player
    waiting = (each for each in view.entities if "rescue" in each.beh and each.state != "rescued")
    target = next(waiting, None) or next(each for each in view.entities if "goal" in each.beh)
    plan = routes.towards(_cell(view, target.x, target.y))
    # On a brink, only one side of the box is over the floor.
    under = (_cell(view, x, me.y) for x in (me.x, me.x - me.hw, me.x + me.hw - 1))
    return next((plan[cell] for cell in under if cell in plan), None)


def _cell(view: View, x: int, y: int) -> Cell:
    size = view.scene.tile * ONE
    return x // size, (y - 1) // size


def _foe(view: View) -> Entity | None:
    """The nearest that water from here would hit."""
    me = view.player
    nozzle = me.y - me.hh
    level = [
        each
        for each in view.entities
        if each.hp and each.team != me.team and each.y - 2 * each.hh <= nozzle <= each.y
    ]
    foe = min(level, key=lambda each: abs(each.x - me.x), default=None)
    if foe is None or abs(foe.x - me.x) > HOSE:
        return None
    (left, row), (right, _) = sorted(_cell(view, x, nozzle) for x in (me.x, foe.x))
    return None if "#" in view.tiles[row][left:right] else foe


def _is_shot_at(view: View) -> bool:
    me = view.player
    return any(
        "projectile" in each.beh
        and each.team != me.team
        and 0 <= me.y - each.y < 2 * me.hh
        and each.vx != me.vx
        and (me.x - each.x) // (each.vx - me.vx) in DODGE_FRAMES
        for each in view.entities
    )


def _steer(me: Entity, x: int) -> int:
    gap = x - me.x - me.vx * (1 if me.grounded else 4)  # From where it would come to rest.
    return 0 if abs(gap) < NEAR // 2 else RIGHT if gap > 0 else LEFT


def _jump(view: View) -> int:
    """Jump acts when it goes down, so a held key is first let go."""
    return JUMP & ~view.keys


bot = Bot()
