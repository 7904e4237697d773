"""Drafting a rig, trying it, and changing the draft until it passes."""

from pathlib import Path

from bonesmith.author.animate import run as animating
from bonesmith.author.animate.options import Options
from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.bars import Bar, measure_bars
from bonesmith.author.parts.drafting import IMAGES, Choices, Draft, draft_rig
from bonesmith.author.parts.ranges import NEEDED, kind_of, measure_ranges
from bonesmith.author.trial import Json, Trial, flaws, trial_of
from bonesmith.base.files import native
from bonesmith.base.findings import Refused
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.spec.write import encode_spec
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE

_MOST_ROUNDS = 8
# Halving a part's inertia more often than this leaves no motion worth its bones.
_SLACKEST = 0.25


class Repairer:
    """Writes into `folder`. `repairs` says in words what each change was, and why."""

    def __init__(self, body: Anatomy, choices: Choices, folder: Path) -> None:
        self._body, self._choices, self._folder = body, choices, folder
        self.repairs: list[str] = []

    def run(self) -> None:
        """Leaves rig.json, motion.json and the images."""
        for done in range(_MOST_ROUNDS):
            draft, made = self._write(), len(self.repairs)
            with trial_of(self._folder / RIG_FILE) as trial:
                try:
                    idle = self._try(trial, draft, may_repair=done < _MOST_ROUNDS - 1)
                except Refused as refusal:
                    if done == _MOST_ROUNDS - 1 or not self._simplify(refusal):
                        raise
            if len(self.repairs) == made:
                break
        self._write()
        (self._folder / MOTION_FILE).write_bytes(encode_spec(trial.motion | {"animations": {"idle": idle}}))

    def _write(self) -> Draft:
        rigid = set(self._choices.rigid)
        draft, images = draft_rig(self._body, self._choices), self._folder / IMAGES
        self.repairs += [
            f'"{name}" is rigid, to stay within the triangles' for name in sorted(self._choices.rigid - rigid)
        ]
        images.mkdir(exist_ok=True)
        for name, pixels in draft.images.items():
            if not (images / native(name)).exists():
                (images / native(name)).write_bytes(encode_png(pixels))
        (self._folder / RIG_FILE).write_bytes(encode_spec(draft.rig))
        return draft

    def _simplify(self, refusal: Refused) -> bool:
        """A part that cannot be meshed becomes rigid."""
        pointers = [(each.pointer or "").split("/") for each in refusal.findings if each.severity == "fail"]
        names = {
            steps[3] for steps in pointers if steps[1:3] == ["skins", "default"] and "generator" in steps
        } - self._choices.rigid
        self._choices.rigid |= names
        self.repairs += [
            f'"{name}" is rigid, as it cannot be meshed in its share of the triangles'
            for name in sorted(names)
        ]
        return bool(names)

    def _try(self, trial: Trial, draft: Draft, *, may_repair: bool) -> Json:
        """Returns the idle."""
        ranges = measure_ranges(trial)
        self._choices.ranges = {bone: (each.low, each.high) for bone, each in ranges.items()}
        idle = animating.draft(trial, "idle", "idle", Options()).animation
        if not may_repair:
            return idle
        for bone, each in ranges.items():
            if (
                each.is_torn
                and min(-each.low, each.high) < NEEDED[kind_of(bone)]
                and bone not in self._choices.caps
            ):
                self._choices.caps.add(bone)
                if f"{bone}_cap" in draft_rig(self._body, self._choices).bindings:
                    self.repairs.append(
                        f'"{bone}_cap" fills the joint of "{bone}", which opened outside '
                        f"{each.low} to {each.high} degrees"
                    )
        self._mend_bars(
            measure_bars(
                trial.rig({"idle": idle}), trial.spec.value.figure, [each.art for each in self._body.parts]
            ),
            draft,
        )
        if any(each.springs for each in draft.bindings.values()):
            self._calm_springs(trial, draft)
        return idle

    def _mend_bars(self, bars: list[Bar], draft: Draft) -> None:
        for bar in (each for each in bars if each.status == "FAIL"):
            if bar.name == "BLINK_NO_HOLE" and "eye" not in self._choices.steady:
                self._choices.steady.add("eye")
                self.repairs.append(f'the eyes do not blink, as there is no face behind "{bar.subject}"')
            elif bar.name in ("TEXTURE_STRETCH", "TIP_OVER_ROOT", "CHAIN_LAG"):
                for name, binding in draft.bindings.items():
                    if binding.springs and bar.subject in (
                        name,
                        *(link for chain in binding.springs for link in chain),
                    ):
                        self._stiffen(name, 0, f"it missed {bar.name}")

    def _calm_springs(self, trial: Trial, draft: Draft) -> None:
        """By the liveliest thing that the figure can be asked to do."""
        preset = "jump" if sum(each.kind == "leg" for each in self._body.limbs) > 1 else "hit"
        rig = trial.rig({preset: animating.first_try(trial, preset)})
        for sighting in flaws(rig, preset):
            name = sighting.slots[0] if sighting.slots else ""
            if (
                name in draft.bindings
                and draft.bindings[name].springs
                and sighting.code.name[:3] in ("M03", "M07", "M09")
            ):
                self._stiffen(
                    name, self._choices.stiffness.get(name, 1) / 2, f"a {preset} gave {sighting.code.name}"
                )

    def _stiffen(self, name: str, stiffness: float, why: str) -> None:
        self._choices.stiffness[name] = stiffness if stiffness >= _SLACKEST else 0
        how = f"swings {stiffness:.0%} as much" if stiffness >= _SLACKEST else "has no springs"
        self.repairs.append(f'"{name}" {how}, as {why}')
