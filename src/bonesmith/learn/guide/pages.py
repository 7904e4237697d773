"""The authoring guide: one Markdown file a topic, shipped in the package."""

from pathlib import Path

_FOLDER = Path(__file__).with_name("topics")

START = "start"
# In reading order, each with the task that it serves.
TOPICS = {
    START: "the loop of build, lint and look",
    "coordinates": "which way is up, what a key adds to, and which sign raises an arm",
    "layers": "rig a character from a PSD or layers",
    "rig": "write a rig spec",
    "presets": "get a walk, run, jump, wave, dance, hit or idle",
    "motion": "write a motion spec, with its shorthand",
    "keying": "time and ease keys as an animator does",
    "dance": "move to a beat",
    "soft": "make hair, cloth and flesh bend and lag",
    "expect": "state what must hold, so that the build checks it",
    "repair": "find and mend what is broken",
    "frames": "read reference frames, and match them",
    "fit": "recover keys from pictures",
    "mocap": "put a person's motion on a rig",
    "sprites": "make pixel sprites",
    "play": "play a build on a page or in a game",
}


def page(topic: str) -> str:
    """The Markdown of one of `TOPICS`."""
    return (_FOLDER / f"{topic}.md").read_text(encoding="utf-8").rstrip()


def whole() -> str:
    return "\n\n".join(map(page, TOPICS))
