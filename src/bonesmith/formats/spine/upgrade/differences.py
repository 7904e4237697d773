"""Where Spine 4.3 and an older runtime play the same data differently.

Only posing could tell whether a difference shows, so each test asks whether the keys could bring it
about. The data is 4.3 data either way: an upgraded file's, or a build's on its way to 4.2.
"""

from collections.abc import Iterator

from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.attachments import entries
from bonesmith.formats.spine.upgrade.amends import ANGLES, SCALES, Amends, is_amended
from bonesmith.formats.spine.upgrade.codes import VERSION_PLAYS_DIFFERENTLY
from bonesmith.formats.spine.upgrade.order import Order

Difference = tuple[str, str]
"""What differs, and what to do about it."""

_LOOK = "check it with `bonesmith render`"


def differences(document: spine.Document, version: str, root: Place) -> Iterator[Finding]:
    """`document` is sound, and `version` is the older line. The findings point into the 4.3 data."""
    at = root / "constraints"
    springs = {each.name: index for index, each in enumerate(document.constraints) if each.type == "physics"}
    if springs:
        yield VERSION_PLAYS_DIFFERENTLY.warn(
            f"Spine {version} and 4.3 step physics differently, so the same settings swing differently: "
            f"{listed(list(springs))}",
            at / next(iter(springs.values())),
            found=list(springs),
            fix="judge the motion in the version that the game runs; the settings are unchanged, "
            "so a 4.2 rig built with `--target 4.2` plays as it did",
        )
    yield from _sequences(document, version, root)
    if not document.constraints:
        return
    comparison = _Comparison(document, version)
    for index, constraint in enumerate(document.constraints):
        for what, fix in comparison.of(constraint, index):
            message = f'{constraint.type} constraint "{constraint.name}" may play differently: {what}'
            yield VERSION_PLAYS_DIFFERENTLY.warn(message, at / index, found=constraint.name, fix=fix)


def _sequences(document: spine.Document, version: str, root: Place) -> Iterator[Finding]:
    among = entries(document, root)
    for entry in among.values():
        link = entry.attachment
        if link.is_linked and link.timelines and link.sequence:
            frames = among[entry.source].attachment.sequence
            if frames and frames.count != link.sequence.count:
                yield VERSION_PLAYS_DIFFERENTLY.warn(
                    f"{entry.label} may play differently: 4.3 runs through its own {link.sequence.count} "
                    f"frames, and Spine {version} counted the {frames.count} of its source",
                    entry.place / "sequence",
                    found=link.sequence.count,
                    required=frames.count,
                    fix="give both sequences the same count",
                )


