"""`bonesmith guide`."""

import textwrap

import click

from bonesmith.cli.shell import NAME, json_option, report
from bonesmith.learn.catalogue import Topic, catalogue, look_up

_WIDTH = 100


@click.command("guide", epilog="Example: bonesmith guide A20")
@click.argument("code", type=NAME, required=False)
@json_option
def command(code: str | None, as_json: bool) -> int:
    """Say what a finding's code means.

    CODE is a full name, or an assertion's number such as A20. Without it, every code is listed.
    """
    if code is not None:
        topic = look_up(code)
        return report([], topic, _entry(topic), as_json=as_json)
    topics = catalogue()
    return report([], {"codes": topics}, _listing(topics), as_json=as_json)


def _entry(topic: Topic) -> str:
    lines = [topic.code, *textwrap.wrap(topic.reason, _WIDTH, initial_indent="  ", subsequent_indent="  ")]
    if topic.kind:
        lines.append(f"  The gate runs this {topic.kind} rule under: {', '.join(topic.profiles)}.")
    return "\n".join(lines)


def _listing(topics: list[Topic]) -> str:
    width = max(len(topic.code) for topic in topics)
    assertions = [f"  {topic.code:{width}}  {topic.kind}" for topic in topics if topic.kind]
    others = [f"  {topic.code}" for topic in topics if not topic.kind]
    closing = "`bonesmith guide CODE` says what one means."
    return "\n".join(["Assertions of the gate:", *assertions, "Other findings:", *others, closing])
