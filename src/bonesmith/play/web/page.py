"""The HTML that `web` writes. A name from a rig is only ever text in it."""

from html import escape
from string import Template
from typing import Any

import msgspec

from bonesmith.engine.model_file import MODEL_FILE
from bonesmith.play.web.bundle import Bundle
from bonesmith.play.web.modules import PLAYER, data_url, import_map

PLAYER_FOLDER = "bonesmith"


def whole_page(bundle: Bundle, title: str, animation: str | None, skin: str | None) -> bytes:
    """A viewer with everything inside it, which starts on `animation` in `skin`."""
    content = {
        "animation": animation,
        "skin": skin,
        "model": msgspec.Raw(bundle.model_file),
        "images": [(image.path, data_url(image.media_type, image.data)) for image in bundle.images],
    }
    template = Template((PLAYER / "page" / "page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        style=(PLAYER / "page" / "page.css").read_text(encoding="utf-8"),
        content=script_json(content),
        imports=script_json({"imports": import_map("page/main.js")}),
    ).encode(errors="replace")


def starter_page(title: str, animation: str | None, skin: str | None) -> bytes:
    """The two lines that put a rig on a site, in a page of their own."""
    named = {"src": MODEL_FILE, "animation": animation, "skin": skin}
    attributes = " ".join(f'{name}="{escape(value)}"' for name, value in named.items() if value is not None)
    return f"""<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>bonesmith-rig {{ display: block; width: 100%; height: 90vh }}</style>

<script type="module" src="{PLAYER_FOLDER}/element.min.js"></script>
<bonesmith-rig {attributes}></bonesmith-rig>
""".encode(errors="replace")


def script_json(value: Any) -> str:
    """JSON that cannot close its script element, or open a comment in it."""
    return msgspec.json.encode(value).decode().replace("<", "\\u003c")
