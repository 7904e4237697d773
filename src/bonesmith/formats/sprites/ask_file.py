"""The `.ask` file: the sentence that a sprite was drawn from, kept apart so that it can be withheld."""

from pathlib import Path

from bonesmith.base.statements import Source, quoted


def read_ask(path: Path) -> str:
    return _request(Source.read(path))


def parse_ask(text: str, file: str) -> str:
    return _request(Source(text, file))


def ask_text(request: str) -> str:
    return f"format ask/1\nrequest {quoted(request)}\n"


def _request(source: Source) -> str:
    """A file with no `format ask/N` line is the sentence itself."""
    if not any(line.lower().startswith("format ask/") for line in source.lines):
        return " ".join(" ".join(source.lines).split())
    words: list[str] = []
    for statement in source.statements():
        if statement.keyword == "format":
            statement.version("ask")
        elif statement.keyword == "request":
            statement.takes(len(statement.words))
            words += statement.words
        else:
            statement.unknown(("format", "request"))
    source.finish()
    return " ".join(words)
