"""Codes for what becomes of images that are packed or copied."""

from bonesmith.base.findings import Code

PACK_OVERSIZE = Code(
    "PACK_OVERSIZE",
    "An image is larger than `--page-size` even when trimmed. It gets a larger page of its own, which a "
    "device with that limit on textures cannot load.",
)
COPY_RENAMED = Code(
    "COPY_RENAMED",
    "A region's name is not a safe, unique file name, so its copy has another. Runtimes find it through the "
    "atlas, but the Spine editor looks for the region's name.",
)
