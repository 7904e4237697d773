"""Loose images in place of an atlas: each is a page that holds one region."""

import posixpath
import unicodedata
from pathlib import Path

from bonesmith.base.codes import PATH_MISSING
from bonesmith.base.files import entry_names, locate, native, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.images import IMAGE_SUFFIXES, image_info
from bonesmith.base.names import listed
from bonesmith.formats.spine.atlas import Atlas, Page, Region
from bonesmith.formats.spine.attachments import Entry, entries
from bonesmith.formats.spine.codes import A08_REGION_NAMES_MATCH_ATTACHMENTS
from bonesmith.formats.spine.document import Document


class _Folder:
    """Finds images by region name, listing each subfolder once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._listings: dict[str, dict[str, str]] = {}

    def file(self, region: str) -> str | None:
        """The image's path under the folder."""
        parent, stem = posixpath.split(region.replace("\\", "/"))
        if parent not in self._listings:
            self._listings[parent] = self._list(parent)
        name = self._listings[parent].get(unicodedata.normalize("NFC", stem))
        return name and posixpath.join(parent, name)

    def _list(self, parent: str) -> dict[str, str]:
        folder = locate(self.path, parent)
        names = [posixpath.splitext(name) for name in (entry_names(folder) if folder else ())]
        return {
            unicodedata.normalize("NFC", stem): stem + suffix
            for wanted in reversed(IMAGE_SUFFIXES)
            for stem, suffix in names
            if suffix.lower() == wanted
        }


def loose_atlas(document: Document, root: Place, beside: Path) -> tuple[Atlas, Path, list[Finding]]:
    """The images that a skeleton shows, their folder, and a finding for each that is missing.

    The folder is the header's `images`, else `images`, else `beside` itself: the first that holds the
    most of them. Raises `Misuse` if none holds any.
    """
    users: dict[str, Entry] = {}
    for entry in entries(document, root).values():
        for name in entry.region_names():
            users.setdefault(name, entry)
    paths = (locate(beside, name) for name in (document.skeleton.images or "images", "images", ""))
    folders = [_Folder(path) for path in dict.fromkeys(paths) if path is not None]
    folder = max(folders, key=lambda each: sum(each.file(name) is not None for name in users))
    files = {name: file for name in users if (file := folder.file(name))}
    if users and not files:
        message = (
            f'folder "{shown(beside)}" holds no atlas, and no loose image such as "{next(iter(users))}.png" '
            f"is in {listed([shown(each.path) for each in folders])}"
        )
        fix = 'give the atlas with --atlas, or put the images in "images" beside the skeleton'
        raise Misuse(PATH_MISSING.fail(message, Place(shown(beside)), fix=fix))
    atlas = Atlas(shown(folder.path))
    for name, file in files.items():
        _add(atlas, name, file, locate(folder.path, file) or folder.path / native(file))
    absent = {entry.address: name for name, entry in reversed(users.items()) if name not in files}
    return atlas, folder.path, [_missing(name, users[name], atlas) for name in reversed(absent.values())]


def blank_atlas(document: Document, root: Place) -> Atlas:
    """Every region that a skeleton shows, as the one pixel of a page that does not exist."""
    names = dict.fromkeys(name for entry in entries(document, root).values() for name in entry.region_names())
    regions = [Region(name, 0, 0, 0, 0, 1, 1, 0, 0, 1, 1) for name in names or [""]]
    return Atlas(root.file or "", [Page("", 0, 1, 1)], regions)


def _add(atlas: Atlas, name: str, file: str, path: Path) -> None:
    try:
        info = image_info(path)
    except Refused as refusal:
        atlas.findings += refusal.findings
        return
    width, height = info.width, info.height
    atlas.regions.append(Region(name, len(atlas.pages), 0, 0, 0, width, height, 0, 0, width, height))
    atlas.pages.append(Page(file, 0, width, height))


def _missing(name: str, entry: Entry, atlas: Atlas) -> Finding:
    return A08_REGION_NAMES_MATCH_ATTACHMENTS.fail(
        f'{entry.label} shows "{name}", but there is no atlas and no image "{name}.png" in "{atlas.file}"',
        entry.place,
        found=name,
        fix="put the image there, or give an atlas with --atlas",
    )
