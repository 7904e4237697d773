"""Specs to a Spine 4.3 skeleton, its atlas and its meta data. Reads images, and writes nothing."""

from pathlib import Path

from msgspec import Struct

from bonesmith.compiler.animations import compile_animations, declare_animations
from bonesmith.compiler.art import Art, ImageCache
from bonesmith.compiler.bones import compile_bones
from bonesmith.compiler.codes import CE_ARCHETYPE
from bonesmith.compiler.constraints import compile_constraints
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.events import compile_events
from bonesmith.compiler.header import compile_header, with_images
from bonesmith.compiler.invariants import compile_invariants
from bonesmith.compiler.looks import compile_looks
from bonesmith.compiler.report import Report
from bonesmith.compiler.skins import compile_attachments, compile_skins
from bonesmith.compiler.slots import compile_slots, declare_slots
from bonesmith.formats.meta import Meta, relative_path
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import Export, parse_export
from bonesmith.formats.spine.write import encode_atlas, encode_skeleton

SKELETON_FILE = "skeleton.json"
ATLAS_FILE = "skeleton.atlas"


class Compiled(Struct):
    """If `report.has_faults`, the files hold only what the faults did not touch, and are not for writing."""

    files: dict[str, bytes]
    meta: Meta
    report: Report
    out: Path
    images: dict[str, Path]
    """Each region's image."""
    pinned: set[str]
    """The regions whose trimming the rig settles."""

    def export(self) -> Export:
        """The files, read back as any export is. They have names that no spec can have."""
        atlas = parse_atlas(self.files[ATLAS_FILE].decode(), f"<{ATLAS_FILE}>")
        return parse_export(
            self.files[SKELETON_FILE].decode(), f"<{SKELETON_FILE}>", atlas, self.out.resolve()
        )


def compile_specs(
    specs: Specs,
    out: Path,
    images: ImageCache | None = None,
    *,
    in_place: bool = True,
    copies: str | None = None,
) -> Compiled:
    """Paths in the result are relative to `out`, which need not exist.

    `images` keeps measurements between calls. `in_place` is false if the images are to be packed or
    copied, so that an atlas need not be able to name them. `copies` is the folder that they are copied to,
    which the header then names. Raises `Misuse` if `specs.images` is not a folder.
    """
    context = Context(specs)
    art = Art(context, out, images or ImageCache(), in_place=in_place)
    _check_archetype(context)
    header = compile_header(context) | ({"images": f"./{copies}/"} if copies else {})
    bones = compile_bones(context)
    declared_slots = declare_slots(context)
    sites = compile_attachments(context, art, header)
    slots = compile_slots(context, declared_slots)
    declare_animations(context)
    constraints = compile_constraints(context)
    skins = compile_skins(context, sites)
    events = compile_events(context)
    animations = compile_animations(context)
    context.meta.invariants = compile_invariants(context)
    context.meta.looks = compile_looks(context)
    context.meta.facing = context.rig.figure.facing or None
    for bone in context.rig.figure.ranges:
        context.bones.resolve(bone, "a range", context.rig_at / "figure" / "ranges" / bone, is_key=True)
    context.meta.sources.specs = [relative_path(spec.path, out) for spec in specs.files]
    context.settle()

    skeleton: Json = {"skeleton": with_images(context, header, art), "bones": bones, "slots": slots}
    skeleton |= {"constraints": constraints} if constraints else {}
    skeleton |= {"skins": skins} | ({"events": events} if events else {}) | {"animations": animations}
    files = {SKELETON_FILE: encode_skeleton(skeleton), ATLAS_FILE: encode_atlas(art.pages, art.regions)}
    return Compiled(files, context.meta, context.report, out, art.files, art.pinned())


def _check_archetype(context: Context) -> None:
    name, archetype = context.rig.name, context.motion.archetype
    if name != archetype and context.report.is_readable(context.rig_at / "name"):
        message = f'the motion spec names archetype "{archetype}" but the rig is called "{name}"'
        fix = f'if it is meant for this rig, write "archetype": "{name}"'
        at = context.motion_at / "archetype"
        context.report.add(CE_ARCHETYPE.fail(message, at, found=archetype, required=name, fix=fix))
