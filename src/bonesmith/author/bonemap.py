"""Which of a rig's bones play the standard ones."""

from pathlib import Path

from bonesmith.author.codes import BONES_UNMAPPED
from bonesmith.author.parts.naming import role_named, side_named
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.names import suggest
from bonesmith.base.shapes import strictly
from bonesmith.formats.roles import ARM, LEG, SIDES, STANDARD_BONES, unnumbered, words_in
from bonesmith.judge.lint.rig import Rig

BoneMap = dict[str, int]
"""From a standard name to a bone's index. A limb is there whole, or not at all."""

_HELPERS = frozenset("ik target ctrl control pole goal aim constraint".split())
_ROLES = {
    "upper_arm": ("upper_arm", "arm"),
    "thigh": ("thigh", "leg"),
    "hip": ("pelvis",),
    "chest": ("torso",),
}


def map_bones(rig: Rig, stated: Path | None = None) -> BoneMap:
    """By the standard names, then by common ones. `stated` is a JSON object that overrules both."""
    names = {bone.name: index for index, bone in enumerate(rig.model.bones)}
    found = _Finder(rig).by_common_names() | {
        name: index for name, index in names.items() if unnumbered(name) in STANDARD_BONES
    }
    found |= _read(stated, names) if stated else {}
    for limb in (ARM, LEG):
        for suffix in {name.rpartition("_")[2] for name in found if name.startswith(limb)}:
            if not all(f"{bone}_{suffix}" in found for bone in limb):
                found = {
                    name: index
                    for name, index in found.items()
                    if name not in [f"{bone}_{suffix}" for bone in limb]
                }
    return found


def _read(path: Path, names: dict[str, int]) -> BoneMap:
    file = read_json(path)
    stated, faults = strictly(file, dict[str, str]), []
    for role, name in stated.items():
        for word, known, noun in ((role, STANDARD_BONES, "standard bone"), (name, names, "bone")):
            if word not in known:
                message = f'the map names "{word}", which is no {noun}'
                faults.append(
                    BONES_UNMAPPED.fail(message, file.root / role, found=word, fix=suggest(word, known, noun))
                )
    if faults:
        raise Refused(*file.with_lines(faults))
    return {role: names[name] for role, name in stated.items()}


class _Finder:
    def __init__(self, rig: Rig) -> None:
        self._rig, self._bones = rig, rig.model.bones
        self._roles = [
            None if words_in(each.name) & _HELPERS else role_named(each.name) for each in self._bones
        ]

    def by_common_names(self) -> BoneMap:
        found = {
            name: first[0] for name in ("hip", "chest", "neck", "head") if (first := self._topmost(name))
        }
        for limb in (ARM, LEG):
            chains = [chain for root in self._topmost(limb[0]) if (chain := self._chain(root, limb))][:2]
            for chain, side in zip(self._by_side(chains), SIDES, strict=False):
                found |= {f"{bone}_{side}": index for bone, index in zip(limb, chain, strict=True)}
        if "hip" not in found and {"thigh_r", "thigh_l"} <= found.keys():
            shared = [
                each
                for each in self._rig.lineage(found["thigh_r"])
                if each in self._rig.lineage(found["thigh_l"])
            ]
            found |= {"hip": shared[0]} if shared else {}
        return {name: index for name, index in found.items() if name == "hip" or index != found.get("hip")}

    def _topmost(self, name: str) -> list[int]:
        """A collarbone is passed over for the arm that hangs from it."""
        fitting = [at for at, role in enumerate(self._roles) if role in _ROLES.get(name, (name,))]
        forearms = [self._rig.lineage(at) for at, role in enumerate(self._roles) if role == "forearm"]
        collars = (
            {
                line[2]
                for line in forearms
                if len(line) > 2 and line[1] in fitting and "shoulder" in words_in(self._bones[line[2]].name)
            }
            if name == "upper_arm"
            else set()
        )
        fitting = [at for at in fitting if at not in collars]
        return [at for at in fitting if not set(self._rig.lineage(at)[1:]) & set(fitting)]

    def _chain(self, root: int, limb: tuple[str, ...]) -> list[int] | None:
        chain = [root]
        for role in limb[1:]:
            below = [at for at in range(len(self._bones)) if chain[-1] in self._rig.lineage(at)[1:]]
            if not below:
                return None
            chain.append(next((at for at in below if self._roles[at] == role), below[0]))
        return chain

    def _by_side(self, chains: list[list[int]]) -> list[list[int]]:
        """The near one is the right, as art faces right. Else that is the one on the picture's left."""

        def place(chain: list[int]) -> tuple[bool, float]:
            return side_named(self._bones[chain[0]].name) == "far", self._rig.setup.origins[0, chain[0], 0]

        return sorted(chains, key=place)
