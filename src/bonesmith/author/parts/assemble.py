"""From layers to parts: dropping, cleaning, merging and naming, with an account of every layer."""

import re
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from bonesmith.author.parts import cleaning, painting
from bonesmith.author.parts.codes import PARTS_CONFIG, PARTS_NO_FIGURE, PARTS_RECOMPOSITE, PARTS_ROLE_GUESSED
from bonesmith.author.parts.config import Correction, Corrections
from bonesmith.author.parts.guessing import guess_roles
from bonesmith.author.parts.naming import ROLES, Role, is_plain, role_named, side_named, slug
from bonesmith.author.parts.part import Assembly, Part
from bonesmith.author.parts.sketch import Sketch
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import listed, suggest
from bonesmith.base.output import safe_names
from bonesmith.base.pixels import read_pixels
from bonesmith.formats.layers.layer import Fate, Layer, Stack, stacked, window_of
from bonesmith.formats.layers.read import read_stack

# Of 255. A model's layers never match its painting exactly.
_LIKE_LAYERS, _LIKE_PAINTING = 1.0, 4.0
# Back to front, for layers that come in no order.
_DEPTHS: tuple[Role, ...] = (
    "cape", "back_hair", "tail", "leg", "thigh", "shin", "foot", "neck", "pelvis", "skirt", "torso", "dress",
    "hip_item", "arm", "upper_arm", "forearm", "sleeve", "prop", "hand", "chest_item", "scarf",
    "head", "mouth", "eye", "eye_shut", "front_hair", "brow", "head_item",
)  # fmt: skip
_STACKED = re.compile(r"\d+_?([^\d_].*)")
_EYE_DEPTHS = ("white", "iri", "pupil", "lash", "lid")


def assemble(
    source: Path, corrections: Corrections, picture: Path | None = None, head: Path | None = None
) -> tuple[Assembly, list[Finding]]:
    """`picture` is the painting that See-through was run on, and `head` its run on the head."""
    stack, at = read_stack(source), Place(shown(source))
    if head is not None:
        stack = painting.with_head_run(stack, read_stack(head), Place(shown(head)))
    original = None if picture is None else read_pixels(picture)
    if original is not None:
        stack = painting.on_painting(stack, original)
    findings = _check_names(stack, corrections)
    kept, fates = _kept(stack, corrections)
    if not kept:
        message = (
            "the art is blank"
            if not stack.layers or len(stack.layers) == 1
            else "every layer is hidden, empty or background"
        )
        raise Refused(PARTS_NO_FIGURE.fail(message, at, fix="give a figure on a clear or plain ground"))
    if not stack.is_ordered:
        kept.sort(key=lambda each: _depth(each, corrections))
    layers = [cleaning.cleaned(each, stack) for each in kept] if cleaning.is_generated(stack) else kept
    parts = _merged(layers if original is None else painting.repainted(layers, original), corrections)
    if len(parts) > 1:
        guess_roles(parts, Sketch(parts))
    assembly = Assembly(stack.width, stack.height, parts, _account(fates, parts))
    assembly.error = difference(
        [each.art for each in parts], kept, None if original is None else Layer("", original)
    )
    return assembly, findings + _remarks(assembly, at, _LIKE_LAYERS if original is None else _LIKE_PAINTING)


def difference(layers: list[Layer], source: list[Layer], over: Layer | None = None) -> float:
    """The mean RGB difference of two stacks on grey, where either has art.

    `over` replaces the second's colours.
    """
    shown_ = [[each for each in side if not each.hidden] or side for side in (layers, source)]
    window = window_of([*shown_[0], *shown_[1]])
    ours, theirs = (stacked(side, window).pixels for side in shown_)
    union = (ours[..., 3] > 0) | (theirs[..., 3] > 0)
    if over is not None:
        theirs[..., :3] = np.where(theirs[..., 3:] == 255, over.within(window)[..., :3], theirs[..., :3])
    one, other = (
        (each[union][:, :3] - np.float32(128)) * (each[union][:, 3:] / np.float32(255))
        for each in (ours, theirs)
    )
    return round(float(np.abs(one - other).mean()), 3)


def _correction(layer: Layer, corrections: Corrections) -> Correction:
    table = corrections.config.layers
    names = (layer.path, layer.name, *reversed(layer.groups))
    return next((table[name] for name in names if name in table), Correction())


def _check_names(stack: Stack, corrections: Corrections) -> list[Finding]:
    known = dict.fromkeys(name for each in stack.layers for name in (each.name, each.path, *each.groups))
    return corrections.file.with_lines(
        PARTS_CONFIG.warn(
            f'there is no layer "{name}"',
            corrections.root / "layers" / name,
            found=name,
            fix=suggest(name, known, "layer"),
        )
        for name in corrections.config.layers
        if name not in known
    )


def _kept(stack: Stack, corrections: Corrections) -> tuple[list[Layer], list[Fate]]:
    kept, fates = [], list(stack.fates)
    for layer in stack.layers:
        drop, why = _correction(layer, corrections).drop, cleaning.reason_to_drop(layer, stack)
        if drop is False and layer.painted.any():
            kept.append(replace(layer, hidden=False))
        elif drop or why:
            fates.append(Fate(layer.path, "dropped", why="parts.json says so" if drop else why))
        else:
            kept.append(layer)
    return kept, fates


