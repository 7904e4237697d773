"""One puppet's tracks, by name: what plays where, how it fades, and which channels it keys."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from bonesmith.base.names import listed
from bonesmith.base.usage import misuse
from bonesmith.engine.live.kernels._tracks import Tracks
from bonesmith.play.puppet.arguments import named, number, text
from bonesmith.play.puppet.mould import Cue, Mould
from bonesmith.play.puppet.topdown import Animation

# Tracks are mixed in the order of their numbers, and named ones are numbered from here.
NUMBERED_TRACKS = 1000
_NOTHING = Cue(-1, False, 0)


class Playback:
    def __init__(self, mould: Mould) -> None:
        self.mould = mould
        self.tracks = Tracks(mould.repertoire)
        # These are replaced, never edited, so that puppets and snapshots can share them.
        self.animations: Mapping[str, Cue] = {} if mould.blueprint.top_down else mould.animations
        self.owners = {name: frozenset(bones) for name, bones in mould.blueprint.tracks.items()}

    def remould(self, mould: Mould) -> None:
        """Carries on with the same rig, which has gained animations or art."""
        saved = self.tracks.save()
        self.mould, self.tracks = mould, Tracks(mould.repertoire)
        self.tracks.load(saved)

    def register(self, animation: Animation, index: int) -> None:
        self.animations = {
            **self.animations,
            animation.name: Cue(index, animation.loop, animation.track or 0),
        }

    def add_track(self, name: str, bones: Iterable[str], children: bool) -> None:
        if text(name, "the track") in self.owners:
            raise misuse(f'there is already a track "{name}"', "choose another name")
        if self.mould.blueprint.top_down:
            raise misuse(
                "a top-down rig has only the tracks that it declares", 'add it to the rig\'s "tracks"'
            )
        model = self.mould.model
        names = [bones] if isinstance(bones, str) else bones
        owned = {named(self.mould.bones, bone, "bone") for bone in names}
        for index, bone in enumerate(model.bones if children else ()):
            if bone.parent in owned:
                owned.add(index)
        for other, theirs in self.owners.items():
            if shared := [model.bones[index].name for index in sorted(owned & theirs)]:
                fix = "give each bone to one track; with children=False a track owns only the bones named"
                raise misuse(f'track "{other}" already owns {listed(shared)}', fix)
        self.owners = {**self.owners, name: frozenset(owned)}

    def start(
        self,
        name: str | None,
        track: int | str | None,
        delay: float | None,
        *,
        loop: bool | None,
        speed: float,
        mix: float | None,
        alpha: float,
        additive: bool,
    ) -> None:
        """Plays an animation, or queues it if there is a `delay`. None fades the track out."""
        animation, loops, own_track = _NOTHING if name is None else self.cue(name)
        track = own_track if track is None else track
        place = self._number(track)
        before = self.tracks.under(place, animation) if delay is None else self.tracks.last(place)
        # A top-down animation keys no bone outside its track.
        is_masked = isinstance(track, str) and not self.mould.blueprint.top_down
        options: dict[str, Any] = {
            "loop": loops if loop is None else bool(loop),
            "speed": number(speed, "speed", 0),
            "alpha": number(alpha, "alpha", 0, 1),
            "additive": bool(additive),
            "mix": self._mix(mix, (self._name(before), name or "")),
            "mask": self.mould.mask(self.owners[str(track)]) if is_masked else None,
        }
        if delay is None:
            # In Spine, two cuts between updates leave the old animation showing for one more.
            if self.mould.blueprint.top_down and not options["mix"]:
                self.tracks.cut(place)
            self.tracks.play(place, animation, **options)
        else:
            self.tracks.queue(place, animation, delay=delay, **options)

    def stop(self, name: str | None, mix: float | None) -> None:
        """Fades out one animation wherever it plays, or with None all of them."""
        seconds = self._mix(mix, None)
        if name is not None:
            self.cue(name)
        stopping = set()
        for track, animation, role, _ in self.tracks.clips():
            if name not in (None, self._name(animation)) or animation < 0 or role == "leaving":
                continue
            if role == "waiting":
                self.tracks.unqueue(animation)
            else:
                stopping.add(track)
        for track in sorted(stopping):
            if seconds:
                self.tracks.stop(track, seconds)
            else:
                self.tracks.cut(track)

    def is_playing(self, name: str) -> bool:
        # A top-down puppet may yet be given any name.
        if not self.mould.blueprint.top_down:
            self.cue(name)
        clips = self.tracks.clips()
        return any(role == "playing" and self._name(animation) == name for _, animation, role, _ in clips)

    def keying(self, bone: int, channels: list[str]) -> tuple[str, str] | None:
        """One of a bone's `channels` that a playing animation keys, and that animation."""
        for track, animation, role, mask in self.tracks.clips():
            if role != "playing" or animation < 0:
                continue
            if mask is not None and bone not in list(self.owners.values())[track - NUMBERED_TRACKS]:
                continue
            for channel in channels:
                if (bone, channel) in self.mould.keyed(animation):
                    return channel, self._name(animation)
        return None

    def cue(self, name: str) -> Cue:
        if self.mould.blueprint.top_down and text(name, "the animation") not in self.animations:
            has = f"; it has {listed(self.animations)}" if self.animations else ""
            raise misuse(f'the puppet has no animation "{name}"', f"call register_animation first{has}")
        return named(self.animations, name, "animation")

    def _name(self, animation: int | None) -> str:
        return "" if animation is None or animation < 0 else self.mould.model.animations[animation].name

    def _number(self, track: Any) -> int:
        if isinstance(track, str):
            return named({name: n for n, name in enumerate(self.owners, NUMBERED_TRACKS)}, track, "track")
        if not isinstance(track, Integral) or not 0 <= int(track) < NUMBERED_TRACKS:
            fix = f"pass a whole number below {NUMBERED_TRACKS}, or the name of a track"
            raise misuse(f"the track is {track!r:.60}", fix)
        return int(track)

    def _mix(self, mix: float | None, between: tuple[str, str] | None) -> float:
        blueprint = self.mould.blueprint
        if mix is not None:
            return number(mix, "mix", 0)
        return blueprint.mixes.get(between, blueprint.default_mix) if between else blueprint.default_mix
