"""Codes for a scene that can be read, and does not play as its author meant."""

from bonesmith.base.findings import Code

SCENE_LADDER = Code(
    "SCENE_LADDER",
    "A ladder is upside down, ends under a floor, or stops short of one. It only warns if it can be "
    "climbed as it is and cuts no route.",
)
SCENE_CLEARANCE = Code(
    "SCENE_CLEARANCE",
    "A gap is too low or too narrow for an actor's box, so it is an invisible wall. It only warns if there "
    "is a way round.",
)
SCENE_IN_WALL = Code(
    "SCENE_IN_WALL",
    "An entity starts inside solid tiles, most often because `at=` names the floor's row. A turret or a "
    "hazard only warns, and a prop may be anywhere.",
)
SCENE_UNREACHABLE = Code(
    "SCENE_UNREACHABLE",
    "No keys take the player to a goal, or to enough rescues to open it. A spare goal or rescue only "
    "warns, as do rescues that cannot all be made in one life.",
)
SCENE_UNCHECKED = Code(
    "SCENE_UNCHECKED",
    "The search for a route cannot give a verdict, as when a game's own rules may open a way. The note "
    "says why.",
)
