"""The `skin` flags of bones and constraints, against the lists in the skins."""

from collections.abc import Iterator

from bonesmith.base.findings import Place
from bonesmith.compiler.gate.codes import A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED
from bonesmith.compiler.gate.subject import Subject, Waivable
from bonesmith.formats.spine.document import CONSTRAINT_TYPES


def flags_match_lists(subject: Subject) -> Iterator[Waivable]:
    document, root = subject.document, subject.root
    listed_by: dict[tuple[str, str], str] = {}
    for skin in document.skins:
        for field in ("bones", *CONSTRAINT_TYPES):
            for name in getattr(skin, field):
                listed_by.setdefault((field, name), skin.name)
    # A skin turns on the ancestors of its bones too.
    active = {name for field, name in listed_by if field == "bones"}
    for bone in reversed(document.bones):
        if bone.name in active and bone.parent:
            active.add(bone.parent)
    for index, bone in enumerate(document.bones):
        user = f'bone "{bone.name}"'
        if bone.skin and bone.name not in active:
            yield _never_active(bone.name, user, "bones", root / "bones" / index)
        elif not bone.skin and ("bones", bone.name) in listed_by:
            yield _always_active(bone.name, user, listed_by["bones", bone.name], root / "bones" / index)
    for index, each in enumerate(document.constraints):
        user, lister = f'{each.type} constraint "{each.name}"', listed_by.get((each.type, each.name))
        if each.skin and lister is None:
            yield _never_active(each.name, user, each.type, root / "constraints" / index)
        elif not each.skin and lister is not None:
            yield _always_active(each.name, user, lister, root / "constraints" / index)


def _never_active(name: str, user: str, field: str, at: Place) -> Waivable:
    """Only a warning: a game can list it in a skin that it makes itself."""
    message = f'{user} has "skin": true and no skin lists it, so it is never active'
    fix = f'list it in a skin\'s "{field}", or remove "skin"'
    return Waivable(name, A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED.warn(message, at / "skin", found=True, fix=fix))


def _always_active(name: str, user: str, skin: str, at: Place) -> Waivable:
    message = f'skin "{skin}" lists {user}, which lacks "skin": true and so is active in every skin'
    fix = 'give it "skin": true, or take it off the skin\'s list'
    return Waivable(
        name, A38_SKIN_MEMBERS_ARE_SKIN_REQUIRED.fail(message, at / "skin", required=True, fix=fix)
    )
