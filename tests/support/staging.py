"""One actor driven by its tracks alone, and the oracle's scripts played on it."""

import msgspec

from bonesmith.engine.live.kernels._actor import Actor, Cast
from bonesmith.engine.live.kernels._tracks import Tracks
from bonesmith.engine.live.repertoire import Repertoire
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.sample import frame_of


class Stage:
    def __init__(self, poser):
        self.poser, self.model, self.poses = poser, poser.model, Poses(poser.model, 1)
        self.repertoire = Repertoire(poser.model, poser.tables)
        self.tracks = Tracks(self.repertoire)
        self.actor = Actor(poser.tables, poser.plan, self.poses)
        self.actor.drive(0, self.tracks)
        self.cast = Cast([self.actor])

    def advance(self, seconds):
        """Returns what fired."""
        return self.tracks.drain() if self.cast.advance(seconds) else []

    def frame(self):
        return frame_of(self.poser, self.poses, 0, 0)


def perform(poser, script):
    """The sample that the oracle's `against` takes, as JSON. tests/oracle/README.md describes scripts."""
    stage, frames = Stage(poser.wearing(script.get("skin"))), []
    for action in script["actions"]:
        if action["do"] == "advance":
            fired = [_named(stage.model, *each) for each in stage.advance(action["seconds"])]
            frames.append(msgspec.structs.asdict(stage.frame()) | {"fired": fired})
        else:
            _command(stage, action, script.get("mix", {}))
    return msgspec.json.encode({"script": script, "frames": frames})


def _named(model, track, animation, event):
    played = model.animations[animation]
    return {
        "track": track,
        "animation": played.name,
        "event": played.events[event].name if event >= 0 else None,
    }


def _command(stage, action, mixes):
    tracks, track, index = stage.tracks, action.get("track", 0), stage.poser.animation_index
    animation = index(action.get("name"))
    before = tracks.under(track, animation)
    if action["do"] == "queue" and tracks.in_use(track):
        before = tracks.last(track)
    pairs = {(index(first), index(second)): seconds for first, second, seconds in mixes.get("pairs", [])}
    usual = pairs.get((before, animation), mixes.get("default", 0)) if before is not None else 0
    mix = action.get("mix", usual)
    options = {
        name: action[name] for name in ("loop", "speed", "alpha", "additive", "delay") if name in action
    }
    if action["do"] == "stop":
        tracks.stop(track, mix)
    else:
        getattr(tracks, action["do"])(track, animation, mix=mix, **{"loop": True} | options)
