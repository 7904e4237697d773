"""The words in a name."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def words_in(*names: str) -> set[str]:
    """In lower case, each also without a closing s. "frontLegs_2" holds "front", "legs" and "leg"."""
    words = {word.lower() for name in names for word in _WORD.findall(name)}
    return words | {word.removesuffix("s") for word in words}
