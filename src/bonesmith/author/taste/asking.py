"""Planning a round of questions, and answering it by measurement."""

from collections.abc import Callable, Mapping

from bonesmith.author.evolve.terms import Judge
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.taste.bases import remade
from bonesmith.author.taste.codes import TASTE_ANSWERED, TASTE_FEW_PAIRS, TASTE_MIXED
from bonesmith.author.taste.pairs import choose_pairs
from bonesmith.author.taste.record import Record
from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.pref_file import Base, Choice, Chooser, Side
from bonesmith.formats.sprites.sprite import Sprite

PAIRS = 20


def roomy_poser(sprite: Sprite, rig: PartRig) -> Poser:
    """With a margin for the widest style."""
    return Poser(sprite, rig, pad=max(sprite.width, sprite.height) // 2)


def plan(
    record: Record,
    poser: Poser,
    bases: Mapping[Base, Motion],
    *,
    total: int | None,
    by: Chooser,
    seed: int,
    amount: float,
    min_diff: float,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Finding]:
    """Brings the file up to `total` pairs. Pairs already in it stay, so the same call again resumes."""
    before = record.read()
    at = Place(before.file)
    if any(answer.by != by for answer in before.answers):
        whose = "a person's choices" if by == "auto" else "the choices of --auto"
        raise Refused(TASTE_MIXED.fail(f"this file holds {whose}", at, fix="choose another --out"))
    held = len(before.pairs)
    wanted = max(0, (total or held or PAIRS) - held)
    limits.TASTE_PAIRS.check(wanted, Place(), "lower --pairs")
    pairs = choose_pairs(
        poser,
        bases,
        wanted,
        seed=seed,
        amount=amount,
        min_diff=min_diff,
        asked=before.pairs,
        progress=progress,
    )
    findings = list(before.findings)
    if len(pairs) < wanted:
        message = (
            f"{len(pairs)} of the {wanted} pairs wanted differ in {min_diff:.0%} of their pixels or more"
        )
        fix = "raise --amount or lower --min-diff; `bonesmith sprite rig` shows whether the limbs can move"
        if not pairs and not before.unanswered:
            raise Refused(
                TASTE_FEW_PAIRS.fail(message, Place(poser.rig.file), fix=fix, found=0, required=wanted)
            )
        findings.append(
            TASTE_FEW_PAIRS.warn(message, Place(poser.rig.file), fix=fix, found=len(pairs), required=wanted)
        )
    if not wanted:
        left = len(before.unanswered)
        message = f"the file has {held} pairs already, " + (
            f"and resumes with {left}" if left else "all answered"
        )
        fix = f"for new pairs, raise --pairs above {held} or choose another --out"
        findings.append(TASTE_ANSWERED.note(message, at, fix=fix))
    if pairs or before.unanswered:
        record.prepare(pairs)
    return findings


def answer_by_fitness(record: Record, poser: Poser) -> None:
    """Gives each open pair to the motion that the search would score higher."""
    judge, pairs = Judge(poser.sprite, poser.rig), record.read().unanswered
    motions = remade((each for pair in pairs for each in (pair.left, pair.right)), record.path, poser)
    totals = [judge.terms(motion).total for motion in motions]
    sides = map(_better, totals[::2], totals[1::2])
    record.answer(*(Choice(pair, side, by="auto") for pair, side in zip(pairs, sides, strict=True)))


def _better(left: float, right: float) -> Side:
    return "same" if left == right else "left" if left > right else "right"
