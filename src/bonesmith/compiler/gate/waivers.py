"""Which assertions a rig can waive, for what, and which waivers the specs of an export need."""

from contextlib import suppress
from typing import Literal

from bonesmith.base.findings import Refused
from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES, short_code
from bonesmith.formats.meta import Waiver
from bonesmith.formats.spine.export import Export

Target = Literal[
    "ik", "transform", "path", "physics", "slider", "bone", "slot", "member", "attachment", "event"
]
"""A type of constraint, or another kind of name.

A "member" is a bone or a constraint. An "attachment" is written as skin/slot/name.
"""

WAIVABLE: dict[str, Target] = {
    "A03_REGION_WIDTH_HEIGHT_FINITE": "attachment",
    "A10_NO_NAN_AFTER_STEPPING": "bone",
    "A20_MESH_WEIGHTS_COHERENT": "attachment",
    "A22_MESH_UVS_IN_UNIT_RANGE": "attachment",
    "A23_PHYSICS_CONSTRAINT_EFFECTIVE": "physics",
    "A32_EVENT_KEYS_RESOLVE": "event",
    "A33_VERTEX_ATTACHMENT_GEOMETRY": "attachment",
    "A36_PATH_CONSTRAINT_EFFECTIVE": "path",
    "A37_SLIDER_CONSTRAINT_EFFECTIVE": "slider",
    "A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED": "member",
    "A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET": "slider",
    "A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER": "slider",
    "A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN": "slot",
    "A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES": "attachment",
    "A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT": "ik",
    "A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT": "transform",
    "A52_WEIGHTED_VERTICES_SHARE_ONE_BONE_ORDER": "attachment",
}
"""The assertions with a clause that runtimes play through, and what a waiver's `target` names.

A waiver lifts those clauses only, never one that would stop a runtime from loading the file.
"""


def needed_waivers(export: Export) -> list[Waiver]:
    """The waivers with which specs that say exactly what `export` says pass the default profile.

    There is one for each code and target, in the order of the rules. Its reason is what the gate found.
    """
    # The compiler needs only the table above, and `explain` should not wait for the rules to load.
    from bonesmith.compiler.gate.rulebook import RULES
    from bonesmith.compiler.gate.subject import Skip, Subject, Waivable

    subject = Subject(export, None, PROFILES[DEFAULT_PROFILE], None)
    waivers: dict[tuple[str, str], Waiver] = {}
    for rule in RULES:
        if rule.code.name not in WAIVABLE:
            continue
        code = short_code(rule.code.name)
        with suppress(Skip, Refused):
            for outcome in rule.check(subject):
                if isinstance(outcome, Waivable):
                    why = f"as imported: {outcome.finding.message}"
                    waivers.setdefault((code, outcome.target), Waiver(code, outcome.target, why))
    return list(waivers.values())
