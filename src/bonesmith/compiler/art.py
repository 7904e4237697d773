"""The images that specs name, and the atlas that gives each a page of its own."""

import os
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TypeVar

from msgspec import Struct

from bonesmith.base.files import locate, missing, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import ImageInfo, image_info
from bonesmith.base.names import listed, nearest, suggest
from bonesmith.compiler.codes import CE_DUPLICATE_REGION, CE_IMAGE_MISSING, CE_UNSAFE_NAME
from bonesmith.compiler.context import Context
from bonesmith.compiler.trim import Box, art_box, fitted, keep, whole
from bonesmith.formats.meta import relative_path
from bonesmith.formats.spine.atlas import Page, Region
from bonesmith.formats.spine.codes import A08_REGION_NAMES_MATCH_ATTACHMENTS
from bonesmith.formats.spine.write import atlas_fault

T = TypeVar("T")

# Finding the nearest file name is slow, and nobody reads the thousandth suggestion.
_MOST_SUGGESTIONS = 50


class ImageCache(Struct):
    """What the disk has said about each image file: its header, the bounds of its art, and where it is."""

    infos: dict[Path, ImageInfo] = {}
    boxes: dict[Path, Box] = {}
    found: dict[tuple[Path, str], tuple[Path, Path]] = {}
    real_folders: dict[Path, Path] = {}

    def find(self, folder: Path, image: str) -> tuple[Path, Path] | None:
        """The file as it was named, and with links resolved."""
        if (folder, image) not in self.found:
            if (path := find_image(folder, image)) is None:
                return None
            # Resolving looks at every folder on the way, and images share theirs.
            if path.parent not in self.real_folders:
                self.real_folders[path.parent] = path.parent.resolve()
            real = path.resolve() if path.is_symlink() else self.real_folders[path.parent] / path.name
            self.found[folder, image] = path, real
        return self.found[folder, image]


class Picture(Struct, frozen=True):
    """An image in the atlas. `info` is None if a fault kept it out."""

    region: str
    info: ImageInfo | None


def region_name(image: str) -> str:
    return PurePosixPath(image.replace("\\", "/")).stem


