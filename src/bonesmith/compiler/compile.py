"""Specs to a Spine 4.3 skeleton, its atlas and its meta data. Reads images, and writes nothing."""

from pathlib import Path

from msgspec import UNSET, Struct

from bonesmith.compiler.animations import compile_animations
from bonesmith.compiler.art import Art, ImageCache
from bonesmith.compiler.bones import compile_bones
from bonesmith.compiler.codes import CE_ARCHETYPE, CE_NO_STAGE
from bonesmith.compiler.constraints import compile_constraints
from bonesmith.compiler.context import OUTPUT, Context, Json, declared
from bonesmith.compiler.invariants import compile_invariants
from bonesmith.compiler.report import Report
from bonesmith.compiler.skins import compile_skins
from bonesmith.compiler.slots import compile_slots, declare_slots
from bonesmith.formats.meta import Meta, relative_path
from bonesmith.formats.spec.read import Specs
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import Export, parse_export
from bonesmith.formats.spine.versions import VERSION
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
    specs: Specs, out: Path, images: ImageCache | None = None, *, in_place: bool = True
) -> Compiled:
    """Paths in the result are relative to `out`, which need not exist.

    `images` keeps measurements between calls. `in_place` is false if the images are to be packed or
    copied, so that an atlas need not be able to name them. Raises `Misuse` if `specs.images` is not a folder.
    """
    context = Context(specs)
    art = Art(context, out, images or ImageCache(), in_place=in_place)
    _check_archetype(context)
    header = _header(context)
    bones = compile_bones(context)
    declared_slots = declare_slots(context)
    skins = compile_skins(context, art)
    slots = compile_slots(context, declared_slots)
    constraints = compile_constraints(context)
    animations = compile_animations(context)
    context.meta.invariants = compile_invariants(context)
    context.meta.sources.specs = [relative_path(spec.path, out) for spec in specs.files]
    context.settle()

    skeleton: Json = {"skeleton": header, "bones": bones, "slots": slots}
    skeleton |= {"constraints": constraints} if constraints else {}
    skeleton |= {"skins": skins, "animations": animations}
    files = {SKELETON_FILE: encode_skeleton(skeleton), ATLAS_FILE: encode_atlas(art.pages, art.regions)}
    return Compiled(files, context.meta, context.report, out, art.files, art.pinned())


def _check_archetype(context: Context) -> None:
    name, archetype = context.rig.name, context.motion.archetype
    if name != archetype and context.report.is_readable(context.rig_at / "name"):
        message = f'the motion spec names archetype "{archetype}" but the rig is called "{name}"'
        fix = f'if it is meant for this rig, write "archetype": "{name}"'
        at = context.motion_at / "archetype"
        context.report.add(CE_ARCHETYPE.fail(message, at, found=archetype, required=name, fix=fix))


def _header(context: Context) -> Json:
    header, at, manifest = context.rig.skeleton, context.rig_at / "skeleton", context.manifest
    context.trace(OUTPUT / "skeleton", at)
    stage = {"width": header.width, "height": header.height}
    if manifest is not None:
        crop = {"width": manifest.crop.w, "height": manifest.crop.h}
        stage = {key: crop[key] if size is UNSET else size for key, size in stage.items()}
    fields = {"spine": VERSION} | declared(header)
    if all(stage.values()):
        return fields | stage
    # A rig with `from` bones has been told that it needs a manifest, which would give it a stage too.
    awaits_manifest = manifest is None and any(bone.measured for bone in context.rig.bones)
    is_stated = context.report.is_omitted(at, *stage)
    if set(stage.values()) != {None} and is_stated and not awaits_manifest:
        fix = 'give "skeleton" a "width" and a "height", or make both null for no stage'
        context.report.add(
            CE_NO_STAGE.fail("the rig has no stage size", at, required="width and height", fix=fix)
        )
    return {key: value for key, value in fields.items() if key not in stage}
