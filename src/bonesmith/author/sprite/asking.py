"""Recording the sentence that a sprite is to be drawn from."""

from bonesmith.author.sprite.projects import Asset
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.formats.pictures.seal import sealed_text
from bonesmith.formats.sprites.ask_file import ask_text, read_ask
from bonesmith.pipeline.sealed import write_sealed


def request_of(asset: Asset) -> str | None:
    return read_ask(asset.path(".ask")) if asset.has(".ask") else None


def ask(asset: Asset, request: str, *, force: bool) -> str:
    """Stores the request and returns it. With an empty one, returns the one that is stored."""
    if request := " ".join(request.split()):
        write_sealed({asset.path(".ask"): sealed_text(ask_text(request))}, force=force)
        return request
    if stored := request_of(asset):
        return stored
    fix = 'say what to draw, as in: bonesmith sprite ask "a gunman in a long coat" --name gunman'
    raise Misuse(USAGE.fail(f'nothing has been asked for "{asset.name}" yet', Place(), fix=fix))
