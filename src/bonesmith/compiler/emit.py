"""From a compiled skeleton and its loose atlas to the files that a build was asked for."""

from typing import TYPE_CHECKING

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place, Refused, failed
from bonesmith.base.names import suggest
from bonesmith.base.progress import Progress
from bonesmith.compiler.compile import ATLAS_FILE, SKELETON_FILE, Compiled
from bonesmith.compiler.gate.profiles import Profile
from bonesmith.compiler.packer.options import LARGEST_PAGE, MOST_PADDING, SMALLEST_PAGE, Packing
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.write import encode_atlas, encode_skeleton

if TYPE_CHECKING:
    from bonesmith.compiler.packer.pack import Packer

BINARY_FILE = "skeleton.skel"
TARGETS = ("4.3", "4.2")


class Output(Struct, frozen=True):
    """What to write. By default: 4.3 JSON, and an atlas that points at the images where they are."""

    packing: Packing | None = None
    copy_images: bool = False
    binary: bool = False
    target: str = TARGETS[0]

    @property
    def has_own_pages(self) -> bool:
        return self.packing is not None or self.copy_images

    @property
    def is_older(self) -> bool:
        return self.target != TARGETS[0]


def check_output(output: Output, profile: Profile) -> None:
    """Raises `Misuse` for choices that cannot go together."""
    faults = []
    if output.target not in TARGETS:
        faults.append((f'there is no target "{output.target}"', suggest(output.target, TARGETS, "target")))
    elif output.binary and output.is_older:
        faults.append((f"--binary writes only Spine {TARGETS[0]}", "drop --binary or --target"))
    if packing := output.packing:
        if not SMALLEST_PAGE <= packing.page_size <= LARGEST_PAGE:
            faults.append((f"--page-size is {packing.page_size}", f"give {SMALLEST_PAGE} to {LARGEST_PAGE}"))
        if not 0 <= packing.padding <= MOST_PADDING:
            faults.append((f"--padding is {packing.padding}", f"give 0 to {MOST_PADDING}"))
        if profile.one_part_a_page:
            message = f'profile "{profile.name}" needs each part on a page of its own, so it cannot be packed'
            faults.append((message, "use --copy-images in place of --pack, or another profile"))
        elif packing.pma and profile.plain_geometry:
            faults.append(
                (f'profile "{profile.name}" takes straight alpha', "drop --pma, or use another profile")
            )
    if faults:
        raise Misuse(*(USAGE.fail(message, Place(), fix=fix) for message, fix in faults))


class Emitted(Struct):
    """`copies` names the files that copy an image. `findings` point into the loose export."""

    files: dict[str, bytes]
    copies: list[str] = []
    findings: list[Finding] = []


class Emitter:
    """Each step imports what it needs, so that a plain build pays for none of them."""

    def __init__(self, output: Output, profile: Profile, advance: Progress) -> None:
        self._output = output
        self._packer: Packer | None = None
        if output.packing:
            from bonesmith.compiler.packer import pack

            self._packer = pack.Packer(output.packing, may_turn=not profile.plain_geometry, advance=advance)

    def emit(self, compiled: Compiled, loose: Export) -> Emitted:
        """`loose` is `compiled.export()`, and has no obstacles. What a fault prevents is left as compiled."""
        emitted = Emitted(dict(compiled.files))
        data = loose.source.data
        try:
            if self._output.copy_images:
                from bonesmith.compiler.packer.copies import copy_images

                copies = copy_images(loose.atlas, compiled.images)
                emitted.files |= {ATLAS_FILE: encode_atlas(copies.pages, copies.regions)} | copies.files
                emitted.copies = list(copies.files)
                emitted.findings += copies.findings
            if self._packer:
                packed = self._packer.pack(loose, compiled.images, compiled.pinned)
                emitted.files |= packed.files | {ATLAS_FILE: encode_atlas(packed.pages, packed.regions)}
                emitted.findings += packed.findings
            if self._output.binary:
                from bonesmith.formats.spine.binary.write import write_binary

                emitted.files[BINARY_FILE] = write_binary(data, loose.source.root)
        except Refused as refusal:
            emitted.findings += refusal.findings
        if self._output.is_older:
            from bonesmith.formats.spine.downgrade import to_4_2

            older, findings = to_4_2(data, loose.source.root)
            emitted.findings += findings
            if not failed(findings):
                emitted.files[SKELETON_FILE] = encode_skeleton(older)
        return emitted