def _meaning(layer: Layer, corrections: Corrections) -> tuple[str, Role | None, str | None]:
    """The name that says what it is, which may be a group's; then its role and side."""
    stated, names = _correction(layer, corrections), (layer.name, *reversed(layer.groups))
    name = next((each for each in names if role_named(each)), None) or next(
        (each for each in names if not is_plain(each)), layer.name
    )
    role = role_named(name)
    if role in ("leg", "arm") and name != layer.name and not is_plain(layer.name):
        name = layer.name
    side = next(filter(None, map(side_named, names[names.index(name) :])), None)
    return name, stated.role or role, f"={stated.side}" if stated.side else side


def _depth(layer: Layer, corrections: Corrections) -> tuple[float, int]:
    _, role, side = _meaning(layer, corrections)
    depth = _DEPTHS.index(role) if role else _DEPTHS.index("chest_item")
    within = next((at for at, word in enumerate(_EYE_DEPTHS) if word in layer.name.lower()), 0)
    return depth - len(ROLES) * (side == "far"), within


def _merged(layers: list[Layer], corrections: Corrections) -> list[Part]:
    """Neighbours in the stack that mean the same thing become one part, which changes no pixel."""
    runs: list[tuple[tuple[object, ...], list[Layer]]] = []
    for index, layer in enumerate(layers):
        name, role, side = _meaning(layer, corrections)
        stem = slug(name).rstrip("0123456789_")
        # Numbered layers with no role may each be a limb.
        alone = index if role is None and name == layer.name else None
        stated = _correction(layer, corrections)
        key = (stem, role, side, layer.hidden, alone, stated.material, stated.root)
        if runs and runs[-1][0] == key and (name != layer.name or _overlaps(layer, runs[-1][1], role)):
            runs[-1][1].append(layer)
        else:
            runs.append((key, [layer]))
    parts = []
    for _, run in runs:
        name, role, side = _meaning(run[0], corrections)
        name = slug(name).rstrip("0123456789_") or slug(name) if len(run) > 1 else slug(name)
        stated, sources = _correction(run[0], corrections), [each.path for each in run]
        root = None if stated.root is None else complex(*stated.root)
        parts.append(
            Part(name, role, stacked(run).trimmed(), sources, side, material=stated.material, root=root)
        )
    _drop_stacking_numbers(parts)
    name_apart(parts)
    return parts


def _drop_stacking_numbers(parts: list[Part]) -> None:
    """If every name opens with a number, that is only their order. It stays where it tells two apart."""
    found = [_STACKED.fullmatch(each.name) for each in parts]
    names = [each[1] for each in found if each]
    if len(names) == len(parts):
        for part, name in zip(parts, names, strict=True):
            if names.count(name) == 1:
                part.name = name


def _overlaps(layer: Layer, run: list[Layer], role: Role | None) -> bool:
    """For numbered layers. "arm 1" and "arm 2" may be two arms, or two pieces of one, and stay apart."""
    shared = (stacked(run, layer.window).painted & layer.painted).sum()
    return bool(shared > (0.6 * layer.painted.sum() if role in ("arm", "leg") else 0))


def name_apart(parts: list[Part]) -> None:
    """Makes the names unique, and safe as file names."""
    taken: list[str] = []
    for part in parts:
        part.name = safe_names([part.name], taken)[part.name].replace("-", "_")
        while part.name in taken:
            part.name += "_"
        taken.append(part.name)


def _account(settled: list[Fate], parts: list[Part]) -> list[Fate]:
    homes = {path: part.name for part in parts for path in part.sources}
    used = [
        Fate(path, "used" if len(part.sources) == 1 else "merged", [part.name])
        for part in parts
        for path in part.sources
    ]
    rest = [
        replace(each, into=sorted({homes[path] for path in each.into if path in homes})) for each in settled
    ]
    return used + [
        each
        if each.into or each.fate == "dropped"
        else Fate(each.layer, "dropped", why="it only shades layers that are dropped")
        for each in rest
    ]


def _remarks(assembly: Assembly, at: Place, most: float) -> list[Finding]:
    findings = []
    if guessed := [
        f"{each.sources[0]} as {each.role}" for each in assembly.parts if each.role and not each.is_stated
    ]:
        fix = 'if one is wrong, put "layers": {"NAME": {"role": "forearm"}} in parts.json'
        findings.append(
            PARTS_ROLE_GUESSED.note(f"roles come from geometry for {listed(guessed)}", at, fix=fix)
        )
    if assembly.error > most:
        message = f"the parts, stacked, differ from the source by a mean of {assembly.error:g} of 255"
        fix = 'look at the layers that were dropped; "drop": false in parts.json keeps one'
        findings.append(
            PARTS_RECOMPOSITE.warn(message, at, found=assembly.error, required=f"at most {most:g}", fix=fix)
        )
    return findings
