"""Every limit on input, set well above real use and checked before allocating."""

import math

from msgspec import Struct

from bonesmith.base.codes import LIMIT_EXCEEDED
from bonesmith.base.findings import Place, Refused


class Limit(Struct, frozen=True):
    what: str
    most: int

    def check(self, amount: float, at: Place, fix: str) -> None:
        """Raises `Refused` if `amount` is over the limit."""
        if not amount <= self.most:
            found = math.ceil(amount) if amount < 2**63 else None
            said = "the amount" if found is None else f"{found:,}"
            message = f"{self.what}: {said} is over the limit of {self.most:,}"
            raise Refused(
                LIMIT_EXCEEDED.fail(message, at, found=found, required=f"at most {self.most}", fix=fix)
            )


TEXT_BYTES = Limit("bytes in a JSON or atlas file", 128 << 20)
STATEMENT_BYTES = Limit("bytes in a sprite, scene or other file of statements", 32 << 20)
IMAGE_BYTES = Limit("bytes in an image file", 512 << 20)
JSON_DEPTH = Limit("levels of nesting in a JSON file", 100)
IMAGE_SIDE = Limit("pixels along a side of an image", 32_767)
IMAGE_PIXELS = Limit("pixels in an image", 16_384 * 16_384)
ATLAS_PIXELS = Limit("pixels in all the pages of an atlas that is drawn", 1 << 30)
FOOTAGE_PIXELS = Limit("pixels in all the frames of an animated file, or of one shot for `fit`", 1 << 29)
LAYER_PIXELS = Limit("pixels in all the layers of a PSD or a list of layers", 1 << 29)
BONES = Limit("bones in a skeleton", 50_000)
SLOTS = Limit("slots in a skeleton", 50_000)
CONSTRAINTS = Limit("constraints in a skeleton", 10_000)
MESH_VERTICES = Limit("vertices in an attachment", 65_535)
GENERATOR_BONES = Limit("bones listed in a generator that meshes art", 256)
AUTO_TRIANGLES = Limit("triangles in the budget of an auto mesh", 10_000)
SEQUENCE_FRAMES = Limit("frames in a sequence", 10_000)
MODEL_NUMBERS = Limit("numbers in one table of a loaded skeleton", 100_000_000)
DURATION = Limit("seconds in an animation", 3_600)
PHYSICS_FPS = Limit("physics steps a second", 10_000)
FRAMES = Limit("frames sampled from one animation", 1_000_000)
CLIP_FRAMES = Limit("frames in captured motion", 200_000)
CROWD = Limit("people in one frame of captured motion", 200)
BVH_JOINTS = Limit("joints in a BVH file", 2_000)
CLIPS = Limit("animations playing or queued on one puppet", 10_000)
TOPDOWN_VALUES = Limit("values in a top-down rig or animation", 5_000_000)
SPRITE_PARTS = Limit("boxes in a sprite's rig", 250)
SHADED_PIXELS = Limit("pixels in a drawing that is shaded", 1_024 * 1_024)
SPRITE_ZONES = Limit("zones in a drawing", 100)
SPRITE_SIDE = Limit("pixels along a side of a text sprite", 4_096)
REQUEST_BYTES = Limit("bytes that a local page sends in one request", 1 << 20)
COMMENTS = Limit("comments in one review", 10_000)
COMMENT_LETTERS = Limit("characters in a review's comment", 20_000)
TASTE_PAIRS = Limit("pairs in one round of `taste`", 1_000)
MOTION_FRAMES = Limit("frames in the motion of a sprite", 1_024)
POSED_PIXELS = Limit("pixels in all the posed frames of a sprite", 1 << 28)
IMPORT_PIXELS = Limit("pixels in a picture that is imported as a sprite", 1 << 25)
EVOLVE_WALKS = Limit("walks scored by one `evolve walk`", 1_000_000)
STAGE_CELLS = Limit("cells in a scene's tiles", 4096 * 4096)
STAGE_ENTITIES = Limit("entities on a stage at once", 100_000)
STAGE_FRAMES = Limit("frames in one run of a stage", 1_000_000)
STAGE_SEARCH_FRAMES = Limit("frames played in checking a scene; past it the check skips", 2_000_000)
STAGE_GIF_FRAMES = Limit("frames of a stage in one GIF", 18_000)
STAGE_GIF_PIXELS = Limit("pixels in all the pictures of a stage's GIF", 1 << 32)
STAGE_PICTURE = Limit("pixels in the art of a stage's layer, as drawn", 1 << 26)
STAGE_CEL_SIDE = Limit("pixels along a side of an actor, as drawn on a stage", 2_048)
RECORDING_BYTES = Limit("bytes in a recording", 1 << 30)
