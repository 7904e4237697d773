"""Copies of the loose images, under the names that the Spine editor looks for."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Finding, Place
from bonesmith.base.images import PNG_SIGNATURE
from bonesmith.base.output import safe_names
from bonesmith.compiler.packer.codes import COPY_RENAMED
from bonesmith.compiler.packer.options import COPIES_FOLDER
from bonesmith.formats.spine.atlas import Atlas, Page, Region

_SUFFIXES = (".png", ".jpg", ".webp")


class Copies(Struct, frozen=True):
    """An atlas with a page for each region. `files` holds their bytes by name."""

    pages: list[Page] = []
    regions: list[Region] = []
    files: dict[str, bytes] = {}
    findings: list[Finding] = []


def copy_images(atlas: Atlas, files: Mapping[str, Path]) -> Copies:
    """`files` holds each region's image. Findings point into `atlas`."""
    copies, stems = Copies(), _safe_paths([region.name for region in atlas.regions])
    for index, region in enumerate(atlas.regions):
        data = read_bytes(files[region.name], limits.IMAGE_BYTES)
        suffix = ".png" if data.startswith(PNG_SIGNATURE) else ".webp" if data.startswith(b"RIFF") else ".jpg"
        name = f"{COPIES_FOLDER}/{stems[region.name]}{suffix}"
        copies.files[name] = data
        copies.pages.append(replace(atlas.pages[region.page], name=name))
        copies.regions.append(replace(region, page=index))
        if stems[region.name] != region.name:
            message = f'region "{region.name}" is copied as "{name}", where the Spine editor will not look'
            fix = f'to open it in the editor, name the region "{stems[region.name]}" with "path"'
            at = Place(atlas.file, line=region.line)
            copies.findings.append(COPY_RENAMED.note(message, at, found=region.name, fix=fix))
    return copies


def _safe_paths(names: list[str]) -> dict[str, str]:
    """A relative path with no suffix for each name: its own, unless that is unsafe or collides by case."""
    folders: defaultdict[str, list[str]] = defaultdict(list)
    stems: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        *parts, stem = name.split("/")
        parent = ""
        for part in parts:
            folders[parent].append(part)
            parent += part + "/"
        stems[parent].append(stem)
    homes = {"": ""}
    paths: dict[str, str] = {}
    # A folder sorts before those inside it.
    for parent in sorted(folders.keys() | stems.keys()):
        inner = safe_names(folders[parent])
        homes |= {f"{parent}{part}/": f"{homes[parent]}{safe}/" for part, safe in inner.items()}
        taken = [safe.rpartition(".")[0] for safe in inner.values() if safe.lower().endswith(_SUFFIXES)]
        paths |= {
            parent + stem: homes[parent] + safe for stem, safe in safe_names(stems[parent], taken).items()
        }
    return paths
