"""Writing a rig for the web: one page that holds everything, or a folder to serve."""

import os
from pathlib import Path

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.output import staged
from bonesmith.base.usage import misuse
from bonesmith.compiler.compile import SKELETON_FILE
from bonesmith.engine.model import fullest_skin
from bonesmith.engine.model_file import MODEL_FILE
from bonesmith.engine.pose.poser import index_of
from bonesmith.formats.meta import meta_path
from bonesmith.formats.pictures.seal import is_sealed, sealed_html
from bonesmith.formats.spine.locating import find_skeleton, skeleton_stem
from bonesmith.pipeline.build_files import put_files
from bonesmith.pipeline.drafts import drafted
from bonesmith.play.web.bundle import bundle
from bonesmith.play.web.modules import package_files
from bonesmith.play.web.page import PLAYER_FOLDER, starter_page, whole_page

_PAGE_SUFFIXES = (".html", ".htm")


class Written(Struct):
    """`model` is None when it is inside the page. `size` counts the bytes of every file."""

    page: Path
    model: Path | None
    animation: str | None
    skin: str | None
    size: int


def write_web(
    build: Path,
    out: Path,
    *,
    atlas: Path | None = None,
    animation: str | None = None,
    skin: str | None = None,
    title: str | None = None,
    force: bool = False,
) -> tuple[Written, list[Finding]]:
    """`out` is a page, by its suffix, or else a folder. A fault raises `Refused` and leaves it whole."""
    is_folder = os.path.isdir(out) or not out.suffix  # noqa: PTH112 (Path's raises on a long name)
    if not is_folder and out.suffix.lower() not in _PAGE_SUFFIXES:
        fix = (
            f"give {shown(out.with_suffix('.html'))} for one page, or {shown(out.with_suffix(''))} for a site"
        )
        raise misuse("--out must name a .html file or a folder", fix, found=shown(out))
    if is_folder and os.path.isfile(meta_path(out / SKELETON_FILE)):  # noqa: PTH113 (as above)
        message, fix = (
            f"--out holds a build, with a {MODEL_FILE} of its own",
            "give another folder, such as site",
        )
        raise Misuse(USAGE.fail(message, Place(shown(out)), fix=fix))
    packed = bundle(build, atlas)
    animations = [each.name for each in packed.model.animations]
    if animation is not None:
        index_of(animation, animations, "animation")
    if skin is not None:
        index_of(skin, [each.name for each in packed.model.skins], "skin")
    animation = next(iter(animations), None) if animation is None else animation
    skin = fullest_skin(packed.model) if skin is None else skin
    title = title_for(build) if title is None else title
    if not is_folder:
        page = sealed_html(whole_page(packed, title, animation, skin))
        with staged(out.parent, lambda path: force or is_sealed(path)) as stage:
            (stage / out.name).write_bytes(page)
        return Written(out, None, animation, skin, len(page)), packed.caveats
    files = {
        "index.html": starter_page(title, animation, skin),
        MODEL_FILE: packed.model_file,
        **{image.path: image.data for image in packed.images},
        **{f"{PLAYER_FOLDER}/{name}": data for name, data in package_files().items()},
    }
    with drafted(out, force=force) as stage:
        put_files(stage, files)
    size = sum(map(len, files.values()))
    return Written(out / "index.html", out / MODEL_FILE, animation, skin, size), packed.caveats


def title_for(build: Path) -> str:
    """The first name on the way up from the skeleton that says more than our own defaults do."""
    skeleton = find_skeleton(build).resolve()
    names = [skeleton_stem(skeleton), *(folder.name for folder in skeleton.parents)]
    return shown(next((name for name in names if name not in ("skeleton", "build", "")), "rig"))
