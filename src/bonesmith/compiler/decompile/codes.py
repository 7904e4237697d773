"""Codes for what an import cannot carry over as it was."""

from bonesmith.base.findings import Code

IMPORT_DROPPED = Code(
    "IMPORT_DROPPED",
    "The export holds something that the specs have no place for, and that no runtime plays: an unknown "
    "key, a field that is never read, or a timeline with no keys.",
)
IMPORT_REWRITTEN = Code(
    "IMPORT_REWRITTEN",
    "The export says something in a way that specs refuse, such as two keys at one time. The specs say "
    "it another way, which plays the same unless the finding is a warning.",
)
IMPORT_REGION_RENAMED = Code(
    "IMPORT_REGION_RENAMED",
    "An atlas cannot hold the region's name, so the specs give it another. Attachments keep their names.",
)
IMPORT_REGION_UNUSED = Code(
    "IMPORT_REGION_UNUSED",
    "No attachment shows the region. Its image is written with the others, and a build leaves it out.",
)
IMPORT_IMAGE_CHANGED = Code(
    "IMPORT_IMAGE_CHANGED",
    "A loose image cannot be exactly what the atlas held: its page was resized, it lies partly off the "
    "page, its premultiplied texels are brighter than their alpha, or a 3.8 page looks premultiplied.",
)
IMPORT_WAIVED = Code(
    "IMPORT_WAIVED",
    "The export breaks a gate rule in a way that runtimes play through, so the rig spec waives the rule "
    "for that target and keeps the motion as it was.",
)
IMPORT_DRIFT = Code(
    "IMPORT_DRIFT",
    "Import builds its own specs and plays the result beside the export. An animation differs by more "
    "than 0.01 units.",
)
IMPORT_DOES_NOT_BUILD = Code(
    "IMPORT_DOES_NOT_BUILD",
    "Import builds its own specs, and that build failed. The findings before this one say why.",
)
