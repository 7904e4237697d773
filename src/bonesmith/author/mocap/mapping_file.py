"""A pose map as a file that people edit: ours, or one written for rig-c."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from bonesmith.author.mocap.codes import POSE_MAP_FIELD_UNUSED, POSE_MAP_INVALID
from bonesmith.author.mocap.mapping import Chain, PoseMap, Translate, setup_aim
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.base.names import suggest
from bonesmith.base.shapes import strictly
from bonesmith.formats.pictures.seal import sealed_json
from bonesmith.formats.poses.clip import JOINTS, MIDPOINTS
from bonesmith.formats.spec.write import encode_spec
from bonesmith.judge.lint.rig import Rig

_UNUSED = {
    "reach": "the trunk is always aimed from the posed hip",
    "alternates": "other drawings are not swapped in; key the slot's attachment by hand",
    "scale": "travel is scaled by the length of the legs, so that planted feet stay put",
}
_KNOWN_JOINTS = (*JOINTS, *MIDPOINTS)
_NO_LENGTH = 1e-6  # units: two points this close give no direction


def encode_map(mapping: PoseMap) -> bytes:
    """Sealed, so that a later run can tell whether it was edited."""
    return sealed_json(encode_spec(msgspec.json.decode(msgspec.json.encode(mapping))))


def read_map(path: Path, rig: Rig) -> tuple[PoseMap, list[Finding]]:
    """Raises `Refused` with every fault, each pointing into the file."""
    file = read_json(path)
    notes = _normalise(file)
    mapping = strictly(file, PoseMap, "rig-pose-map/1")
    if faults := list(_faults(mapping, rig, file.root)):
        raise Refused(*file.with_lines(faults))
    return mapping, file.with_lines(notes)


def map_lines(mapping: PoseMap) -> list[str]:
    """One line for each chain."""
    lines = [f"{', '.join(each.bones)} <- {' > '.join(each.joints)}" for each in mapping.chains]
    travel = mapping.translate
    return lines + ([f"{travel.bone} travels with {travel.joint}"] if travel else [])


def _normalise(file: JsonFile) -> list[Finding]:
    """Rewrites the data's other spellings in place, and says what it dropped."""
    if not isinstance(file.data, dict):
        return []
    file.data.pop("generator", None)
    owners: list[tuple[dict[str, Any], Place]] = [(file.data, file.root)]
    if isinstance(travel := file.data.get("translate"), dict):
        owners.append((travel, file.root / "translate"))
    chains = file.data.get("chains")
    for index, chain in enumerate(chains if isinstance(chains, list) else []):
        if not isinstance(chain, dict):
            continue
        owners.append((chain, file.root / "chains" / index))
        chain.pop("note", None)
        aim, bones = chain.get("aim"), chain.get("bones")
        if isinstance(bones, list) and all(isinstance(each, str) for each in bones):
            aims = [aim] * len(bones) if isinstance(aim, str) else aim
            if isinstance(aims, list) and len(aims) == len(bones):
                chain["aim"] = dict(zip(bones, aims, strict=True))
    return [
        POSE_MAP_FIELD_UNUSED.note(f"`{name}` has no effect: {why}", at / name, fix="remove it")
        for owner, at in owners
        for name, why in _UNUSED.items()
        if owner.pop(name, None) is not None
    ]


def _faults(mapping: PoseMap, rig: Rig, root: Place) -> Iterator[Finding]:
    if not mapping.chains:
        fix = "add one, or delete the file to have the automatic map again"
        yield POSE_MAP_INVALID.fail("the map has no chains", root / "chains", fix=fix)
    seen: set[str] = set()
    for index, chain in enumerate(mapping.chains):
        at = root / "chains" / index
        yield from _chain_faults(chain, rig, at)
        for place, bone in enumerate(chain.bones):
            if bone in seen:
                message = f'bone "{bone}" follows two segments'
                yield POSE_MAP_INVALID.fail(message, at / "bones" / place, fix="leave it in one chain only")
            seen.add(bone)
    if mapping.translate:
        yield from _travel_faults(mapping.translate, rig, root / "translate")


def _chain_faults(chain: Chain, rig: Rig, at: Place) -> Iterator[Finding]:
    names = [each.name for each in rig.model.bones]
    if not chain.bones or len(chain.joints) != len(chain.bones) + 1:
        message = f"the chain has {len(chain.bones)} bones and {len(chain.joints)} joints"
        fix = "give at least one bone, and one joint more than bones"
        yield POSE_MAP_INVALID.fail(message, at / "joints", fix=fix)
    for index, joint in enumerate(chain.joints):
        yield from _unknown(joint, _KNOWN_JOINTS, "joint", at / "joints" / index)
        if index and joint == chain.joints[index - 1]:
            message = f'the segment from "{joint}" to itself has no direction'
            yield POSE_MAP_INVALID.fail(message, at / "joints" / index, fix="name the next joint along")
    for field, stated in (("aim", chain.aim), ("range", chain.range)):
        for bone in stated:
            yield from _unknown(bone, chain.bones, "chain bone", at / field / bone)
    for bone, (low, high) in chain.range.items():
        if low > high:
            message = f"the range runs from {low:g} down to {high:g}"
            yield POSE_MAP_INVALID.fail(message, at / "range" / bone, fix="put the smaller angle first")
    for index, bone in enumerate(chain.bones):
        yield from _unknown(bone, names, "bone", at / "bones" / index)
        try:
            if bone in names and abs(setup_aim(rig, chain, bone)) < _NO_LENGTH:
                message = f'the aim of "{bone}" has no direction in the setup pose'
                yield POSE_MAP_INVALID.fail(message, at / "aim" / bone, fix="name two points that are apart")
        except KeyError as error:
            yield from _unknown(error.args[0], names, "bone", at / "aim" / bone)


def _travel_faults(travel: Translate, rig: Rig, at: Place) -> Iterator[Finding]:
    names = [each.name for each in rig.model.bones]
    yield from _unknown(travel.bone, names, "bone", at / "bone")
    yield from _unknown(travel.joint, _KNOWN_JOINTS, "joint", at / "joint")


def _unknown(name: str, known: list[str] | tuple[str, ...], noun: str, at: Place) -> Iterator[Finding]:
    if name not in known:
        message = f'the map names "{name}", which is no {noun}'
        yield POSE_MAP_INVALID.fail(message, at, found=name, fix=suggest(name, known, noun))
