"""Whether the export loads whole, in our reader and in the official runtimes."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from bonesmith.base.findings import Code, Finding, Place, failed
from bonesmith.base.jsonfile import value_at
from bonesmith.compiler.gate.codes import A18_DETERMINISTIC_EMIT
from bonesmith.compiler.gate.official import official_parse
from bonesmith.compiler.gate.subject import Outcome, Skip, Subject
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE, A05_CURVE_ARRAY_LENGTH
from bonesmith.formats.spine.timelines import Timeline, timelines

# Runtimes read the last key of these without asking whether there is one.
_NEVER_EMPTY = ("attachment", "drawOrder", "drawOrderFolder", "events")


def parses(subject: Subject) -> Iterator[Outcome]:
    """Adds what we could pose but runtimes cannot, then asks the official one if it is at hand."""
    findings = [*_null_names(subject), *_link_order(subject), *_timelines(subject)]
    yield from findings
    # The official loader never returns from some of the files that ours refuses.
    if not failed(findings) and not failed(subject.export.findings):
        yield from official_parse(subject.export)
    else:
        yield from official_parse(None)


def checked_in_the_text(subject: Subject) -> Iterator[Outcome]:
    """For a rule that reading settles from the JSON alone, whatever its shape."""
    if not isinstance(subject.export.source.data, dict):
        raise Skip("the skeleton is not a JSON object")
    return iter(())


def checked_in_the_document(subject: Subject) -> Iterator[Outcome]:
    """For a rule that reading settles once the skeleton has its types."""
    _ = subject.document
    return iter(())


def curves_are_read(subject: Subject) -> Iterator[Finding]:
    """Reading has checked the curves that are played."""
    for animation, keyed in subject.timelines.items():
        for timeline in (each for each in keyed if not each.kind.channels):
            user = f'animation "{animation}" {timeline.label}'
            for index, key in enumerate(timeline.keys):
                if key.curve is not None:
                    yield A05_CURVE_ARRAY_LENGTH.fail(
                        f"{user} at t={key.time:g} has a curve, but cannot ease",
                        timeline.place / index / "curve",
                        found=key.curve if isinstance(key.curve, str) else len(key.curve),
                        required="no curve",
                        fix='remove "curve"',
                    )


def checked_in_the_atlas(subject: Subject) -> Iterator[Outcome]:
    """For a rule that reading the atlas settles, which it always can."""
    return iter(())


def deterministic(subject: Subject) -> Iterator[Finding]:
    if subject.emits is None:
        raise Skip("only `build` has the specs to compile a second time")
    first, second = subject.emits
    for name in sorted(first.keys() | second.keys()):
        if first.get(name) != second.get(name):
            fix = "if no input changed during the build, this is a bug in bonesmith: report it with the specs"
            message = f'a second compile of the same specs gave a different "{name}"'
            yield A18_DETERMINISTIC_EMIT.fail(message, Place(), found=name, fix=fix)


def _written(subject: Subject, at: Place) -> dict[str, Any]:
    """The JSON object at a place. The typed document cannot tell a null or [] from an absent key."""
    value = value_at(subject.export.source.data, at.pointer or "")
    return value if isinstance(value, dict) else {}


def _null_names(subject: Subject) -> Iterator[Finding]:
    for entry in subject.entries.values():
        written = _written(subject, entry.place)
        for field in ("name", "path"):
            if written.get(field, "") is None:
                message = f'{entry.label} has "{field}": null; runtimes throw on that'
                yield A00_ROUNDTRIP_PARSE.fail(message, entry.place / field, fix=f'remove "{field}"')


def _link_order(subject: Subject) -> Iterator[Finding]:
    """Runtimes resolve links in file order, and copy whatever the source has by then."""
    seen = set()
    for address, entry in subject.entries.items():
        source = subject.entries.get(entry.source) if entry.attachment.is_linked else None
        if source and source.attachment.is_linked and entry.source not in seen and subject.geometry(entry):
            message = f"{entry.label} links to {source.label}, a later link that runtimes have yet to resolve"
            fix = "link it to the mesh that holds the vertices"
            yield A00_ROUNDTRIP_PARSE.fail(message, entry.place / "source", found=source.placeholder, fix=fix)
        seen.add(address)


def _timelines(subject: Subject) -> Iterator[Finding]:
    for name, animation in subject.document.animations.items():
        at, user = subject.root / "animations" / name, f'animation "{name}"'
        empty = [at / field for field in ("drawOrder", "events") if _written(subject, at).get(field) == []]
        for timeline in timelines(animation, at):
            if not timeline.keys and timeline.name in _NEVER_EMPTY:
                empty.append(timeline.place)
            if timeline.group != "events":
                yield from key_order(timeline, user, A00_ROUNDTRIP_PARSE)
        for place in empty:
            message = f"{user} has a timeline with no keys, which makes its duration NaN in runtimes"
            yield A00_ROUNDTRIP_PARSE.fail(message, place, fix="remove the empty timeline")


def key_order(timeline: Timeline, user: str, code: Code) -> Iterator[Finding]:
    for index, (before, key) in enumerate(pairwise(timeline.keys), 1):
        if key.time < before.time:
            yield code.fail(
                f"{user} {timeline.label} has a key at t={key.time:g} after one at t={before.time:g}; "
                "runtimes would skip keys",
                timeline.place / index / "time",
                found=key.time,
                required=f"at least {before.time:g}",
                fix="put the keys in order of time",
            )
            return
