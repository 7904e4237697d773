"""What the Spine editor needs to import a build, and runtimes do not."""

import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from msgspec import UNSET, UnsetType

from bonesmith.compiler.codes import CE_EDITOR_IMPORT
from bonesmith.compiler.context import Context, Json, Site
from bonesmith.formats.spec.attachments import Linkable, Weight
from bonesmith.formats.spec.constraints import Slider
from bonesmith.formats.spine.document import DEFAULT_SKIN


def outline(
    context: Context, triangles: list[int], hull: int | UnsetType, edges: list[int] | UnsetType, site: Site
) -> Json:
    """A mesh's `hull` and `edges`: as stated, or else found. Vertices are never reordered to find them."""
    if hull is not UNSET and edges is not UNSET:
        return {"hull": hull, "edges": edges}
    corners = zip(triangles[::3], triangles[1::3], triangles[2::3], strict=False)
    sides = Counter(_side(*pair) for a, b, c in corners for pair in ((a, b), (b, c), (c, a)))
    if hull is UNSET:
        rim = {side for side, uses in sides.items() if uses == 1}
        if not rim or rim != set(_loop(len(rim))):
            message = (
                f"{site.user} does not list its outline first, as one loop, so the editor cannot import it"
            )
            fix = "if it must open in the editor, list the outline's vertices first, in order around it"
            context.report.add(CE_EDITOR_IMPORT.note(message, site.at / "triangles", fix=fix))
            return {} if edges is UNSET else {"edges": edges}
        hull = len(rim)
    if edges is UNSET:
        # With every side of every triangle as an edge, the editor triangulates it as it was.
        edges = [2 * end for side in dict.fromkeys([*_loop(hull), *sides]) for end in side]
    return {"hull": hull, "edges": edges}


def _side(a: int, b: int) -> tuple[int, int]:
    return (a, b) if a < b else (b, a)


def _loop(count: int) -> list[tuple[int, int]]:
    return [_side(index, (index + 1) % count) for index in range(count)] if count > 2 else []


def in_one_bone_order(
    context: Context, weights: list[list[Weight]], indices: dict[str, int], site: Site
) -> list[list[Weight]]:
    """The weights as stated, unless vertices disagree on the order of two bones, which A52 forbids."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for bones in {tuple([weight.bone for weight in vertex]) for vertex in weights if len(vertex) > 1}:
        for first, second in pairwise(dict.fromkeys(bones)):
            sorter.add(second, first)
    try:
        sorter.prepare()
    except CycleError:
        if not _is_deformed(context, site):
            message = f"the vertices of {site.user} disagree on the order of their bones, so each was sorted"
            fix = 'list the bones of every vertex in one order, such as that of "bones"'
            context.report.add(CE_EDITOR_IMPORT.note(message, site.at / "weights", fix=fix))
            return [sorted(vertex, key=lambda weight: indices[weight.bone]) for vertex in weights]
    return weights


def _is_deformed(context: Context, site: Site) -> bool:
    """Deform keys count weights by position, so sorting would hand a move to another bone."""
    for animation in context.motion.animations.values():
        for track in animation.deform:
            skin = context.rig.skins.get(track.skin or DEFAULT_SKIN)
            keyed = skin.attachments.get(track.slot, {}).get(track.attachment) if skin else None
            is_link = isinstance(keyed, Linkable) and getattr(keyed, "source", UNSET) is not UNSET
            if is_link or (track.skin or DEFAULT_SKIN, track.slot, track.attachment) == site.address:
                return True
    return False


def images_path(context: Context, paths: dict[str, str]) -> str | None:
    """The folder under which the editor finds the most regions by their names, given each one's file."""
    folders: dict[str, str | None] = {}
    for region, path in paths.items():
        stem = path.rpartition(".")[0]
        folders[region] = stem.removesuffix(region) if f"/{stem}".endswith(f"/{region}") else None
    counts = Counter(folder for folder in folders.values() if folder is not None)
    best = counts.most_common(1)[0][0] if counts else None
    if best is None and paths:
        best = "".join(next(iter(paths.values())).rpartition("/")[:2])
    if strays := [name for name, folder in folders.items() if folder != best]:
        message = (
            f'the editor will not find {len(strays)} image(s) under "{best or "./"}", such as "{strays[0]}"'
        )
        fix = (
            'if it must open in the editor, make each "path" the file\'s place under one folder, less suffix'
        )
        context.report.add(
            CE_EDITOR_IMPORT.note(message, context.rig_at / "images", found=strays[0], fix=fix)
        )
    return best if best is None or best.startswith(("../", "/")) or ":" in best else f"./{best}"


def animation_order(context: Context) -> list[str]:
    """As declared. But the editor sorts animations on import, and a slider keeps its animation's position."""
    names = list(context.motion.animations)
    if not any(isinstance(constraint, Slider) for constraint in context.rig.constraints):
        return names
    return sorted(names, key=_natural)


def _natural(name: str) -> tuple[list[tuple[int, str]], str]:
    """Ignores case, and puts "walk2" before "walk10"."""
    runs = re.split("([0-9]+)", name.lower())
    return [
        (len(run.lstrip("0")), run.lstrip("0")) if i % 2 else (0, run) for i, run in enumerate(runs)
    ], name
