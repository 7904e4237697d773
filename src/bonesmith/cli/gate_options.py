"""The options that `build` and `validate` share."""

import click

from bonesmith.compiler.gate.profiles import DEFAULT_PROFILE, PROFILES

profile_option = click.option(
    "--profile",
    type=click.Choice(list(PROFILES)),
    default=DEFAULT_PROFILE,
    show_default=True,
    help="The rules to hold it to. "
    + " ".join(f"{each.name}: {each.purpose}." for each in PROFILES.values()),
)
verbose_option = click.option("-v", "--verbose", is_flag=True, help="List every rule with its status.")
