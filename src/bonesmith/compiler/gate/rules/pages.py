"""The atlas against the image files that it names."""

import os
import posixpath
import unicodedata
from collections import Counter
from collections.abc import Iterator

from bonesmith.base.files import native, shown
from bonesmith.base.findings import Finding
from bonesmith.base.images import ImageInfo
from bonesmith.base.names import nearest
from bonesmith.compiler.gate.codes import (
    A06_ATLAS_PAGE_SIZE_MATCHES_PNG,
    A19_OVERLAY_PNGS_HAVE_ALPHA,
    A27_REGION_NAME_MATCHES_PAGE_FILENAME,
)
from bonesmith.compiler.gate.subject import Skip, Subject
from bonesmith.formats.spine.atlas import Page, Region
from bonesmith.formats.spine.codes import A17_ATLAS_PAGE_FILES_EXIST


def files_exist(subject: Subject) -> Iterator[Finding]:
    folder = subject.export.folder
    for index, page in enumerate(subject.atlas.pages):
        at, path = subject.atlas_line(page.line), subject.export.page_path(index)
        if path is None:
            wanted = folder / native(page.name)
            close = nearest(shown(wanted.name), subject.files_in(wanted.parent))
            fix = f'did you mean "{close}"?' if close else "put the image there, or correct the page's name"
            message = f'page "{page.name}" is not a file, counting from the folder of the atlas'
            yield A17_ATLAS_PAGE_FILES_EXIST.fail(message, at, found=page.name, fix=fix)
        elif "\\" in page.name or shown(path.name) != posixpath.basename(page.name):
            message = f"page {page.name!a} is {shown(path.name)!a} on disk, and not every system will find it"
            fix = "use / between folders, and spell the name in the same Unicode form as the file"
            yield A17_ATLAS_PAGE_FILES_EXIST.warn(message, at, found=page.name, fix=fix)


def sizes_match(subject: Subject) -> Iterator[Finding]:
    code, true_to_size = A06_ATLAS_PAGE_SIZE_MATCHES_PNG, set()
    for index, (page, image) in enumerate(zip(subject.atlas.pages, subject.images, strict=True)):
        at = subject.atlas_line(page.line)
        if isinstance(image, Finding):
            yield code.fail(image.message, at, found=page.name, fix=image.fix or "replace the image")
        elif image is not None and (image.width, image.height) != (page.width, page.height):
            yield _wrong_size(subject, page, image)
        elif page.width and page.height:
            true_to_size.add(index)
        if page.pma and subject.profile.plain_geometry:
            message = f'page "{page.name}" is premultiplied, and the target renderer takes straight alpha'
            yield code.fail(message, at, found=True, required=False, fix='export without "premultiply alpha"')
    for region in subject.atlas.regions:
        if region.page in true_to_size:
            yield from _region(subject, region, subject.atlas.pages[region.page])
    _skip_unseen(subject)


def _wrong_size(subject: Subject, page: Page, image: ImageInfo) -> Finding:
    actual = f"{image.width}x{image.height}"
    declared = f"size {page.width}x{page.height}" if page.width or page.height else "no size"
    fix = f'write "size: {image.width}, {image.height}"'
    if page.width and page.height:
        fix = f"if the image was resized, restore it or pack the atlas again; otherwise {fix}"
    return A06_ATLAS_PAGE_SIZE_MATCHES_PNG.fail(
        f'page "{page.name}" declares {declared}, and its image is {actual}',
        subject.atlas_line(page.line),
        found=[page.width, page.height],
        required=[image.width, image.height],
        fix=fix,
    )


def _region(subject: Subject, region: Region, page: Page) -> Iterator[Finding]:
    width, height = region.packed_size
    box = f"{width}x{height} at {region.x}, {region.y}"
    whole = f'the {page.width}x{page.height} page "{page.name}"'
    if not region.original_width or not region.original_height:
        trouble, fix = "has no size", 'give it "bounds: x, y, width, height"'
    elif min(region.x, region.y, page.width - region.x - width, page.height - region.y - height) < 0:
        trouble, fix = f"is {box}, outside {whole}", 'correct its "bounds", or pack the atlas again'
    elif region.degrees and subject.profile.plain_geometry:
        trouble, fix = (
            "is rotated, which the target renderer ignores",
            "pack the atlas without rotation, as `build --pack --profile rig-play` does",
        )
    elif subject.profile.one_part_a_page and (width, height) != (page.width, page.height):
        trouble = f"is {box}, and does not cover {whole}"
        fix = 'give each part a page of its own, and leave it out of the rig\'s "trim"'
    else:
        return
    yield A06_ATLAS_PAGE_SIZE_MATCHES_PNG.fail(
        f'region "{region.name}" {trouble}', subject.atlas_line(region.line), found=box, fix=fix
    )


def _skip_unseen(subject: Subject) -> None:
    if unseen := sum(not isinstance(image, ImageInfo) for image in subject.images):
        raise Skip(f"{unseen} of {len(subject.images)} page images are missing or unreadable")


def overlays_have_alpha(subject: Subject) -> Iterator[Finding]:
    plates = set(subject.meta.cut.base_plates if subject.meta and subject.meta.cut else ())
    for entry in subject.entries.values():
        if entry.attachment.type == "region" and subject.fills_stage(entry):
            plates.update(entry.region_names())
    overlays = {region.page: region for region in subject.atlas.regions if region.name not in plates}
    for index, region in overlays.items():
        image, page = subject.images[index], subject.atlas.pages[index]
        if isinstance(image, ImageInfo) and not image.has_alpha:
            yield A19_OVERLAY_PNGS_HAVE_ALPHA.fail(
                f'image "{page.name}" has no alpha channel, and "{region.name}" is not the base plate',
                subject.atlas_line(page.line),
                found="opaque",
                required="an alpha channel",
                fix="save it as an RGBA PNG, transparent around the art",
            )
    _skip_unseen(subject)


def named_for_files(subject: Subject) -> Iterator[Finding]:
    on_page = Counter(region.page for region in subject.atlas.regions)
    for region in subject.atlas.regions:
        file = posixpath.basename(subject.atlas.pages[region.page].name.replace("\\", "/"))
        stem = unicodedata.normalize("NFC", os.path.splitext(file)[0])  # noqa: PTH122 (text, not a path)
        if on_page[region.page] == 1 and unicodedata.normalize("NFC", region.name) != stem:
            yield A27_REGION_NAME_MATCHES_PAGE_FILENAME.fail(
                f'region "{region.name}" is alone on page "{file}", and is not named for it',
                subject.atlas_line(region.line),
                found=region.name,
                required=stem,
                fix=f'name the region "{stem}", or rename the file',
            )
