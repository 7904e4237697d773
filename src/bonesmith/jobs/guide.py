"""The job behind `bonesmith guide`."""

import re
import textwrap

from msgspec.structs import replace

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import folded, nearest
from bonesmith.jobs.report import Report, job
from bonesmith.learn.catalogue import Topic, catalogue, look_up
from bonesmith.learn.guide import fields
from bonesmith.learn.guide.pages import START, TOPICS, page, whole

_WIDTH = 100
_FIELDS = "fields."
_CONTENTS = TOPICS | {
    "all": "every topic above",
    "fields": "every field of the specs; fields.physics prints one object",
    "codes": "every finding's code; give a code, such as M02, for its meaning",
}


@job
def guide(topic: str | None = None) -> Report:
    """One part of the authoring guide; with no `topic`, its start and the list of topics.

    `topic` may also be "all", "fields", "fields.NAME", "codes", or a finding's code. Case does not matter.
    """
    wanted = folded(topic or START)
    if wanted == START:
        topics = [{"name": name, "summary": summary} for name, summary in _CONTENTS.items()]
        return _text(START, f"{page(START)}\n\n{_contents()}", topics=topics)
    if wanted in TOPICS:
        return _text(wanted, page(wanted))
    if wanted == "all":
        return _text(wanted, whole())
    if wanted == "fields":
        return _text(wanted, fields.contents())
    if wanted.startswith(_FIELDS):
        return _text(wanted, _table(wanted.removeprefix(_FIELDS)))
    if wanted == "codes":
        codes = catalogue()
        return Report([], {"codes": codes}, _listing(codes))
    code = _code(topic or "")
    return Report([], code, _entry(code))


def _text(topic: str, text: str, **more: object) -> Report:
    return Report([], {"topic": topic, "text": text, **more}, text.splitlines())


def _contents() -> str:
    width = max(map(len, _CONTENTS))
    rows = [f"  {name:{width}}  {summary}" for name, summary in _CONTENTS.items() if name != START]
    return "\n".join(["## Topics: bonesmith guide TOPIC", "", *rows])


def _table(name: str) -> str:
    tables = fields.tables()
    if name in tables:
        return tables[name]
    close = nearest(name, tables)
    fix = f'did you mean "{_FIELDS}{close}"?' if close else "run `bonesmith guide fields` for the list"
    if rows := fields.rows_of(name):
        owner, row = next(iter(rows.items()))
        kinds = [_FIELDS + each for each in re.findall(r"\w+", row.split("|")[2].lower()) if each in tables]
        fix = f"it is a field of {_FIELDS}{owner}" + (
            f"; its value is one of {', '.join(kinds)}" if kinds else ""
        )
    raise Misuse(USAGE.fail(f'the specs have no object "{name}"', Place(), found=name, fix=fix))


def _code(name: str) -> Topic:
    try:
        return look_up(name)
    except Misuse as misuse:
        # Codes are written in capitals, so anything else was more likely meant as a topic.
        fix = (None if name.isupper() else _topic_for(folded(name))) or misuse.findings[0].fix
        message = f'there is no topic or code "{name}"'
        raise Misuse(replace(misuse.findings[0], message=message, fix=fix)) from None


def _topic_for(word: str) -> str | None:
    """A fix that names the topic which `word` misspells, or else those that speak of it most."""
    if close := nearest(word, _CONTENTS):
        return f'did you mean "{close}"?'
    counts = {name: page(name).casefold().count(word) for name in TOPICS if word}
    places = sorted(filter(counts.get, counts), key=lambda name: -counts[name])[:3]
    if word in fields.tables():
        places.append(_FIELDS + word)
    return "see " + " or ".join(f"`bonesmith guide {name}`" for name in places) if places else None


def _entry(code: Topic) -> list[str]:
    lines = [code.code, *textwrap.wrap(code.reason, _WIDTH, initial_indent="  ", subsequent_indent="  ")]
    if code.kind:
        lines.append(f"  The gate runs this {code.kind} rule under: {', '.join(code.profiles)}.")
    return lines


def _listing(codes: list[Topic]) -> list[str]:
    width = max(len(code.code) for code in codes)
    assertions = [f"  {code.code:{width}}  {code.kind}" for code in codes if code.kind]
    others = [f"  {code.code}" for code in codes if not code.kind]
    closing = "`bonesmith guide CODE` says what one means."
    return ["Assertions of the gate:", *assertions, "Other findings:", *others, closing]
