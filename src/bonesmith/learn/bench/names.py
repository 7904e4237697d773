"""The rungs that ship, easiest first. Light enough for `--help` to import."""

LADDER = ("ball", "pendulum", "lamp", "owl", "crane", "robot", "fish", "wren")
FPS, SIZE = 12.0, 256
"""Of a rung's frames. The bar is in pixels, so it means the same only at one size."""


def shipped(name: str) -> str | None:
    """The rung that a name, a number or both mean, such as "3-lamp"."""
    return next((each for at, each in enumerate(LADDER, 1) if name in (each, str(at), f"{at}-{each}")), None)
