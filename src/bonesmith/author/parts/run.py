"""The stages of `parts`, each from files to files in one project folder."""

import os
from pathlib import Path

from msgspec import Struct

from bonesmith.author.parts import codes
from bonesmith.author.parts.anatomy import Given, study
from bonesmith.author.parts.assemble import assemble
from bonesmith.author.parts.bars import Bar, measure_bars
from bonesmith.author.parts.config import BLANK, CONFIG_FILE, Corrections, read_config
from bonesmith.author.parts.drafting import Choices
from bonesmith.author.parts.naming import slug
from bonesmith.author.parts.part import Assembly
from bonesmith.author.parts.previews import PREVIEW, write_previews
from bonesmith.author.parts.repairing import Repairer
from bonesmith.author.parts.sketch import Sketch
from bonesmith.author.parts.storing import LAYERS, read_assembly, write_assembly
from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.base.output import staged
from bonesmith.engine.layout import Kind
from bonesmith.engine.load import load
from bonesmith.formats.keypoints import encode_keypoints, joint_named, read_keypoints
from bonesmith.formats.layers.codes import KEYPOINTS_UNFIT
from bonesmith.formats.layers.layer import Fate
from bonesmith.formats.meta import read_meta
from bonesmith.formats.roles import ARM_JOINTS, LEG_JOINTS, SIDES, Facing
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.judge.lint.rig import Rig
from bonesmith.pipeline.build import build
from bonesmith.pipeline.drafts import drafted
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE
from bonesmith.pipeline.lint import lint

BUILD, KEYPOINTS_FILE = "build", "keypoints.json"
_JOINTS = ("neck", *(f"{side}_{joint}" for side in SIDES for joint in (*ARM_JOINTS, *LEG_JOINTS)))


class Assembled(Struct):
    """`recomposite` is the mean difference of the stacked parts from the source, of 255."""

    parts: dict[str, str | None]
    layers: list[Fate]
    recomposite: float


class Proposed(Struct):
    """`joints` are in source pixels, and `ranges` in degrees. `slack` is how much longer each leg can get."""

    facing: Facing
    joints: dict[str, tuple[float, float]]
    ranges: dict[str, tuple[float, float]]
    slack: dict[str, float]
    repairs: list[str]


class Checked(Struct):
    bones: int
    triangles: int
    springs: int
    bars: list[Bar]
    pictures: list[Path]


class Wishes(Struct, frozen=True):
    """The flags of `parts propose`. They overrule `parts.json`."""

    keypoints: Path | None = None
    scale: float | None = None
    triangles: int | None = None
    facing: Facing | None = None
    force: bool = False


def assemble_into(
    source: Path, out: Path, painting: Path | None = None, head: Path | None = None, *, force: bool = False
) -> tuple[Assembled, list[Finding]]:
    """Writes `out/layers`, and a blank `parts.json` if there is none."""
    assembly, findings = assemble(source, read_config(out), painting, head)
    return _store(assembly, out, force), findings


def propose(out: Path, wishes: Wishes) -> tuple[Proposed, list[Finding]]:
    """From `out/layers` to the specs, their images and the keypoints."""
    return _propose(read_assembly(out), read_config(out), out, wishes, Place(shown(out / LAYERS)))


def build_parts(
    source: Path, out: Path, painting: Path | None, head: Path | None, wishes: Wishes
) -> tuple[Assembled, Proposed, list[Finding]]:
    """Both of those. If either refuses, nothing is written."""
    corrections = read_config(out)
    assembly, findings = assemble(source, corrections, painting, head)
    proposed, more = _propose(assembly, corrections, out, wishes, Place(shown(source)))
    return _store(assembly, out, wishes.force), proposed, findings + more


