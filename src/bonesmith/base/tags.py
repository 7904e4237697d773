"""The tag, such as `rigc-rig/1`, with which a stored file names its format and version."""

from bonesmith.base.codes import FORMAT_NEWER
from bonesmith.base.findings import Refused
from bonesmith.base.jsonfile import JsonFile

_KEYS = ("spec", "format")


def refuse_newer(file: JsonFile, newest: str) -> None:
    """Raises `Refused` with that one finding, as nothing else in a later version can be trusted."""
    name, _, version = newest.partition("/")
    for key in _KEYS:
        found = file.data.get(key) if isinstance(file.data, dict) else None
        if isinstance(found, str) and found.startswith(f"{name}/"):
            number = found.removeprefix(f"{name}/")
            if number.isdecimal() and float(number) > float(version):  # `int` refuses very long numbers.
                message = f"the file is {found[:60]}, and this bonesmith reads up to {newest}"
                newer = FORMAT_NEWER.fail(message, file.root / key, fix="upgrade bonesmith", found=found[:60])
                raise Refused(*file.with_lines([newer]))
