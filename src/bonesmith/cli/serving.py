"""What the commands that serve a page share."""

import os
import sys

import click

WAKE_SECONDS = 0.5  # An endless wait cannot be interrupted on Windows.


def announce(url: str, as_json: bool) -> None:
    """Prints the address, and opens it if a person is at a desktop."""
    import webbrowser

    click.echo(f"open {url}", err=as_json)
    # With no desktop, `webbrowser` would start a text browser in this terminal.
    desktop = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    if desktop and sys.stdout.isatty():
        webbrowser.open(url)
