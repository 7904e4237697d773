"""What `animate` can be asked for. Light enough for `--help` to import."""

from typing import Literal

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse
from bonesmith.formats.roles import Facing

PRESETS: dict[str, tuple[str, ...]] = {
    "idle": ("duration",),
    "walk": ("duration", "stride"),
    "run": ("duration", "stride"),
    "jump": ("duration", "height"),
    "wave": ("duration", "side"),
    "dance": ("bpm", "beats"),
    "hit": ("duration",),
}
"""With the parameters that each takes, besides `energy` and `facing`."""
BAR = 4
"""The beats after which a dance comes round again."""
_RANGES = {
    "duration": (0.2, 60),
    "bpm": (30, 240),
    "beats": (BAR, 16 * BAR),
    "energy": (0.1, 2),
    "stride": (0.3, 1.5),
    "height": (0.1, 3),
}


class Options(Struct, frozen=True, kw_only=True):
    """`duration` is in seconds. `energy`, `stride` and `height` are 1 for the preset's own."""

    duration: float | None = None
    bpm: float | None = None
    beats: int | None = None
    energy: float = 1.0
    stride: float | None = None
    height: float | None = None
    side: Literal["l", "r"] | None = None
    facing: Facing | None = None

    def check(self, preset: str) -> None:
        """Raises `Misuse` for an unknown preset, and for a value that it does not take."""
        if preset not in PRESETS:
            fix = suggest(preset, PRESETS, "preset")
            raise misuse(f'there is no preset "{preset}"', fix, found=preset)
        faults, taken = [], (*PRESETS[preset], "energy", "facing")
        for name in self.__struct_fields__:
            value, (low, high) = getattr(self, name), _RANGES.get(name, (None, None))
            if value is not None and name not in taken:
                fix = f"it takes {', '.join(f'--{each}' for each in taken)}"
                faults.append(USAGE.fail(f"{preset} takes no --{name}", Place(), fix=fix))
            elif value is not None and low is not None and not low <= value <= high:
                faults.append(USAGE.fail(f"--{name} is {value:g}", Place(), fix=f"give {low:g} to {high:g}"))
            elif value is not None and name == "beats" and value % BAR:
                faults.append(USAGE.fail(f"--beats is {value}", Place(), fix=f"give a multiple of {BAR}"))
        if faults:
            raise Misuse(*faults)
