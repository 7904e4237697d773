"""The tasks that an agent answers with a file. Each holds all that its reader needs to know."""

import textwrap
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

from bonesmith.author.sprite.charts import ruled
from bonesmith.author.sprite.mannequin import mannequin
from bonesmith.author.sprite.materials import MATERIALS
from bonesmith.author.sprite.projects import Asset, command
from bonesmith.author.sprite.tones import TONE_LEGEND, tone_map
from bonesmith.base.files import shown
from bonesmith.base.statements import quoted
from bonesmith.formats.sprites.palette import DEFAULT_HUES
from bonesmith.formats.sprites.project_file import BIPED, Project
from bonesmith.formats.sprites.rig_file import GRAMMAR
from bonesmith.formats.sprites.sprite import DIGITS, Sprite

QUESTION = "What is this a picture of? Name it in a few words, and say which way it faces."

NEEDS = {
    "walk": "A walk swings each leg and arm, and bends the knees. Split each leg at the knee: with one box "
    "it can only march. Leave a skirt or a coat's hem with the torso.",
    "idle": "An idle leans the torso and sinks it by a pixel, while the legs stay. Give the head and the "
    "arms parent=torso, so that they breathe with it.",
    "aim": "An aim raises the arms a little. Give a weapon the role and the pivot of the arm that holds it, "
    "in as many boxes as it takes to leave the chest out.",
    "recoil": "A recoil is a chain: the hips lead, and the shoulders and head arrive late. It needs "
    "parent=torso on the head and the arms.",
    "death": "A death turns the whole figure about its anchor, and the parts lag behind. It needs "
    "parent=torso on the head and the arms.",
}

_DRAWING = """\
## The drawing (.sil)
Draw flat masses, one character a pixel. Light, shadow and outline are added for you: draw none of them.
Directives come first, one a line. Every other line is a row of art, and `.` is an empty pixel.
  name NAME
  anchor X Y              the point on the ground between the feet
  zone C MATERIAL         character C is made of MATERIAL. Use capitals. It may override the project's
  zone C MATERIAL dim=1   a tone darker, for the far arm and leg
  zone C MATERIAL edge=1  outlined against other zones, for an arm that lies over the body
  zone C MATERIAL edge=-1 other zones are outlined against it, for the far arm and what is under a hem
  ramp NAME rrggbb        a material of your own, from its base colour
  mirror N                you draw the left half, and the halves share N columns. Not for a side view
Each zone is shaded as one form, so give skin, hair, coat, belt and boots a character each.
A sprite holds 32 colours, which is about seven materials."""

_CRAFT = """\
What makes it good:
- The silhouette alone should name it. Exaggerate the two or three things that the request names.
- A large head, a short neck, and stepped curves in place of square corners.
- The outline takes the outer pixel of a mass, so make limbs at least 3 wide if the canvas allows.
- Few, large zones, with neighbours that differ in brightness. Lone pixels are noise, but for an eye.
- Stand it at rest with straight limbs that upright boxes can separate: the far arm beside the body.
- Legs show best below a hem that ends above the knee. An aim only lifts the arms a little: draw a weapon
  that is to be aimed already pointing forward."""

_RIG = f"""\
## The rig (.rig)
One box a line:  {GRAMMAR}
- x counts columns from 0 at the left, and y rows from 0 at the top. Both ends are included.
- Every opaque pixel must be in a box, or it vanishes when posed. A box may hold empty pixels.
- Where boxes overlap, the higher z owns the pixel, and is drawn in front. From the back:
  arm_back, leg_back, leg_front, torso, head, arm_front. "front" is the side nearer the viewer.
  So end the torso's box before the far arm and the legs, and add a second box for what it then misses.
- The start of a name gives its role: head, torso, arm_front, arm_back, leg_front, leg_back, and each
  limb with _lower. A part with any other name is only carried by its parent.
- A pivot is on the joint: the neck, a shoulder, an elbow, a hip, a knee; for the torso, between the hips.
- Boxes with one role and one pivot are one rigid part. So a hat is `head_hat`, and a rifle is
  `arm_front_rifle`. Keep an arm's box tight, as it takes every pixel of the body that it holds.
- A _lower part needs its upper one as parent=. Legs have none, or they leave the ground when it leans."""