def check_parts(out: Path) -> tuple[Checked | None, list[Finding]]:
    """Builds the specs as they stand, holds the rig to the bars and to lint, and draws it."""
    specs = read_specs(out / RIG_FILE, out / MOTION_FILE)
    outcome = build(specs, out / BUILD, "rig-play")
    findings = [each for each in outcome.findings if not each.code.startswith("CE_MESH_")]
    if not outcome.ok:
        return None, findings
    skeleton = find_skeleton(out / BUILD)
    model, export = load(skeleton)
    rig = Rig(model, export, read_meta(skeleton), None)
    bars = measure_bars(rig, specs.rig.value.figure, [each.art for each in read_assembly(out).parts])
    findings += [_shortfall(each, specs.rig.root) for each in bars if each.status == "FAIL"]
    pictures, remarks = write_previews(rig, skeleton, out / PREVIEW)
    triangles = sum(each.corner_count // 3 for each in model.attachments if each.kind == Kind.MESH)
    _, flaws = lint(skeleton, loaded=(model, export))
    return Checked(
        len(model.bones), triangles, model.spring_count, bars, pictures
    ), findings + flaws + remarks


def _store(assembly: Assembly, out: Path, force: bool) -> Assembled:
    with drafted(out / LAYERS, force=force) as stage:
        write_assembly(assembly, stage)
    if not os.path.lexists(out / CONFIG_FILE):
        with staged(out, lambda path: False) as stage:
            (stage / CONFIG_FILE).write_bytes(BLANK)
    return Assembled({each.name: each.role for each in assembly.parts}, assembly.fates, assembly.error)


def _propose(
    assembly: Assembly, corrections: Corrections, out: Path, wishes: Wishes, at: Place
) -> tuple[Proposed, list[Finding]]:
    config, given = corrections.config, _given(wishes.keypoints, corrections, assembly)
    scale = wishes.scale or config.scale or 1.0
    limits.LAYER_PIXELS.check(
        sum(each.art.pixels.size / 4 for each in assembly.parts) * scale**2, at, "lower --scale"
    )
    body, findings = study(assembly.parts, given, wishes.facing or config.facing, at)
    findings += _stray_roots(assembly, body.sketch, corrections.root / "layers")
    choices = Choices(
        slug(shown(out.resolve().name)),
        scale,
        config.triangles if wishes.triangles is None else wishes.triangles,
    )
    joints = {name: (round(each.real, 2), round(each.imag, 2)) for name, each in body.joints().items()}
    with drafted(out, force=wishes.force) as stage:
        repairer = Repairer(body, choices, stage)
        repairer.run()
        source = (
            "given"
            if joints.keys() <= given.joints.keys()
            else "found from the art" + ", and given" * bool(given.joints)
        )
        (stage / KEYPOINTS_FILE).write_bytes(
            encode_keypoints(joints, (assembly.width, assembly.height), source)
        )
    fix = "nothing; to choose otherwise, edit rig.json or set the layer's material in parts.json"
    findings += [
        codes.PARTS_REPAIRED.note(each, Place(shown(out / RIG_FILE)), fix=fix) for each in repairer.repairs
    ]
    slack = {
        f"leg_{leg.side}{leg.number}": round(
            scale
            * (
                abs(leg.points[1] - leg.points[0])
                + abs(leg.points[2] - leg.points[1])
                - abs(leg.points[2] - leg.points[0])
            ),
            2,
        )
        for leg in body.limbs
        if leg.kind == "leg"
    }
    return Proposed(
        body.facing, joints, choices.ranges, slack, repairer.repairs
    ), corrections.file.with_lines(findings)


def _given(path: Path | None, corrections: Corrections, assembly: Assembly) -> Given:
    joints, places, has_true_sides = {}, {}, True
    if path is not None:
        stated, size = read_keypoints(path), (assembly.width, assembly.height)
        if stated.size not in (None, size):
            message = (
                f"these keypoints are for a picture of {stated.size[0]}x{stated.size[1]}, and "
                f"the art is {size[0]}x{size[1]}"
            )
            fix = (
                "scale them to the art; for See-through's square, give the --painting that they were made on"
            )
            raise Refused(
                KEYPOINTS_UNFIT.fail(
                    message, Place(shown(path)), found=list(stated.size), required=list(size), fix=fix
                )
            )
        joints, places, has_true_sides = (
            dict(stated.joints),
            dict.fromkeys(stated.joints, Place(shown(path))),
            stated.has_true_sides,
        )
    for name, point in corrections.config.joints.items():
        at = corrections.root / "joints" / name
        if joint_named(name) != name:
            fault = codes.PARTS_CONFIG.fail(
                f'there is no joint "{name}"', at, found=name, fix=suggest(name, _JOINTS, "joint")
            )
            raise Refused(*corrections.file.with_lines([fault]))
        joints[name], places[name] = point, at
    return Given({name: complex(*point) for name, point in joints.items()}, places, has_true_sides)


def _stray_roots(assembly: Assembly, sketch: Sketch, at: Place) -> list[Finding]:
    findings = []
    for part in assembly.parts:
        if (root := part.root) is None:
            continue
        nearest = sketch.nearest(sketch.mask(part), root)
        if (gap := abs(nearest - root)) > 1.5 * sketch.cell:
            message = (
                f'the root of "{part.name}" at ({root.real:g}, {root.imag:g}) lies {gap:.0f} px off its art'
            )
            fix = (
                "give a source pixel, y down, and not a place on the grid of bones.png; "
                f"the nearest art is at ({nearest.real:.0f}, {nearest.imag:.0f})"
            )
            findings.append(codes.PARTS_JOINT_OFF_ART.warn(message, at, found=round(gap, 1), fix=fix))
    return findings


def _shortfall(bar: Bar, at: Place) -> Finding:
    message = (
        f"{bar.name} is {bar.found:g}"
        + (f' for "{bar.subject}"' if bar.subject else "")
        + f", and should be {bar.required}"
    )
    fix = "open preview/bones.png; move a joint or change a role in parts.json, and build again"
    return codes.PARTS_BELOW_BAR.warn(message, at, found=bar.found, required=bar.required, fix=fix)