class _Comparison:
    def __init__(self, document: spine.Document, version: str) -> None:
        self.version = version
        self.old = f"Spine {version}"
        self.amends = Amends(document, version)
        self.reach = reach = self.amends.reach
        self.mirrored = reach.with_descendants(
            bone for bone in reach.bones if any(reach.bone(bone, name).low < 0 for name in SCALES)
        )
        self.order = Order(document, version, reach, self.mirrored)

    def of(self, constraint: spine.Constraint, index: int) -> Iterator[Difference]:
        match constraint:
            case spine.IkConstraint():
                yield from self._ik(constraint)
            case spine.TransformConstraint():
                yield from self._mixes(constraint)
                yield from self._local(constraint) if constraint.local_target else self._world(constraint)
            case spine.PathConstraint():
                yield from self._path(constraint)
            case _:
                return
        if what := self.order.difference(constraint, index):
            yield what, f"{_LOOK}; constraints that run from parents to children play alike"

    def _ik(self, ik: spine.IkConstraint) -> Iterator[Difference]:
        if len(ik.bones) != 2 or self.reach.constraint(ik, "mix", ik.mix).is_only(0):
            return
        if not all(self.reach.bone(ik.bones[0], name).is_only(0) for name in ("shearX", "shearY")):
            yield f'4.3 keeps the shear of "{ik.bones[0]}", which {self.old} drops', "remove that shear"
        if self.version == "4.2":
            return
        if partial := [bone for bone in ik.bones if not self.reach.inherits_all(bone)]:
            yield (
                f'4.3 skips a two-bone chain in which "{partial[0]}" does not inherit normally, and '
                f"{self.old} solved it",
                f'set "inherit" of "{partial[0]}" to "normal"',
            )
        keys = (key for timeline in self.reach.keys["ik", ik.name] for key in timeline.keys)
        stretches = ik.stretch or any(key.stretch for key in keys)
        if self.version == "3.8" and stretches and not self.reach.bone(ik.bones[1], "y").is_only(0):
            yield f'to stretch, 4.3 moves "{ik.bones[1]}" to y = 0, and {self.old} did not', _LOOK

    def _mixes(self, transform: spine.TransformConstraint) -> Iterator[Difference]:
        mixes = self.reach.mixes(transform)
        if any(span.low < 0 and self.amends.skips_negative(transform, name) for name, span in mixes.items()):
            yield f"4.3 applies a scale or shear mix below 0, which {self.old} skips", "key 0 instead"
        columns = (timeline.columns()[-1] for timeline in self.reach.keys["transform", transform.name])
        if self.version != "3.8" and "shearY" in mixes and any(len(set(each)) > 1 for each in columns):
            yield (
                f"its mixShearY changes between keys, and the JavaScript runtime of {self.old} holds the "
                "first key's when it reads JSON",
                "nothing, unless the rig was tuned in that runtime or will play in it",
            )

    def _local(self, transform: spine.TransformConstraint) -> Iterator[Difference]:
        mixes = self.reach.mixes(transform)
        if any(self.amends.turns(transform, name) != 0 for name in ANGLES):
            yield f"{self.old} mixes a local angle the short way round, and 4.3 by its numbers", _LOOK
        if not all(self._scales_alike(transform, name) for name in SCALES):
            yield (
                f"{self.old} divides a local scale by the bone's own, and 4.3 does not",
                "keep the constrained bones at scale 1",
            )
        if late := next(iter(self.order.out_of_turn(transform.bones)), None):
            yield (
                f'{self.old} poses "{late}" before its parent has moved, and 4.3 after',
                "list each bone after its parent, or give it a constraint of its own",
            )
        bones = (transform.source, *transform.bones)
        if self.version == "3.8":
            turn = self.reach.bone(transform.source, "rotate")
            is_partial = "rotate" in mixes and not mixes["rotate"].is_only(1)
            if transform.additive and is_partial and not -180 <= turn.low <= turn.high < 180:
                yield f"{self.old} drops whole turns from the source's angle before it mixes it in", _LOOK
            if "shearY" in mixes and not transform.additive:
                yield f"4.3 mixes local shear in at once, and {self.old} adds it up frame by frame", _LOOK
            if mixes.keys() & SCALES and self.mirrored.intersection(transform.bones):
                yield f"4.3 changes a negative local scale, which {self.old} leaves alone", _LOOK
        if moved := [bone for bone in bones if self.amends.is_moved_before(transform, bone)]:
            yield (
                f'it reads the local values of "{moved[0]}" after another constraint has moved it, and '
                f"{self.old} recovers those differently",
                _LOOK,
            )

    def _scales_alike(self, transform: spine.TransformConstraint, name: str) -> bool:
        needed = self.amends.scale_mapping(transform, name)
        if not needed:
            return needed is not None
        return is_amended(transform.properties[name].to[name], needed)

    def _world(self, transform: spine.TransformConstraint) -> Iterator[Difference]:
        shear = self.reach.mixes(transform).get("shearY")
        if shear is None:
            return
        if transform.shear_y and self.mirrored.intersection((transform.source, *transform.bones)):
            yield f"{self.old} reverses the shear offset when the source is mirrored, and 4.3 does not", _LOOK
        if transform.additive and not shear.is_only(1):
            yield (
                f"with a partial shear mix, 4.3 jumps when the source's y axis passes 180 degrees, and "
                f"{self.old} does not",
                "set mixShearY to 0 or 1",
            )

    def _path(self, path: spine.PathConstraint) -> Iterator[Difference]:
        mode = spine.mode_name(path.spacing_mode)
        spacing = self.reach.constraint(path, "spacing", path.spacing)
        spaced = path.bones[:-1] if spine.mode_name(path.rotate_mode) == "tangent" else path.bones
        lengths = [self.reach.bones[bone].length for bone in spaced]
        if mode == "length" and any(0 < length < -spacing.low for length in lengths):
            yield f"4.3 stops a negative spacing at a bone's length, and {self.old} does not", _LOOK
        if self.version != "3.8":
            return
        if mode != "percent" and 0 in lengths and not spacing.is_only(0):
            yield f"4.3 puts the spacing after a bone of length 0, and {self.old} did not", _LOOK
        mixes = (("rotate", path.mix_rotate), ("x", path.mix_x))
        if any(self.reach.constraint(path, name, mix).low < 0 for name, mix in mixes):
            yield f"4.3 applies a mix below 0, which {self.old} may skip", "key 0 instead"