def drawing_brief(project: Project, asset: Asset, request: str, like: Sprite | None) -> str:
    """The task of drawing and rigging in one reply."""
    (width, height), (x, y) = project.canvas, project.anchor
    sil, rig = shown(asset.path(".sil")), shown(asset.path(".rig"))
    zones = ", ".join(f"`{character}` {material}" for character, material in project.zones.items())
    contract = [
        "## The project's style",
        f"- Exactly {height} rows of {width} characters, with the line `anchor {x} {y}`.",
        f"- The figure faces right. Its lowest pixels are on row {y - 1}, counting from 0.",
        "- It is one connected mass. If it has legs, a column of `.` parts them.",
        f"- The light is from the {'left' if project.light < 0 else 'right'}.",
        *([f"- These zones need no `zone` line: {zones}."] if zones else []),
        *(f"- {sentence}" for sentence in project.style),
    ]
    sections = [
        f"# Draw and rig: {request}\nWrite both files in one go, while you know which pixels are which limb:"
        f"\n  {sil}\n  {rig}",
        "\n".join(contract),
        "\n".join([_DRAWING, _materials(), _colours(), _CRAFT]),
        f"{_RIG}\n{_skeleton(project.skeleton)}",
    ]
    if example := mannequin(project, asset.name):
        sections.append(
            "## A bare figure that passes\nIt shows the formats, and where the joints go. Draw your own "
            f"shapes over it, and move the boxes to fit.\n```sil\n{example[0]}```\n```rig\n{example[1]}```"
        )
    if like:
        heading = f"## Match these proportions\nThis is brightness, and not zones: {TONE_LEGEND}."
        sections.append("\n".join([heading, *ruled(like)]))
    sections.append(
        f"## Then\n  {command('check', asset.name, '--tone')}\nApply each `fix`, until it exits with 0."
    )
    return "\n\n".join(sections)


def rigging_brief(asset: Asset, source: Path, sprite: Sprite, kind: str) -> tuple[Path, str]:
    """Where the rig belongs, and the task of writing it."""
    given, rig = (asset.name, Path(f"{asset.name}.rig")) if asset.is_sample else (source, asset.path(".rig"))
    heading = [
        f"# Rig {asset.name} for: {kind}",
        f"Say which pixels are which limb, in {shown(rig)}.",
        _wrapped(NEEDS[kind]),
        "Every motion is for a figure that faces right. If it faces left, import it again with --flip.",
        "",
        "## The sprite: {}x{}, anchor {} {}".format(sprite.width, sprite.height, *sprite.anchor),
        f"{TONE_LEGEND}.",
        "After each row are the first and last x of each of its opaque runs.",
    ]
    steps = [
        "## Then",
        f"  {command('rig', given, '--rig', rig)}",
        f"  {command('anim', given, '--rig', rig, '--kind', kind, '--sheet', f'{kind}.png')}",
        "Apply each `fix` until the first exits with 0, then look at the sheet.",
        f"For a first guess to correct: {command('rig', given, '--out', rig)}",
    ]
    skeleton = _skeleton(asset.project.skeleton if asset.project else BIPED)
    return rig, "\n".join([*heading, *ruled(sprite), "", _RIG, skeleton, "", *steps])


def critique(sprite: Sprite, request: str | None, *, blind: bool) -> tuple[str, str]:
    """The question, and the page that asks it. A blind page holds nothing but the tones."""
    question, told = QUESTION, []
    if not blind:
        question = "Does it show what was asked for? Name the one change to its outline that would help most."
        told = [f"Name: {sprite.name}", f"Request: {request or 'not recorded'}"]
    legend = f"A character is a square pixel. {TONE_LEGEND}."
    return question, "\n".join([*told, legend, "", *tone_map(sprite), "", question])


def _skeleton(skeleton: Mapping[str, str | None]) -> str:
    parts = (
        f"  {quoted(name)}" + (f" parent={quoted(parent)}" if parent else "")
        for name, parent in skeleton.items()
    )
    return "\n".join(["Use these parts, less any that the figure lacks:", *parts])


def _materials() -> str:
    return _wrapped(f"Materials: {', '.join(MATERIALS)}.")


def _colours() -> str:
    runs = groupby(zip(DIGITS, DEFAULT_HUES, strict=True), key=lambda each: each[1])
    named = ", ".join(f"{''.join(digit for digit, _ in run)} {hue}" for hue, run in runs)
    return _wrapped(
        f"A digit or small letter is a fixed colour that is not shaded, for an eye or a buckle. Each run is "
        f"brightest first: {named}."
    )


def _wrapped(text: str) -> str:
    return textwrap.fill(text, 108)
