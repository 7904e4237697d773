"""Pages that are generated from the code. `UPDATE_DOCS=1 pytest` rewrites them."""

import os

from support.needs import REPOSITORY


def assert_current(name, text):
    path = REPOSITORY / "docs" / name
    if os.environ.get("UPDATE_DOCS"):
        path.write_text(text, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == text, f"docs/{name} is stale: run this test with UPDATE_DOCS=1"
