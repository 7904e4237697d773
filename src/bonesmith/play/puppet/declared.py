"""The look-ats that a build's rig spec declared, as its meta file carries them."""

from collections.abc import Container, Iterator
from pathlib import Path

from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.engine.live.settings import Look
from bonesmith.engine.model import Model
from bonesmith.formats import meta as stored
from bonesmith.play.puppet.codes import LOOK_UNUSABLE

_FIX = 'build again from the specs, or remove this entry from "looks" in the meta file'


def declared_looks(meta: stored.Meta, model: Model, skeleton: Path | None = None) -> list[Look]:
    """Raises `Refused` if any does not fit the model. With `skeleton`, findings have a file and line."""
    bones = {bone.name: index for index, bone in enumerate(model.bones)}
    findings = list(_faults(meta.looks, bones, Place()))
    if findings and skeleton is not None:
        file = read_json(stored.meta_path(skeleton))
        findings = file.with_lines(_faults(meta.looks, bones, Place(file.name)))
    if findings:
        raise Refused(*findings)
    return [
        Look(
            bone=bones[look.bone],
            target=look.target,
            axis=look.axis,
            speed=look.speed,
            slerp=look.slerp,
            limits=None if look.min is None or look.max is None else (look.min, look.max),
        )
        for look in meta.looks
    ]


def _faults(looks: list[stored.Look], bones: Container[str], root: Place) -> Iterator[Finding]:
    seen = set()
    for index, look in enumerate(looks):
        at = root / "looks" / index
        if look.bone not in bones:
            message = f'the meta file has a look for bone "{look.bone}", which the skeleton lacks'
            yield LOOK_UNUSABLE.fail(message, at / "bone", found=look.bone, fix=_FIX)
        elif look.bone in seen:
            message = f'the meta file has two looks for bone "{look.bone}"'
            yield LOOK_UNUSABLE.fail(message, at / "bone", found=look.bone, fix=_FIX)
        seen.add(look.bone)
        if (look.min is None) != (look.max is None) or (look.min or 0) > (look.max or 0):
            message = f'the limits of the look for bone "{look.bone}" are no arc'
            required = '"min" at most "max", or neither'
            yield LOOK_UNUSABLE.fail(message, at, found=[look.min, look.max], required=required, fix=_FIX)
