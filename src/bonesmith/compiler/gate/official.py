"""The optional second opinion for A00: the user's own copy of spine-core, run with Node."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.compiler.gate.subject import Outcome, Remark
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE
from bonesmith.formats.spine.export import Export

VARIABLE = "BONESMITH_SPINE_CORE"
_PATIENCE_SECONDS = 60
_SCRIPT = """
import { readFileSync } from "node:fs";
const { entry, skeleton, atlas } = JSON.parse(readFileSync(0, "utf8"));
const { TextureAtlas, AtlasAttachmentLoader, SkeletonJson } = await import(entry);
const reader = (text) => {
  const loaded = new TextureAtlas(text);
  for (const page of loaded.pages) page.setTexture({ getImage: () => page, setFilters() {}, setWraps() {} });
  return new SkeletonJson(new AtlasAttachmentLoader(loaded));
};
reader("");
let error = null;
try {
  reader(atlas).readSkeletonData(skeleton);
} catch (thrown) {
  error = String(thrown.message ?? thrown);
}
console.log(JSON.stringify(error));
"""


class _Package(msgspec.Struct):
    version: str
    main: str = "dist/index.js"


class _Unusable(Exception):
    """The official parse was asked for and cannot run. The text says why."""


def official_parse(export: Export | None) -> Iterator[Outcome]:
    """`export` is None where our own reader has already refused the files."""
    folder = os.environ.get(VARIABLE)
    if not folder or export is None:
        why = "the faults above come first" if folder else f"{VARIABLE} is not set"
        yield Remark(f"our reader ran; official parse SKIP, {why}")
        return
    try:
        package = _package(Path(folder))
        error = _parse(Path(folder) / package.main, export)
    except _Unusable as why_not:
        yield Remark(f"our reader ran; official parse SKIP, {why_not}")
        fix = f"install Node.js and point {VARIABLE} at a spine-core 4.3 package folder, or unset it"
        yield A00_ROUNDTRIP_PARSE.warn(f"the official parse did not run: {why_not}", Place(), fix=fix)
        return
    yield Remark(f"our reader and spine-core {package.version} ran")
    if error is not None:
        fix = "change what the message names, and report that bonesmith's own reader missed it"
        message = f"spine-core {package.version} cannot load the skeleton: {error}"
        yield A00_ROUNDTRIP_PARSE.fail(message, export.source.root, fix=fix)


def _package(folder: Path) -> _Package:
    try:
        package = msgspec.json.decode((folder / "package.json").read_bytes(), type=_Package)
    except (OSError, msgspec.MsgspecError):
        raise _Unusable(f'"{shown(folder)}" is not a package folder') from None
    if not package.version.startswith("4.3."):
        raise _Unusable(f'"{shown(folder)}" holds version {package.version}, not 4.3')
    return package


def _parse(entry: Path, export: Export) -> str | None:
    """What the official loader throws, or None if it loads the export."""
    import subprocess

    request = {"entry": entry.resolve().as_uri(), "skeleton": export.source.data, "atlas": export.atlas.text}
    try:
        done = subprocess.run(
            ["node", "--input-type=module", "--eval", _SCRIPT],
            input=msgspec.json.encode(request),
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
        error: str | None = msgspec.json.decode(done.stdout, type=str | None)
    except subprocess.TimeoutExpired:
        return f"it was still loading after {_PATIENCE_SECONDS} s"
    except OSError:
        raise _Unusable("`node` cannot be started") from None
    except (subprocess.CalledProcessError, msgspec.MsgspecError):
        raise _Unusable(f'Node cannot import "{shown(entry)}" as spine-core') from None
    return error
