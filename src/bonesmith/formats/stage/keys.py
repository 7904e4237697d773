"""The keys held during one frame, as bits of an integer, and their letters in a recording."""

LEFT, RIGHT, UP, DOWN, JUMP, FIRE, ACTION = (1 << bit for bit in range(7))
NAMES = {"left": LEFT, "right": RIGHT, "up": UP, "down": DOWN, "jump": JUMP, "fire": FIRE, "action": ACTION}
ALL = sum(NAMES.values())
LETTERS = {name[0].upper(): key for name, key in NAMES.items()}
SPELT = tuple(
    "".join(letter for letter, key in LETTERS.items() if keys & key) or "-" for keys in range(ALL + 1)
)


def from_letters(letters: str) -> int | None:
    """The keys that `RJ` or `-` means, in any order; none if it is something else."""
    if letters == "-":
        return 0
    return sum({LETTERS[each] for each in letters}) if letters and set(letters) <= LETTERS.keys() else None
