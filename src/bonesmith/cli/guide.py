"""`bonesmith guide`."""

import click

from bonesmith.cli.shell import NAME, json_option, report, show
from bonesmith.jobs.guide import guide
from bonesmith.learn.catalogue import catalogue


@click.command("guide", epilog="Example: bonesmith guide coordinates")
@click.argument("topic", type=NAME, required=False)
@json_option
def command(topic: str | None, as_json: bool) -> int:
    """Print the authoring guide, or say what a finding's code means.

    \b
    With no TOPIC, it prints how to start and lists the topics. TOPIC may also be:
      all          the whole guide
      fields.NAME  every field of one object of the specs; `fields` lists them
      CODE         a finding's code, or its number such as A20; `codes` lists them
    """
    done = guide(topic)
    if as_json and topic is None:
        # Scripts read the codes here. The job leaves them out, as they are longer than the guide.
        return report([], {"codes": catalogue()} | done.result, "", as_json=True)
    return show(done, as_json=as_json)
