"""Codes for what a game can get wrong while it drives a puppet."""

from bonesmith.base.findings import Code

PUPPET_DESPAWNED = Code(
    "PUPPET_DESPAWNED", "A puppet was used after `despawn`, or after `restore` went back to before its spawn."
)
CHANNEL_CONFLICT = Code(
    "CHANNEL_CONFLICT",
    "`write_bone` wrote a channel that a playing animation keys on the same bone, so one would hide the "
    "other. They may share a bone if they use different channels.",
)
LOOK_UNUSABLE = Code(
    "LOOK_UNUSABLE",
    "A look in `skeleton.meta.json` does not fit the skeleton beside it, or contradicts itself. One of the "
    "two files was edited or replaced after the build.",
)
