"""A build's expectations, judged before it is written."""

from bonesmith.base.findings import Finding
from bonesmith.engine.model import Model, fullest_skin
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.export import Export
from bonesmith.judge.expect.run import broken_expectations
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import clip_of


def unmet(model: Model, export: Export, meta: Meta) -> list[Finding]:
    """A failure for each broken expectation, in the fullest skin."""
    rig = Rig(model, export, meta, fullest_skin(model))
    clips = (clip_of(rig, name) for name, each in meta.animations.items() if each.expect)
    return [sighting.finding("fail") for clip in clips for sighting in broken_expectations(clip)]
