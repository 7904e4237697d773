"""HTML for a notebook's cell. It holds its pictures, so that a saved notebook stands alone."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from pathlib import Path

from bonesmith.base.files import shown

MOST_PICTURES = 8
_TYPES = {".png": "image/png", ".apng": "image/apng", ".gif": "image/gif", ".webp": "image/webp"}


def text_and_pictures(text: str, pictures: Sequence[Path]) -> str:
    """Pictures that have gone, or that an `<img>` cannot show, are left out."""
    showable = [path for path in pictures if path.suffix.lower() in _TYPES and path.is_file()]
    tags = [
        image_tag(path.read_bytes(), _TYPES[path.suffix.lower()], shown(path))
        for path in showable[:MOST_PICTURES]
    ]
    return f"<pre>{escape(text)}</pre>{''.join(tags)}"


def image_tag(data: bytes, media_type: str, title: str) -> str:
    source = f"data:{media_type};base64,{b64encode(data).decode()}"
    return f'<img src="{source}" alt="{escape(title)}" style="display:inline-block;max-width:100%">'
