"""Words for messages about names: the nearest real one, and short lists."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import islice

LISTED = 8
# A file with thousands of bad names must not compare them all with all. Of those that are compared,
# only the few that share the most letters go on to the slow measure.
MOST_COMPARED = 2000
_SHORTLIST = 24
_LETTERS_READ = 100


def folded(name: str) -> str:
    """The same for names that differ only by case, Unicode normal form or outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def nearest(name: str, real: Iterable[str]) -> str | None:
    """The real name that `name` most likely misspells, if any is close."""
    from difflib import get_close_matches

    by_fold = {_loosely(candidate): candidate for candidate in islice(real, MOST_COMPARED)}
    wanted = _loosely(name)
    if wanted in by_fold:
        return by_fold[wanted]
    pieces = _pieces(wanted)
    shortlist = sorted(by_fold, key=lambda other: len(pieces ^ _pieces(other)))[:_SHORTLIST]
    close = get_close_matches(wanted[:_LETTERS_READ], shortlist, n=1, cutoff=0.6)
    return by_fold[close[0]] if close else None


def _loosely(name: str) -> str:
    """Folded, and with the full-width letters of an East Asian keyboard read as plain ones."""
    return folded(unicodedata.normalize("NFKC", name))


@lru_cache(maxsize=2 * MOST_COMPARED)
def _pieces(name: str) -> frozenset[str]:
    """Its letters, and its pairs of letters."""
    name = name[:_LETTERS_READ]
    return frozenset(name).union(name[index : index + 2] for index in range(len(name)))


def listed(names: Collection[str]) -> str:
    """Quoted names, cut with a count."""
    shown = ", ".join(f'"{name}"' for name in islice(names, LISTED))
    return shown + (f" and {len(names) - LISTED} more" if len(names) > LISTED else "")


def suggest(name: str, real: Collection[str], kind: str) -> str:
    """The `fix` for an unknown name. `kind` is the noun, such as "bone"."""
    match = nearest(name, real)
    if match is None:
        return f"use one of {listed(real)}" if real else f"there is no {kind} to name; declare one"
    if match != name and unicodedata.normalize("NFC", match) == unicodedata.normalize("NFC", name):
        return f"write {match!a}, not {name!a}: they look alike but use different Unicode forms"
    return f'did you mean "{match}"?'
