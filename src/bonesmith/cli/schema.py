"""`bonesmith schema`."""

import json

import click

from bonesmith.cli.shell import json_option, report
from bonesmith.formats.spec.schema import SPECS, json_schema


@click.command("schema", epilog="Example: bonesmith schema rig > rig.schema.json")
@click.argument("kind", type=click.Choice(list(SPECS)))
@json_option
def command(kind: str, as_json: bool) -> int:
    """Print the JSON Schema of a spec, for editors.

    Save it, and name it in the spec: "$schema": "./rig.schema.json". An editor then completes keys and
    marks wrong ones as you type. Only `build` checks names, images and times.
    """
    schema = json_schema(kind)
    return report([], schema, json.dumps(schema, indent=2), as_json=as_json)
