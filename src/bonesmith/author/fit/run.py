"""`fit`, end to end: track the frames, key the poses, judge the keys, and write them."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.fit.codes import FIT_IMAGE_UNSEEN, FIT_VIEWPORT_SOLVED
from bonesmith.author.fit.framing import check_size, solved_viewport
from bonesmith.author.fit.keying.keyed import keyed
from bonesmith.author.fit.options import Options
from bonesmith.author.fit.report import (
    AnimationFit,
    frame_fits,
    remarks,
    unexplained_in,
    visibility_by_slot,
    worst_frames,
)
from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.fit.sources import Source, read_sources
from bonesmith.author.fit.track import track
from bonesmith.author.motion_file import MotionFile, key_count, stamped
from bonesmith.author.trial import Json, Trial, trial_of
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, failed
from bonesmith.base.names import listed
from bonesmith.base.pixels import Pixels
from bonesmith.base.progress import Progress, unwatched
from bonesmith.base.scratch import temporary_folder
from bonesmith.formats.meta import relative_path
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.spec.write import encode_spec
from bonesmith.pipeline.drafts import drafted
from bonesmith.pipeline.pictures import write_picture

RIG_FILE, MOTION_FILE, PICTURE_FILE = "rig.json", "motion.json", "fit.png"


class Fitted(Struct, frozen=True):
    """`motion` is None if the frames were refused. `picture` shows the worst of them either way."""

    rig: Path | None
    motion: Path | None
    picture: Path
    skin: str | None
    animations: list[AnimationFit]
    unseen: list[str] = []


class _Keyed(Struct):
    animations: Json
    fits: list[AnimationFit]
    picture: Pixels
    findings: list[Finding]


def fit_motion(
    rig: Path, frames: Path, out: Path, options: Options, advance: Progress = unwatched
) -> tuple[Fitted, list[Finding]]:
    """Adds an animation for each shot to the motion spec `out`, or starts one. Raises `Refused`."""
    options.check()
    sources, findings = read_sources(frames, options)
    file = MotionFile(out, "fit")
    for source in sources:
        file.claim(source.shot.name, options.force)
    with trial_of(rig, file.data, shown(out)) as trial:
        bare = trial.rig({source.shot.name: {"duration": 0} for source in sources})
        subject = Subject(bare.model, bare.export, options.skin or sources[0].skin or bare.poser.skin)
        if options.viewport and (view := sources[0].shot.viewport):
            check_size(subject, view)
        findings += _frame(subject, sources)
        made = _keyed(trial, subject, sources, _tracked(subject, sources, advance), options)
        picture = out.with_name(f"{out.stem}.{PICTURE_FILE}")
        write_picture(picture, made.picture)
        if is_sound := not failed(made.findings):
            file.write(trial, made.animations)
    return Fitted(
        rig, out if is_sound else None, picture, subject.poser.skin, made.fits
    ), findings + made.findings


def fit_rig(
    images: Path, frames: Path, out: Path, options: Options, advance: Progress = unwatched
) -> tuple[Fitted, list[Finding]]:
    """Drafts both specs in the folder `out`, from loose images and frames. Raises `Refused`."""
    from bonesmith.author.fit.zero.run import draft_rig

    options.check()
    sources, findings = read_sources(frames, options)
    with temporary_folder() as folder:
        draft = draft_rig(images, [source.shot for source in sources], folder, advance)
        spec = folder / RIG_FILE
        spec.write_bytes(encode_spec(draft.rig))
        with trial_of(spec, None, shown(out / MOTION_FILE)) as trial:
            made = _keyed(trial, draft.subject, sources, draft.tracked, options)
            findings += made.findings
            if failed(findings):
                write_picture(out / PICTURE_FILE, made.picture)
                return Fitted(None, None, out / PICTURE_FILE, None, made.fits, draft.unseen), findings
            trial.gate(made.animations)
    with drafted(out, force=options.force) as stage:
        (stage / RIG_FILE).write_bytes(
            encode_spec(draft.rig | {"images": relative_path(images.resolve(), out)})
        )
        (stage / MOTION_FILE).write_bytes(encode_spec(trial.motion | {"animations": made.animations}))
        (stage / PICTURE_FILE).write_bytes(encode_png(made.picture))
    if draft.unseen:
        message, fix = f"no frame shows {listed(draft.unseen)}", "to use one, add it to the rig's skin"
        findings.append(FIT_IMAGE_UNSEEN.note(message, Place(shown(images)), found=draft.unseen, fix=fix))
    return Fitted(
        out / RIG_FILE, out / MOTION_FILE, out / PICTURE_FILE, None, made.fits, draft.unseen
    ), findings


def _frame(subject: Subject, sources: list[Source]) -> list[Finding]:
    """Gives a viewport to each shot that has none."""
    findings = []
    for source in sources:
        if source.shot.viewport is None:
            view = solved_viewport(subject, source.shot, source.origin)
            source.shot = replace(source.shot, viewport=view)
            box = ",".join(f"{each:.6g}" for each in (view.x, view.y, view.width, view.height))
            where = (
                "its origin is the sheet's" if source.origin else "the figure is taken to stand as at setup"
            )
            message = f'"{source.shot.name}" has {view.scale:.4g} pixels a unit, and {where}'
            fix = f"to place it otherwise, change --viewport={box}"
            findings.append(FIT_VIEWPORT_SOLVED.note(message, source.place, fix=fix))
    return findings


def _tracked(subject: Subject, sources: list[Source], advance: Progress) -> list[Tracked]:
    counts = [len(source.shot.pictures) for source in sources]

    def one(number: int, shot: Shot) -> Tracked:
        before = sum(counts[:number])
        return track(
            subject,
            shot,
            lambda done, total: advance(before + counts[number] * done // max(total, 1), sum(counts)),
        )

    return [one(number, source.shot) for number, source in enumerate(sources)]


def _keyed(
    trial: Trial, subject: Subject, sources: list[Source], tracks: list[Tracked], options: Options
) -> _Keyed:
    shots = [source.shot for source in sources]
    animations = {
        shot.name: stamped(
            keyed(subject, shot, tracked, options.tolerance) | {"note": "Fitted to frames."}, "fit"
        )
        for shot, tracked in zip(shots, tracks, strict=True)
    }
    built = trial.rig(animations)
    moving = Subject(built.model, built.export, subject.poser.skin)
    fits, findings = [], []
    for source, tracked in zip(sources, tracks, strict=True):
        shot, animation = source.shot, animations[source.shot.name]
        fit = AnimationFit(
            name=shot.name,
            duration=animation["duration"],
            loop=bool(animation.get("loop")),
            keys=key_count(animation),
            viewport=tracked.viewport,
            frames=frame_fits(moving, shot, tracked.viewport),
            visibility=visibility_by_slot(subject, tracked),
        )
        fits.append(fit)
        findings += remarks(fit, unexplained_in(subject, shot, tracked), source.place)
    return _Keyed(animations, fits, worst_frames(moving, shots, fits), findings)
