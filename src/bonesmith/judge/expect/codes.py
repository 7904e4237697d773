"""Codes for a motion spec's expectations. Each is named for the field that states it."""

from bonesmith.base.findings import Code

EXPECT_LOOPS = Code(
    "EXPECT_LOOPS", "The animation is expected to loop, but ends in another pose than it starts in."
)
EXPECT_PLANTED = Code("EXPECT_PLANTED", "A bone that is expected to stay planted moves against the ground.")
EXPECT_JOINED = Code("EXPECT_JOINED", "Two parts that are expected to stay joined come apart.")
EXPECT_REACHES = Code("EXPECT_REACHES", "A bone is not at the point that it is expected to reach.")
EXPECT_RANGES = Code("EXPECT_RANGES", "A joint turns past the range that it is expected to keep.")
EXPECT_SETTLES = Code(
    "EXPECT_SETTLES", "A spring still swings after the time by which it is expected to rest."
)
