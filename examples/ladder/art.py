"""The ladder's art, as SVG. Each part is drawn upright about its bone's origin, with y down."""

INK = "#2b2438"
LINE = f'stroke="{INK}" stroke-width="4" stroke-linejoin="round" stroke-linecap="round"'


def path(outline: str, fill: str, line: bool = True) -> str:
    return f'<path d="{outline}" fill="{fill}" {LINE * line}/>'


def oval(x: float, y: float, across: float, down: float, fill: str, line: bool = True) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{across}" ry="{down}" fill="{fill}" {LINE * line}/>'


def disc(x: float, y: float, radius: float, fill: str, line: bool = True) -> str:
    return oval(x, y, radius, radius, fill, line)


def box(x: float, y: float, width: float, height: float, fill: str, corner: float = 6) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{corner}" fill="{fill}" {LINE}/>'


def link(length: float, width: float, fill: str, pin: str = "#f4e3b2") -> str:
    """A rounded bar along x, pinned at its start."""
    return box(-width / 2, -width / 2, length + width, width, fill, width / 2) + disc(0, 0, width / 4, pin)


BALL = {
    "shadow": oval(0, 0, 52, 9, "#2b243855", False),
    "ball": disc(0, 0, 50, "#e8553e")
    + path("M-48-12Q0 12 48-12L49 8Q0 34-49 8Z", "#ffd75e")
    + oval(-17, -27, 13, 8, "#ffffffaa", False),
}
PENDULUM = {
    "bracket": box(-70, -34, 140, 26, "#8a5a3c") + path("M-24-8L0 18L24-8Z", "#b9824f"),
    "rod": link(130, 18, "#5d8fa8"),
    "chain": link(90, 14, "#7fb6a4"),
    "bob": disc(34, 0, 40, "#f2b33d") + path("M34-26L42-8L60 0L42 8L34 26L26 8L8 0L26-8Z", "#fff3c4"),
}
_SHADE = path("M-14-14Q22-30 74-46Q86 0 74 46Q22 30-14 14Q-24 0-14-14Z", "#e2574c") + disc(0, 0, 6, "#f4e3b2")
LAMP = {
    "base": path("M-62 0Q-56-30 0-32Q56-30 62 0Z", "#e2574c") + box(24, -38, 16, 12, "#f4e3b2", 3),
    "lower": link(110, 16, "#93a3b5"),
    "upper": link(100, 14, "#b4c1cf"),
    "shade": _SHADE,
    "bulb_off": disc(76, 0, 20, "#8d93a1"),
    "bulb_on": disc(76, 0, 20, "#fff27a")
    + "".join(
        path(ray, "none").replace(INK, "#f5a800")
        for ray in ("M108 0H134", "M102-24L122-38", "M102 24L122 38")
    ),
}
_EYES = (-31, 31)
OWL = {
    "perch": box(-130, 0, 260, 20, "#8a5a3c", 10) + path("M84 2Q96-34 132-30Q126 2 84 2Z", "#6fb064"),
    "body": oval(0, -78, 68, 80, "#9a6b4b")
    + oval(0, -62, 44, 54, "#f0dcb8", False)
    + path("M-26-80l8 9l8-9M10-80l8 9l8-9M-8-54l8 9l8-9", "none")
    + box(-36, -8, 26, 16, "#f2b33d")
    + box(10, -8, 26, 16, "#f2b33d"),
    "wing_r": path("M0-14Q-34 0-28 54Q-20 88 0 96Q22 50 14 0Z", "#74492f") + path("M-14 30L-6 70", "none"),
    "wing_l": path("M0-14Q34 0 28 54Q20 88 0 96Q-22 50-14 0Z", "#74492f") + path("M14 30L6 70", "none"),
    "head": path("M-66-104L-34-84Q0-94 34-84L66-104Q84-40 60-6Q0 26-60-6Q-84-40-66-104Z", "#ad7c58")
    + path("M-10-30L0-6L10-30Q0-38-10-30Z", "#f2b33d"),
    "eyes_open": "".join(disc(x, -50, 24, "#fff8e0") + disc(x, -50, 11, INK, False) for x in _EYES),
    "eyes_shut": "".join(
        disc(x, -50, 24, "#d2a87c") + path(f"M{x - 17}-50q17 14 34 0", "none") for x in _EYES
    ),
}
CRANE = {
    "floor": box(-90, 0, 400, 16, "#76808f", 3),
    "stand": path("M-52 0L-30-74H30L52 0Z", "#48566b") + box(-20, -40, 40, 18, "#ffd75e", 3),
    "boom": link(160, 36, "#f29e38", "#48566b"),
    "jib": link(140, 28, "#ffc15e", "#48566b"),
    "magnet": path("M-34 50V26A34 30 0 0 1 34 26V50H14V30A14 12 0 0 0-14 30V50Z", "#d9483b")
    + disc(0, 0, 10, "#48566b"),
    "crate": box(-32, -60, 64, 60, "#7fb6a4", 4) + path("M-22-50L22-10M22-50L-22-10", "none"),
}
_BOOT = "M-18-10H14Q44-4 46 22H-20Z"
ROBOT = {
    "body": box(-46, -112, 92, 122, "#5aa9c9", 22)
    + box(2, -82, 32, 40, "#e9f4f4")
    + disc(18, -62, 7, "#e8553e"),
    "head": path("M-8-66L-16-94", "none")
    + disc(-17, -98, 8, "#e8553e")
    + box(-38, -70, 88, 74, "#8fd0e3", 20)
    + box(0, -52, 46, 26, INK, 12)
    + disc(30, -39, 6, "#9dffb0", False),
    **{
        f"arm_{side}": link(78, 22, fill) + disc(86, 0, 17, "#f2b33d")
        for side, fill in (("r", "#c6d4dd"), ("l", "#8496a6"))
    },
    **{f"thigh_{side}": link(72, 28, fill) for side, fill in (("r", "#c6d4dd"), ("l", "#8496a6"))},
    **{f"shin_{side}": link(68, 24, fill) for side, fill in (("r", "#c6d4dd"), ("l", "#8496a6"))},
    "foot_r": path(_BOOT, "#f2b33d"),
    "foot_l": path(_BOOT, "#c48a24"),
}
FISH = {
    "body": path("M-20-50Q-70-96-128-34Z", "#3f7fb8")
    + path("M-196 0L-286-58Q-262 0-286 58Z", "#3f7fb8")
    + path("M84 4Q50-66-40-56Q-140-44-214-8V8Q-140 44-40 56Q50 62 84 4Z", "#f58f3c")
    + path("M-30-54Q-52 0-30 54L-58 52Q-78 0-58-52Z", "#fff3dc")
    + path("M-116-40Q-130 0-116 40L-138 33Q-150 0-138-33Z", "#fff3dc")
    + disc(42, -12, 13, "#ffffff")
    + disc(45, -12, 6, INK, False)
    + path("M82 10Q68 18 58 14", "none"),
    "fin": path("M4-6Q-30-14-52 16Q-24 36 4 8Z", "#3f7fb8"),
}
