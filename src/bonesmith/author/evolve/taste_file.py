"""A fitted taste, and `taste.json`, which stores it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from bonesmith.author.evolve.features import TASTE_AXES
from bonesmith.base.codes import FIELD_UNKNOWN, FIELD_VALUE
from bonesmith.base.files import shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.names import suggest
from bonesmith.base.shapes import strictly
from bonesmith.formats.pictures.seal import sealed_json

# Far beyond any feature or weight, and small enough that no product of them overflows.
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Count = Annotated[int, Meta(ge=0)]
Status = Literal["clear", "weak", "unvaried", "UNSTABLE"]


class Weight(Struct, frozen=True, forbid_unknown_fields=True):
    """What one feature is worth, and the evidence for it.

    `weight` is in log-odds of being chosen for each unit of the feature, and `error` is its standard error.
    `least` and `most` bound the values that were seen. `mean_difference` is winner minus loser, over all
    choices. `won_with_more` and `won_with_less` count the choices in which the two differed.
    """

    weight: Number
    least: Number
    most: Number
    error: Number = 0.0
    mean_difference: Number = 0.0
    won_with_more: Count = 0
    won_with_less: Count = 0
    status: Status = "clear"


class Taste(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`agreement` is the share of the `choices` that the weights explain."""

    format: Literal["taste/1"]
    weights: dict[str, Weight]
    choices: Count | None = None
    agreement: Number | None = None
    generator: str | None = None

    @property
    def reach(self) -> float:
        """The log-odds by which the ideal walk beats one in the middle of what was seen."""
        return sum(abs(each.weight) * (each.most - each.least) / 2 for each in self._trusted().values())

    def liking(self, features: Mapping[str, float]) -> float:
        """From -1 to 1. Nothing is gained beyond the range that was seen, and a faint taste stays faint."""
        odds = sum(
            each.weight * (min(max(features[name], each.least), each.most) - (each.least + each.most) / 2)
            for name, each in self._trusted().items()
        )
        return odds / max(self.reach, 1.0)

    def _trusted(self) -> dict[str, Weight]:
        return {name: each for name, each in self.weights.items() if each.status != "UNSTABLE"}


def taste_json(taste: Taste) -> bytes:
    return sealed_json(msgspec.json.format(msgspec.json.encode(taste), indent=2))


def read_taste(path: Path) -> Taste:
    if path.suffix.lower() == ".pref":
        fix = f"fit them first: bonesmith evolve fit {shown(path)} --out taste.json"
        raise Refused(FIELD_VALUE.fail("these are choices, not a fitted taste", Place(shown(path)), fix=fix))
    file = read_json(path)
    taste = strictly(file, Taste, "taste/1")
    faults = []
    for name, each in taste.weights.items():
        at = file.root / "weights" / name
        if name not in TASTE_AXES:
            fix = suggest(name, TASTE_AXES, "feature")
            faults.append(FIELD_UNKNOWN.fail(f'a taste has no weight for "{name}"', at, fix=fix, found=name))
        elif each.least > each.most:
            faults.append(FIELD_VALUE.fail('"least" is above "most"', at / "least", fix="swap them"))
    if faults:
        raise Refused(*file.with_lines(faults))
    return taste
