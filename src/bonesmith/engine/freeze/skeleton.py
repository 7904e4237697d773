"""Freezes a sound Spine document into a model."""

from bonesmith.engine.freeze.animations import freeze_animations
from bonesmith.engine.freeze.attachments import freeze_attachments
from bonesmith.engine.freeze.constraints import freeze_constraints
from bonesmith.engine.freeze.index import Index
from bonesmith.engine.model import Bone, Model, Page, Skin, Slot
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.export import Export


def freeze(export: Export) -> Model:
    """Raises `Refused` if the export cannot be posed."""
    document = export.sound_document()
    model = Model(reference_scale=document.skeleton.reference_scale)
    index = Index(document, export.source.root, model)
    model.pages = [Page(page.name, page.width, page.height, page.pma) for page in export.atlas.pages]
    # The setup values are appended in the order of their blocks: bones, slots, constraints.
    _bones(index)
    _slots(index)
    freeze_constraints(index)
    freeze_attachments(index, export.atlas)
    _skins(index)
    freeze_animations(index)
    return model


def _bones(index: Index) -> None:
    for bone in index.document.bones:
        parent = index.bones[bone.parent] if bone.parent else -1
        index.model.bones.append(Bone(bone.name, parent, bone.length, bone.skin))
        inherit = spine.INHERIT_MODES.index(spine.mode_name(bone.inherit))
        index.model.setup.extend(
            (bone.rotation, bone.x, bone.y, bone.scale_x, bone.scale_y, bone.shear_y, bone.shear_x, inherit)
        )


def _slots(index: Index) -> None:
    for number, slot in enumerate(index.document.slots):
        blend = spine.BLEND_MODES.index(spine.mode_name(slot.blend))
        placeholder = index.placeholder(number, slot.attachment)
        index.model.slots.append(Slot(slot.name, index.bones[slot.bone], blend, bool(slot.dark), placeholder))
        index.model.setup.extend((*spine.colour(slot.color), *spine.colour(slot.dark or "000000")[:3], 0))


def _skins(index: Index) -> None:
    for skin in index.document.skins:
        attachments = {
            index.placeholder(index.slots[slot], name): index.attachments[skin.name, slot, name]
            for slot, named in skin.attachments.items()
            for name in named
            if name
        }
        constraints = [
            index.constraints[kind, name] for kind in spine.CONSTRAINT_TYPES for name in getattr(skin, kind)
        ]
        bones = [index.bones[name] for name in skin.bones]
        index.model.skins.append(Skin(skin.name, attachments, bones, constraints))
