"""The loose images of an export, and how the rig spec names them."""

from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.images import IMAGE_SUFFIXES
from bonesmith.base.names import listed
from bonesmith.base.progress import Progress
from bonesmith.compiler.decompile.codes import IMPORT_REGION_RENAMED, IMPORT_REGION_UNUSED
from bonesmith.compiler.decompile.filing import Filing, nameable
from bonesmith.compiler.decompile.pages import Cutout, cut_pages, whole_pages
from bonesmith.compiler.decompile.source import Source
from bonesmith.formats.spine.atlas import Region
from bonesmith.formats.spine.attachments import Entry, geometry_of
from bonesmith.formats.spine.document import Attachment
from bonesmith.formats.spine.unpack import Window, is_trimmed, shown_window

_PLAIN_FIELDS = {"filter": "linear,linear", "repeat": "none", "split": "", "pad": ""}


class Image(Struct, frozen=True):
    """`region` is its name in the specs, and `file` its path under the images folder. Sizes are pixels."""

    region: str
    file: str
    width: int
    height: int


class Images(Struct):
    """`plain` and `sequences` are keyed by the export's region names and sequence paths.

    `trim` is the rig spec's field of that name.
    """

    files: dict[str, bytes]
    plain: dict[str, Image]
    sequences: dict[str, str]
    trim: dict[str, Window] | bool


def region_path(entry: Entry) -> str:
    """Its region's name, or what the names of its sequence's regions begin with."""
    return entry.name if entry.attachment.path is None else entry.attachment.path


def decompile_images(source: Source, progress: Progress | None) -> Images:
    """Raises `Refused` if a page is missing, damaged or past a limit."""
    regions, filing, whole = source.export.atlas.by_name(), Filing(), whole_pages(source.export)
    drawn = [entry for entry in source.entries.values() if entry.attachment.is_drawn]
    meshes = _meshes(source, drawn)
    sequences, frames = _sequences(source, drawn, filing)
    cutouts = {name: Cutout(regions[old], f"{name}.png", meshes[old]) for name, old in frames.items()}
    names, taken = {}, {*regions, *frames}
    for entry in drawn:
        if entry.attachment.sequence is None and (old := region_path(entry)) not in names:
            # A renamed sequence may have taken this name for one of its frames.
            is_free = frames.get(old, old) == old
            names[old] = name = nameable(old if is_free else f"{old}:", taken)
            _report_renamed(source, old, name, entry.place)
            if name not in cutouts:
                page = whole.get(regions[old].page)
                # An author's own file keeps its name, or the next build would need a `path` for it.
                is_authors = source.meta is not None and page is not None and shown(page.stem) == name
                file = filing.file(name, _suffix(page), is_file_name=is_authors)
                cutouts[name] = Cutout(regions[old], file, meshes[old])
    unused = [
        Cutout(region, filing.file(region.name, _suffix(whole.get(region.page))), None)
        for region in source.export.atlas.regions
        if region.name not in meshes or regions[region.name] is not region
    ]
    _report_unused(source, unused)
    _report_settings(source)
    files, cut = cut_pages(source, [*cutouts.values(), *unused], whole, progress)
    held = {name: cut[cutout.file] for name, cutout in cutouts.items()}
    plain = {
        old: Image(name, cutouts[name].file, held[name].original_width, held[name].original_height)
        for old, name in names.items()
    }
    return Images(files, plain, sequences, _trim(held, cutouts))


def _meshes(source: Source, drawn: list[Entry]) -> dict[str, list[Attachment] | None]:
    """For each region in use, the meshes that show it. None if a region attachment shows all of it."""
    users: dict[str, list[Attachment] | None] = {}
    for entry in drawn:
        mesh = (geometry_of(entry, source.entries) or entry).attachment
        for name in entry.region_names():
            others = users.setdefault(name, [])
            if not mesh.is_mesh:
                users[name] = None
            elif others is not None:
                others.append(mesh)
    return users


def _sequences(source: Source, drawn: list[Entry], filing: Filing) -> tuple[dict[str, str], dict[str, str]]:
    """Each sequence's path in the specs, and for each of their frames there, its region in the export."""
    numbers: defaultdict[str, dict[str, None]] = defaultdict(dict)
    places: dict[str, Place] = {}
    for entry in drawn:
        if entry.attachment.sequence is not None:
            path = region_path(entry)
            numbers[path] |= dict.fromkeys(name[len(path) :] for name in entry.region_names())
            places.setdefault(path, entry.place)
    paths: dict[str, str] = {}
    frames: dict[str, str] = {}
    for old, endings in numbers.items():
        # Two paths can name one frame, as "a" from 10 and "a1" from 0 do.
        fresh = [ending for ending in endings if frames.get(old + ending) != old + ending]
        path = filing.sequence(old, fresh) if fresh else old
        if path != old and len(fresh) < len(endings):
            path = filing.sequence(path, list(endings))
        paths[old] = path
        frames |= {path + ending: old + ending for ending in endings}
        _report_renamed(source, old, path, places[old])
    return paths, frames


def _suffix(page: Path | None) -> str:
    return page.suffix.lower() if page and page.suffix.lower() in IMAGE_SUFFIXES else ".png"


def _trim(held: dict[str, Region], cutouts: dict[str, Cutout]) -> dict[str, Window] | bool:
    """A region attachment's corners are those of its trimmed image, so its trim must stay as it was."""
    if not any(map(is_trimmed, held.values())):
        return False
    return {
        name: shown_window(region) for name, region in held.items() if cutouts[name].meshes is None
    } or True


def _report_renamed(source: Source, old: str, new: str, at: Place) -> None:
    if new != old:
        message = (
            f'region "{old}" is now "{new}": the name is not safe in an atlas, or as a sequence\'s files'
        )
        fix = "nothing, unless your game looks the region up by name"
        source.add(IMPORT_REGION_RENAMED.note(message, at, found=old, required=new, fix=fix))


def _report_unused(source: Source, unused: list[Cutout]) -> None:
    if unused:
        files = [cutout.file for cutout in unused]
        message = f"no attachment shows {len(files)} of the regions; they are in images/ as {listed(files)}"
        at = Place(source.export.atlas.file, line=unused[0].region.line or None)
        fix = "a build leaves them out: if your game loads one by name, give it an attachment"
        source.add(IMPORT_REGION_UNUSED.note(message, at, found=files, fix=fix))


def _report_settings(source: Source) -> None:
    atlas = source.export.atlas
    for number, line in enumerate(atlas.text.split("\n"), 1):
        key, colon, value = "".join(line.split()).partition(":")
        if colon and _PLAIN_FIELDS.get(key, value.lower()) != value.lower():
            what = f'the atlas\'s "{line.strip() if _PLAIN_FIELDS[key] else key}"'
            why = "a build's pages filter linearly, do not repeat and have no nine-patches"
            source.drop(what, why, Place(atlas.file, line=number))
