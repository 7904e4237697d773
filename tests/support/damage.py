"""Seeded damage to a file of any format, of the kind that gets past its first checks."""

import json
import re

NUMBERS = [
    0,
    -1,
    1,
    2,
    0.5,
    -0.5,
    1e-9,
    1e-320,
    255,
    4096,
    70_000,
    1e6,
    2**31,
    -(2**31),
    2**64,
    1e39,
    -1e308,
    10**400,
]
WORDS = ["", " ", "root", "a/b", "..", "a:b", "a\nb", "\0", "待机", "-1", "x" * 300]
OTHERS = [None, True, False, [], {}, [[]], [None], [0], ["a"], {"a": 1}, [0, 0], [1e9, -1e9]]
TOKENS = [
    *map(str, NUMBERS),
    "nan",
    "inf",
    "1,5",
    "²",
    "٣",
    "9" * 5000,
    "",
    '"',
    "{",
    "}",
    "=",
    "end",
    "待机",
    "\0",
]
_TOKEN = re.compile(r"[^\s=,:]+")


def damaged(data, chance):
    """`data` with one to three faults. `chance` is a `random.Random`."""
    for _ in range(chance.choice((1, 1, 1, 2, 3))):
        data = _once(data, chance) if data else data
    return data


def _once(data, chance):
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return _bytes(data, chance)
    try:
        document = json.loads(text)
    except ValueError:
        return _lines(text, chance).encode()
    if chance.random() < 0.05:
        return _lines(text, chance).encode()
    return json.dumps(_tree(document, chance), indent=1).encode()


def _tree(document, chance):
    # A walk from the top, so that a long list of numbers does not draw every fault.
    holder, key = top = [document], 0
    while isinstance(inner := holder[key], dict | list) and inner and chance.random() < 0.9:
        holder, key = inner, chance.choice(_keys(inner))
    old, how = holder[key], chance.random()
    if how < 0.15 and holder is not top[0]:
        del holder[key]
    elif how < 0.25:
        holder[key] = holder[chance.choice(_keys(holder))]
    elif how < 0.3 and isinstance(holder, list):
        holder.insert(key, old)
    elif how < 0.35 and isinstance(holder, dict):
        holder[chance.choice(WORDS)] = holder.pop(key)
    elif how < 0.8 and isinstance(old, str):
        holder[key] = chance.choice(
            chance.choice([WORDS, re.findall(r'"([\w./]+)"', json.dumps(document)) or WORDS])
        )
    elif how < 0.8 and isinstance(old, int | float):
        holder[key] = chance.choice(NUMBERS)
    else:
        holder[key] = chance.choice(NUMBERS + WORDS + OTHERS * 3)
    return top[0][0]


def _keys(holder):
    return list(holder) if isinstance(holder, dict) else range(len(holder))


def _lines(text, chance):
    lines = text.split("\n")
    # Headers are short, and matter most.
    at, how = chance.randrange(min(len(lines), chance.choice((12, 100, len(lines))))), chance.random()
    tokens = list(_TOKEN.finditer(lines[at]))
    if how < 0.05:
        return text[: chance.randrange(len(text))]
    if how < 0.15 or not tokens:
        del lines[at]
    elif how < 0.25:
        lines.insert(chance.randrange(len(lines)), lines[at])
    else:
        token = chance.choice(tokens)
        new = chance.choice(TOKENS if how < 0.85 else _TOKEN.findall(text))
        lines[at] = lines[at][: token.start()] + new + lines[at][token.end() :]
    return "\n".join(lines)


def _bytes(data, chance):
    at = chance.randrange(min(len(data), chance.choice((64, 1024, len(data)))))
    if chance.random() < 0.1:
        return data[:at]
    new = chance.choice(
        [b"\0", b"\1", b"\x7f", b"\xff", b"\0\0\0\0", b"\x7f\xff\xff\xff", chance.randbytes(1)]
    )
    return data[:at] + new + data[at + len(new) :]
