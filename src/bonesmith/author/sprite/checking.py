"""Checking an asset's drawing and rig together, so that one answer holds everything there is to correct."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec import Struct
from scipy import ndimage

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.coverage import Coverage, coverage, rig_findings
from bonesmith.author.sprite.facts import Facts, facts_of, masses, shin_rows
from bonesmith.author.sprite.loading import load_sprite, shade_file
from bonesmith.author.sprite.posing import LEGS, owners
from bonesmith.author.sprite.projects import Asset, command, unknown_materials
from bonesmith.author.sprite.survival import POSE_MIN, survival
from bonesmith.base.files import shown
from bonesmith.base.findings import Code, Finding, Place, Refused, failed
from bonesmith.formats.pictures.seal import sealed_text
from bonesmith.formats.sprites.codes import SPRITE_ROWS
from bonesmith.formats.sprites.parts import PartRig, Role, role_of
from bonesmith.formats.sprites.project_file import BIPED
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.formats.sprites.sil_file import read_sil
from bonesmith.formats.sprites.spr_file import read_spr, spr_text
from bonesmith.formats.sprites.sprite import Sprite
from bonesmith.pipeline.sealed import write_sealed

_ISLANDS_NAMED = 8


class Checked(Struct):
    """`pose_checked` is 0 or 1; if 0, `pose_skipped` says why.

    `pose_whole` is the least share of the figure that a posed frame shows in one piece. `spr` is the
    shaded file, once it is current.
    """

    name: str
    facts: Facts
    rig: Coverage | None = None
    pose_checked: int = 0
    pose_skipped: str | None = None
    pose_whole: float | None = None
    spr: Path | None = None
    tone: list[str] | None = None


@dataclass(frozen=True)
class _Art:
    """A sprite, and the line of each of its rows in the drawing, if it has one."""

    asset: Asset
    sprite: Sprite
    file: str
    lines: tuple[int, ...]

    def problem(self, code: Code, message: str, row: int | None, fix: str, *, sure: bool = True) -> Finding:
        """Only a drawing fails: imported art is as its artist meant it, and there is no brief to break."""
        at = Place(self.file, line=self.lines[row] if self.lines and row is not None else None)
        return code.finding("fail" if sure and self.asset.is_drawn else "warn", message, at, fix=fix)


def check(asset: Asset, source: Path) -> tuple[Sprite, Checked, list[Finding]]:
    """Writes nothing. If a file is malformed, raises `Refused` with all that could be found in the other."""
    rig, unread = None, list[Finding]()
    try:
        rig = read_rig(asset.path(".rig")) if asset.has(".rig") else None
    except Refused as refusal:
        unread = refusal.findings
    try:
        art, findings = _read_art(asset, source)
    except Refused as refusal:
        raise Refused(*refusal.findings, *unread) from None
    sprite, legs = art.sprite, _legs(asset, rig)
    findings += [*_canvas(art), *_islands(art), *_anchor_row(art, stands=bool(legs))]
    if {Role.LEG_BACK, Role.LEG_FRONT} <= legs:
        findings += _leg_gap(art, rig)
    if unread:
        raise Refused(*findings, *unread)
    checked = Checked(asset.name, facts_of(sprite))
    if rig is None:
        checked.pose_skipped = "there is no rig"
        return sprite, checked, [*findings, _no_rig(art, source)]
    checked.rig, of_rig = coverage(sprite, rig), rig_findings(sprite, rig)
    checked.pose_skipped = _why_not_posed(checked.facts, of_rig)
    if checked.pose_skipped is None:
        checked.pose_checked = 1
        checked.pose_whole, breaks = survival(sprite, rig, chained=checked.rig.depth > 1)
        of_rig += breaks
    return sprite, checked, findings + of_rig


def is_current(path: Path, sprite: Sprite) -> bool:
    """Whether a `.spr` file holds this sprite. Dates, comments and line ends do not come into it."""
    try:
        return spr_text(read_spr(path)) == spr_text(sprite)
    except Refused:
        return False


def write_spr(asset: Asset, sprite: Sprite, *, force: bool) -> Path:
    if not is_current(path := asset.path(".spr"), sprite):
        write_sealed({path: sealed_text(spr_text(sprite))}, force=force)
    return path


def _read_art(asset: Asset, source: Path) -> tuple[_Art, list[Finding]]:
    if not asset.is_drawn:
        sprite = load_sprite(source)
        if sprite.extent() is None:
            fix = "write palette digits in its rows; `.` is an empty pixel"
            raise Refused(SPRITE_ROWS.fail("nothing is drawn", Place(shown(source), line=1), fix=fix))
        return _Art(asset, sprite, shown(source), ()), []
    lines = read_sil(source).lines
    try:
        sprite, findings = shade_file(source)
    except Refused as refusal:
        # A material that no line of the drawing names is the project's.
        own = [each for each in refusal.findings if each.line or each.code != codes.SPRITE_MATERIAL.name]
        if asset.project is None or own == refusal.findings:
            raise
        raise Refused(*unknown_materials(asset.project), *own) from None
    return _Art(asset, sprite, shown(source), lines), findings


def _legs(asset: Asset, rig: PartRig | None) -> set[Role]:
    skeleton = asset.project.skeleton if asset.project else BIPED
    return {*map(role_of, [part.name for part in rig.parts] if rig else skeleton)} & {*LEGS}


def _why_not_posed(facts: Facts, of_rig: list[Finding]) -> str | None:
    if facts.opaque < POSE_MIN:
        return f"under {POSE_MIN} opaque pixels, sampling alone would break a limb"
    if facts.islands > 1:
        return "the sprite is in pieces before it moves"
    return "the rig must be corrected first" if failed(of_rig) else None


def _no_rig(art: _Art, source: Path) -> Finding:
    whole = "part torso x=0,{} y=0,{} pivot={},{}".format(
        art.sprite.width - 1, art.sprite.height - 1, *art.sprite.anchor
    )
    asset = art.asset
    given, place = (asset.name, Place()) if asset.is_sample else (source, Place(shown(asset.path(".rig"))))
    fix = f"write it: `{command('brief', given)}` says how. A prop with no limbs needs only `{whole}`"
    return codes.SPRITE_NO_RIG.fail("there is no rig", place, fix=fix)


def _canvas(art: _Art) -> Iterator[Finding]:
    if (project := art.asset.project) is None:
        return
    sprite, (width, height) = art.sprite, project.canvas
    if (sprite.width, sprite.height) != project.canvas:
        steps, row = [], None
        if sprite.width > width:
            row = (
                int(sprite.opaque[:, width:].any(axis=1).argmax()) if sprite.opaque[:, width:].any() else None
            )
            steps.append(f"cut every row to {width} characters (after any `mirror`)")
        elif sprite.width < width:
            steps.append(f"pad the rows with `.` to {width} characters (after any `mirror`)")
        if spare := height - sprite.height:
            rows = f"{abs(spare)} row{'s' * (abs(spare) != 1)}"
            steps.append(f"add {rows} of `.` at the top" if spare > 0 else f"remove {rows}")
        message = (
            f"the sprite is {sprite.width}x{sprite.height}, and the project's canvas is {width}x{height}"
        )
        fix = f"{', and '.join(steps)}; move the rig's boxes with the art"
        yield art.problem(codes.SPRITE_CANVAS, message, row, fix)
    elif sprite.anchor != project.anchor:
        message = "the anchor is {} {}, and the project's is {} {}".format(*sprite.anchor, *project.anchor)
        fix = "write `anchor {} {}`".format(*project.anchor)
        yield art.problem(codes.SPRITE_CANVAS, message, None, fix, sure=False)


def _islands(art: _Art) -> Iterator[Finding]:
    labels, sizes = masses(art.sprite.opaque)
    if len(sizes) <= 2:
        return
    distance, nearest = ndimage.distance_transform_edt(labels != sizes.argmax(), return_indices=True)
    islands = np.argsort(-sizes, kind="stable")[1:-1]
    for island in islands[:_ISLANDS_NAMED]:
        ys, xs = np.nonzero(labels == island)
        y, x = ys[closest := distance[ys, xs].argmin()], xs[closest]
        what = "1 pixel does" if ys.size == 1 else f"{ys.size} pixels do"
        message = f"{what} not touch the figure: x={xs.min()},{xs.max()} y={ys.min()},{ys.max()}"
        fix = (
            f"draw the pixels between {x},{y} and {nearest[1, y, x]},{nearest[0, y, x]}, or erase it with `.`"
        )
        yield art.problem(codes.SPRITE_ISLAND, message, int(y), fix)
    if (rest := islands[_ISLANDS_NAMED:]).size:
        message = f"smaller pieces do not touch the figure either: {rest.size} more"
        yield art.problem(
            codes.SPRITE_ISLAND, message, None, "join or erase them; --tone shows where they are"
        )


def _anchor_row(art: _Art, *, stands: bool) -> Iterator[Finding]:
    """A thing with no legs may be meant to hover, so it is only warned."""
    (x, y), lowest = art.sprite.anchor, int(np.flatnonzero(art.sprite.opaque.any(axis=1))[-1])
    if lowest != y - 1:
        message = (
            f"the figure {'floats' if lowest < y else 'sinks'}: it ends on row {lowest}, not row {y - 1}"
        )
        fix = f"write `anchor {x} {lowest + 1}`"
        if 0 < y <= art.sprite.height:
            fix = f"draw the soles on row {y - 1}, or {fix}"
        yield art.problem(codes.SPRITE_ANCHOR_ROW, message, lowest, fix, sure=stands)


def _leg_gap(art: _Art, rig: PartRig | None) -> Iterator[Finding]:
    opaque = art.sprite.opaque
    legs = np.zeros_like(opaque)
    if rig:
        legs = np.isin(
            owners(art.sprite, rig), [at for at, part in enumerate(rig.parts) if part.role in LEGS]
        )
    if not legs.any():
        legs[shin_rows(art.sprite)] = opaque[shin_rows(art.sprite)]
    ys, xs = np.nonzero(legs)
    # Only between the legs: the gap to a sword or a staff does not part them.
    between = np.maximum.accumulate(legs, axis=1) & np.maximum.accumulate(legs[:, ::-1], axis=1)[:, ::-1]
    if ys.size and not (between & ~opaque).any():
        column = (xs[ys == ys.max()].min() + xs[ys == ys.max()].max()) // 2
        fix = f"part them with a column of `.`, as at x={column} y={ys.min()},{ys.max()}"
        yield art.problem(codes.SPRITE_LEG_GAP, "there is no gap between the legs", int(ys.min()), fix)
