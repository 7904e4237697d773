"""One animation's dope sheet: the timelines made so far, and what all of them share."""

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_DUPLICATE_TRACK
from bonesmith.compiler.context import OUTPUT, Context, Json
from bonesmith.compiler.timing import Clock, Easings
from bonesmith.formats.spec.motion import Animation


class Sheet:
    """A `path` is the keys that lead from the emitted animation to one timeline."""

    def __init__(self, context: Context, easings: Easings, name: str, animation: Animation) -> None:
        """`animation` has its times in seconds."""
        self.context, self.easings, self.duration = context, easings, animation.duration
        self.loops = animation.loop is True
        self.user = f'animation "{name}"' + (
            f" (a beat is {60 / animation.bpm:.4g}s)" if animation.bpm else ""
        )
        self.at = context.motion_at / "animations" / name
        self.output = OUTPUT / "animations" / name
        self.clock = Clock(context, animation, self.user, self.at)
        self.timelines: Json = {}
        self._claims: dict[tuple[str, ...], Place] = {}

    def claim(self, path: tuple[str, ...], user: str, at: Place) -> bool:
        """False if an earlier track makes this timeline, which is reported once for the track at `at`."""
        first, report = self._claims.setdefault(path, at), self.context.report
        if first is not at and not report.is_faulty(at):
            message = f"{user} has two tracks on {'.'.join(path[1:])} (the first is {first.pointer})"
            report.add(CE_DUPLICATE_TRACK.fail(message, at, found=path[-1], fix="merge them into one"))
        return first is at

    def is_claimed(self, path: tuple[str, ...]) -> bool:
        return path in self._claims

    def put(self, path: tuple[str, ...], keys: list[Json], source: Place, below: str = "timed") -> None:
        """`source` is the array of keys in the spec. No keys make no timeline."""
        if not keys:
            return
        table, output = self.timelines, self.output
        for step in path[:-1]:
            table, output = table.setdefault(step, {}), output / step
        table[path[-1]] = keys
        self.context.trace(output / path[-1], source, below)
