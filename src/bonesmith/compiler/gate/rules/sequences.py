"""Sequences that load, and then show another frame than the one written."""

from collections.abc import Iterator

from bonesmith.base import limits
from bonesmith.base.findings import Finding
from bonesmith.compiler.gate.subject import Outcome, Subject, Waivable, target_of
from bonesmith.formats.spine.attachments import Address
from bonesmith.formats.spine.codes import A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES
from bonesmith.formats.spine.document import SEQUENCE_MODES
from bonesmith.formats.spine.timelines import Timeline

_CODE = A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES
_ADVANCING = SEQUENCE_MODES[1:]


def show_the_stated_frame(subject: Subject) -> Iterator[Outcome]:
    """Reading has refused a sequence with no frames, an unknown mode and an index that no sequence has."""
    # A linked mesh plays its source's keys on frames of its own, so the longest of them counts.
    counts: dict[Address, int] = {}
    for entry in subject.entries.values():
        if (frames := entry.attachment.sequence) is None:
            continue
        for address in (entry.address, entry.source)[: 1 + entry.attachment.is_linked]:
            counts[address] = max(counts.get(address, 0), frames.count)
        if 0 < frames.count <= frames.setup <= limits.SEQUENCE_FRAMES.most:
            finding = _CODE.fail(
                f"{entry.label} has {frames.count} frames and setup {frames.setup}, so it shows the last",
                entry.place / "sequence" / "setup",
                found=frames.setup,
                required=f"0 to {frames.count - 1}",
                fix='count frames from 0, whatever "start" is',
            )
            yield Waivable(target_of(entry), finding)
    for animation, timeline in subject.keyed("attachments", ("sequence",)):
        keyed = subject.entries.get((timeline.skin, timeline.target, timeline.attachment))
        if keyed is not None and keyed.attachment.is_drawn:
            user = f'animation "{animation}" keys {keyed.label}'
            if keyed.address not in counts:
                fix = 'give the attachment a "sequence", or remove the timeline'
                yield _CODE.fail(f"{user}, which has no sequence", timeline.place, fix=fix)
            elif fault := _first_fault(timeline, counts[keyed.address], user):
                yield Waivable(target_of(keyed), fault)


def _first_fault(timeline: Timeline, count: int, user: str) -> Finding | None:
    delay = 0.0
    for index, key in enumerate(timeline.keys):
        delay = delay if key.delay is None else key.delay
        if 0 < count <= key.index <= limits.SEQUENCE_FRAMES.most:
            return _CODE.fail(
                f"{user} to index {key.index} at t={key.time:g}, and it has {count} frames",
                timeline.place / index / "index",
                found=key.index,
                required=f"0 to {count - 1}",
                fix='count frames from 0, whatever "start" is',
            )
        if key.mode in _ADVANCING and delay == 0:
            return _CODE.fail(
                f'{user} to mode "{key.mode}" at t={key.time:g} with no delay, so it does not advance',
                timeline.place / index / "delay",
                found=0,
                required="above 0",
                fix='set "delay" to the seconds that each frame shows',
            )
    return None