class Art:
    def __init__(self, context: Context, out: Path, cache: ImageCache, *, in_place: bool = True) -> None:
        """Page paths are relative to `out`. Unless `in_place`, those paths will not be written."""
        self.pages: list[Page] = []
        self.regions: list[Region] = []
        self.files: dict[str, Path] = {}
        """Each region's image, with links resolved."""
        self._context = context
        self._report = context.report
        self._out = out
        self._cache = cache
        self._names = context.names("region")
        self._in_place = in_place
        self._from_out: dict[Path, str] = {}
        self._page_indices: dict[Path, int] = {}
        self._prefixes: dict[Path, str] = {}
        """For each folder of images, what a page's name starts with."""
        self._borrowed: list[tuple[str, str, Place]] = []
        self._has_lost_images = False
        self._reported: set[Path] = set()
        self._missing: dict[Path, dict[str, Finding]] = {}
        self._fruitful: set[Path] = set()
        self._folder = self._images_folder()
        self._has_folder = self._folder is not None and self._folder.is_dir()

    def _images_folder(self) -> Path | None:
        specs = self._context.specs
        if specs.images is None:
            return locate(specs.rig.path.parent, self._context.rig.images or "")
        if not os.path.isdir(specs.images):  # noqa: PTH112 (Path.is_dir raises on an over-long name)
            raise missing(specs.images, "folder")
        return specs.images

    def image_named(self, region: str) -> str | None:
        """The file under the images folder that a region of this name stands for, if there is one."""
        names = (region + suffix for suffix in (".png", ".webp", ".jpg", ".jpeg"))
        return next((name for name in names if self._folder and find_image(self._folder, name)), None)

    def rig_image(self, image: str, region: str, user: str, at: Place, named_at: Place) -> Picture:
        """Adds an image of the rig spec, written at `at`, as the region that is named at `named_at`."""
        context = self._context
        is_located = context.specs.images is not None or self._report.is_sound(context.rig_at / "images")
        if is_located and self._folder is not None and self._has_folder:
            return self.image(self._folder, image, region, user, at, named_at)
        if is_located:
            beside = shown(context.specs.rig.path.parent)
            message = f'there is no images folder "{context.rig.images}" in "{beside}"'
            fix = 'make "images" relative to the rig spec, or pass --images'
            self._report.add(
                CE_IMAGE_MISSING.fail(message, context.rig_at / "images", found=context.rig.images, fix=fix)
            )
        return self.lost(region)

    def image(self, folder: Path, image: str, region: str, user: str, at: Place, named_at: Place) -> Picture:
        found = self._cache.find(folder, image)
        if found is None:
            self._report_missing(folder, image, user, at)
            return self.lost(region)
        path, real = found
        self._fruitful.add(folder)
        info = self._read(path, self._cache.infos, image_info, at)
        if info is None or not self._is_nameable(region, real, user, named_at):
            return self.lost(region)
        if region not in self.files:
            page = self._page(path, real, info, at)
            if page is None:
                return self.lost(region)
            self.files[region] = real
            self._names.declare(region, named_at)
            size = {"width": info.width, "height": info.height}
            self.regions.append(
                Region(region, page, 0, **size, original_width=info.width, original_height=info.height)
            )
            self._context.meta.sources.regions[region] = self._context.origin(at, "whole")
        return Picture(region, info)

    def file_of(self, region: str) -> tuple[Path, ImageInfo] | None:
        """The image of a region that has been added."""
        path = self.files.get(region)
        info = path and self._read(path, self._cache.infos, image_info, self._names.places[region])
        return (path, info) if path and info else None

    def source(self, image: str, user: str, at: Place) -> Path | None:
        """An image of the rig spec that is read while compiling, and is not in the atlas."""
        if self._folder is None or not self._folder.is_dir():
            return None
        path = find_image(self._folder, image)
        if path is None:
            self._report_missing(self._folder, image, user, at)
        return path if path and self._read(path, self._cache.infos, image_info, at) else None

    def paths(self) -> dict[str, str]:
        """Each region's image, relative to the output."""
        return {region: self._from_out[real] for region, real in self.files.items()}

    def lost(self, region: str) -> Picture:
        """A region whose image a fault keeps out of the atlas."""
        self._has_lost_images = True
        return Picture(region, None)

    def borrow(self, region: str, user: str, at: Place) -> Picture:
        """A region for an attachment with no image, which `settle` finds once the others are known."""
        self._borrowed.append((region, user, at))
        return Picture(region, None)

    def settle(self) -> None:
        """Reports what can be told only once every image is known."""
        for region, user, at in () if self._has_lost_images else self._borrowed:
            if region not in self.files and (image := self.image_named(region)):
                self.rig_image(image, region, user, at, at)
        for folder, missed in self._missing.items():
            if len(missed) > 1 and folder not in self._fruitful:
                self._report_wrong_folder(folder, missed)
            else:
                self._report.add(*missed.values())
        for rank, (region, user, at) in enumerate(() if self._has_lost_images else self._borrowed):
            if region not in self.files:
                fix = 'name its file with "image"'
                if self.files and rank < _MOST_SUGGESTIONS:
                    fix += f', or share a region through "path": {suggest(region, self.files, "region")}'
                message = f'{user} shows region "{region}", and there is no image of that name'
                self._report.add(A08_REGION_NAMES_MATCH_ATTACHMENTS.fail(message, at, found=region, fix=fix))
        self._trim()

    def pinned(self) -> set[str]:
        """The regions that a packer may not trim as it likes."""
        trim = self._context.rig.trim
        return set(trim) if isinstance(trim, dict) else set() if trim else set(self.files)

    def _trim(self) -> None:
        table, regions = self._context.rig.trim, {region.name: region for region in self.regions}
        if self._has_lost_images:
            self._names.admit_unknown()
        for name, (left, top, width, height) in table.items() if isinstance(table, dict) else ():
            at = self._context.rig_at / "trim" / name
            if not self._names.resolve(name, '"trim"', at, is_key=True) or not self._report.is_sound(at):
                continue
            region, stated = regions[name], Box(left, top, left + width, top + height)
            if stated == whole(region):
                continue
            if (art := self._read(self.files[name], self._cache.boxes, art_box, at)) is not None:
                box, note = fitted(region, stated, art, at)
                keep(region, box)
                self._report.add(*([note] if note else []))

    def _read(self, path: Path, cache: dict[Path, T], reader: Callable[[Path], T], at: Place) -> T | None:
        if path not in cache:
            try:
                cache[path] = reader(path)
            except Refused as refusal:
                fault = refusal.findings[0]
                moved = Finding(
                    fault.code, "fail", fault.message, at.file, at.pointer, None, shown(path), None, fault.fix
                )
                self._report_once(path, moved)
        return cache.get(path)

    def _is_nameable(self, region: str, real: Path, user: str, at: Place) -> bool:
        if fault := atlas_fault(region):
            message = f'{user} would be region "{region}", and an atlas cannot hold a name with {fault}'
            self._report_once(real, CE_UNSAFE_NAME.fail(message, at, found=region, fix="rename it"))
            return False
        if self.files.get(region, real) != real:
            first = self._names.places[region].pointer
            message = f'duplicate region name "{region}": {user} and {first} are different images'
            fix = 'rename one file, or name its region with "path", such as "left/hand"'
            self._report_once(real, CE_DUPLICATE_REGION.fail(message, at, found=region, fix=fix))
            return False
        return True

    def _page(self, path: Path, real: Path, info: ImageInfo, at: Place) -> int | None:
        if real not in self._page_indices:
            if path.parent not in self._prefixes:
                self._prefixes[path.parent] = relative_path(path, self._out).removesuffix(shown(path.name))
            name = self._from_out[real] = self._prefixes[path.parent] + shown(path.name)
            if not self._in_place and atlas_fault(name):
                name = str(len(self.pages))
            elif fault := atlas_fault(name):
                message = f'the atlas would name its page "{name}", and cannot hold a path with {fault}'
                fix = "rename the file or folder, or build with --pack or --copy-images"
                culprit = path.parent if atlas_fault(f"{name.rpartition('/')[0]}/") else real
                self._report_once(culprit, CE_UNSAFE_NAME.fail(message, at, found=name, fix=fix))
                return None
            self._page_indices[real] = len(self.pages)
            self.pages.append(Page(name, 0, info.width, info.height))
        return self._page_indices[real]

    def _report_missing(self, folder: Path, image: str, user: str, at: Place) -> None:
        missed = self._missing.setdefault(folder, {})
        if image in missed or not self._report.is_readable(at):
            return
        wanted = PurePosixPath(image.replace("\\", "/"))
        fix = "add the file, or correct the name or the folder that it is looked for in"
        holder = locate(folder, str(wanted.parent))
        if holder is not None and len(missed) < _MOST_SUGGESTIONS:
            files = sorted(shown(name) for name in next(os.walk(holder), ("", [], []))[2])
            stems = {PurePosixPath(name).stem: name for name in files if not name.endswith(".json")}
            if close := nearest(wanted.stem, stems):
                fix = f'did you mean "{wanted.parent / stems[close]}"?'
                self._fruitful.add(folder)
        message = f'image "{image}" of {user} is not on disk in "{shown(folder)}"'
        missed[image] = CE_IMAGE_MISSING.fail(message, at, found=image, fix=fix)

    def _report_wrong_folder(self, folder: Path, missed: dict[str, Finding]) -> None:
        first = next(iter(missed.values()))
        at, fix = Place(first.file, first.pointer), "make the paths relative to the manifest"
        if first.file == self._context.rig_at.file:
            fix = 'set "images" to their folder, relative to the rig spec, or pass the folder as --images'
            at = at if self._context.specs.images else self._context.rig_at / "images"
        message = f'none of the {len(missed)} images is in "{shown(folder)}": {listed(missed)}'
        self._report.add(CE_IMAGE_MISSING.fail(message, at, found=shown(folder), fix=fix))

    def _report_once(self, culprit: Path, finding: Finding) -> None:
        if culprit not in self._reported:
            self._report.add(finding)
        self._reported.add(culprit)


def find_image(folder: Path, image: str) -> Path | None:
    path = locate(folder, image)
    return path if path is not None and path.is_file() else None
