"""Reading a scene from `.rml` text, with every problem in one run."""

from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from textwrap import dedent
from types import MappingProxyType

from bonesmith.base import limits
from bonesmith.base.codes import LINE_UNKNOWN
from bonesmith.base.findings import Finding
from bonesmith.base.statements import Source, Statement
from bonesmith.formats.stage.codes import SCENE_GRAVITY, SCENE_OUTSIDE, SCENE_TILES
from bonesmith.formats.stage.rows import RowReader, art_keys
from bonesmith.formats.stage.scene import AIR, LAYER_KINDS, LEGEND, Layer, Row, Scene, Vocabulary

KEYWORDS = ("scene", "set", "layer", "prefab", "spawn", "entity", "tiles", "format")
_GRAVITY_PER_TILE = Decimal("56.25")  # 1800 with tiles of 32 pixels.
_WEAK_GRAVITY = 20  # A fall of one 32-pixel tile would take nearly two seconds.
_LARGEST_SEED = 10**18 - 1
_LAYER_KINDS = {str(code): name for code, name in enumerate(LAYER_KINDS)} | {n: n for n in LAYER_KINDS}


def read_scene(source: Source, vocabulary: Vocabulary) -> tuple[Scene, list[Finding]]:
    """The scene and its warnings. Raises `Refused`. Statements may come in any order."""
    statements, tiles, tiles_line = _sorted(source)
    for again in statements["scene"][1:]:
        again.fail(LINE_UNKNOWN, "a file has only one `scene` line", fix="merge this one into the first")
    head = statements["scene"][0] if statements["scene"] else Statement(source, 1, "scene")
    head.takes(0, ("name", "gravity", "tile", "seed"))
    tile = head.integer("tile", 32, least=4, most=1024)
    gravity = _gravity(head, tile)
    seed = head.integer("seed", 1, least=-_LARGEST_SEED, most=_LARGEST_SEED)
    settings, rules = _settings(statements["set"], vocabulary)
    layers = tuple(map(_layer, statements["layer"]))

    limits.STAGE_ENTITIES.check(len(statements["entity"]), source.at(), "place fewer entities")
    reader = RowReader(vocabulary, tile, [each.words[0] for each in statements["prefab"] if each.words])
    for statement in statements["prefab"]:
        reader.prefab(statement)
    entities = tuple(map(reader.placed, statements["entity"]))
    for statement, row in zip(statements["entity"], entities, strict=True):
        if statement.sound and tiles:
            _check_inside(statement, row, tiles, tile)
    findings = source.finish()
    scene = Scene(
        name=head.text("name", "untitled"),
        gravity=gravity,
        tile=tile,
        seed=seed,
        settings=MappingProxyType(settings),
        rules=MappingProxyType(rules),
        layers=layers,
        prefabs=MappingProxyType(reader.prefabs),
        entities=entities,
        tiles=tiles,
        tiles_line=tiles_line,
        file=source.file,
        text="\n".join(source.lines),
    )
    return scene, findings


def _sorted(source: Source) -> tuple[dict[str, list[Statement]], tuple[str, ...], int]:
    """The statements by keyword, with `spawn` among `entity`; the tiles; and the line of their first row."""
    statements: dict[str, list[Statement]] = defaultdict(list)
    tiles: tuple[str, ...] = ()
    line = first = 0
    while (line := line + 1) <= len(source.lines):
        if (statement := source.statement(line)) is None:
            continue
        if statement.keyword == "format":
            statement.version("rml")
        elif statement.keyword == "tiles":
            statement.takes(0)
            if first:
                statement.fail(SCENE_TILES, "a scene has only one `tiles` block", fix="join the two")
            tiles, first, line = _tiles(statement)
        elif statement.keyword in KEYWORDS:
            statements["entity" if statement.keyword == "spawn" else statement.keyword].append(statement)
        elif first or not (statement.keyword == "end" or _is_tiles(source.lines[line - 1])):
            statement.unknown(KEYWORDS)  # Rows that lack their `tiles` line are reported once, below.
        else:
            statements["stray"].append(statement)
    if not first:
        fix = "add a line `tiles`, then the rows, then a line `end`"
        at = statements["stray"][0].at if statements["stray"] else source.at(len(source.lines))
        source.findings.append(SCENE_TILES.fail("the scene has no `tiles` block", at, fix=fix))
    else:
        for statement in statements["stray"]:
            statement.unknown(KEYWORDS)
    return statements, tiles, first


def _is_tiles(text: str) -> bool:
    return set(text.strip()) <= set(LEGEND)


def _tiles(opening: Statement) -> tuple[tuple[str, ...], int, int]:
    """The rows, the line of the first, and the line that closes the block."""
    source, rows = opening.source, []
    closed = False
    for text in source.lines[opening.line :]:
        word = "".join(text.split(None, 1)[:1]).lower()
        if (closed := word == "end") or word in KEYWORDS:
            break
        rows.append(text.rstrip())
    last = opening.line + len(rows) + closed
    if not closed:
        opening.fail(SCENE_TILES, "the `tiles` block is never closed", fix="put a line `end` after its rows")
    first = opening.line + 1 + next((index for index, row in enumerate(rows) if row), 0)
    if not any(rows):
        opening.fail(SCENE_TILES, "the `tiles` block has no rows", fix="draw at least a floor, as ####")
        return (), first, last
    rows = dedent("\n".join(rows)).strip("\n").replace(" ", AIR).split("\n")
    width = max(map(len, rows))
    limits.STAGE_CELLS.check(width * len(rows), opening.at, "split the stage into several scenes")
    for line, row in enumerate(rows, first):
        if strange := set(row) - set(LEGEND):
            column = min(map(row.index, strange))
            message = f"{row[column]!r} in column {column} of row {line - first} is no tile"
            fix = "use " + ", ".join(f"{letter} {name}" for letter, name in LEGEND.items())
            source.findings.append(SCENE_TILES.fail(message, source.at(line), fix=fix, found=row[column]))
    if short := [index for index, row in enumerate(rows) if len(row) < width]:
        message = (
            f"{len(short)} of the rows, from row {short[0]}, are shorter than the longest ({width} cells)"
        )
        fix = "make the rows one length; until then the missing cells are air"
        source.findings.append(SCENE_TILES.warn(message, source.at(first + short[0]), fix=fix))
    return tuple(row.ljust(width, AIR) for row in rows), first, last


def _gravity(head: Statement, tile: int) -> Fraction:
    usual = _GRAVITY_PER_TILE * tile
    gravity = head.decimal("gravity", usual, least=0, most=1_000_000)
    if 0 < gravity < _WEAK_GRAVITY:
        message = f"gravity={gravity} is in pixels a second, each second, so things will barely fall"
        fix = f"about {usual:.0f} suits these tiles; multiply a figure per frame by 3600"
        head.source.findings.append(SCENE_GRAVITY.warn(message, head.at, fix=fix))
    return Fraction(gravity)


def _settings(statements: list[Statement], vocabulary: Vocabulary) -> tuple[dict[str, str], dict[str, int]]:
    settings, rules = {}, {}
    for statement in statements:
        statement.takes(0, statement.fields)
        settings.update(statement.fields)
        for key in (key for key in statement.fields if key in vocabulary.rules):
            rules[key] = statement.integer(key, least=int(key == "lives"))
    return settings, rules


def _layer(statement: Statement) -> Layer:
    art = art_keys(statement)
    statement.takes(0, ("name", "depth", "color", "y", "h", "kind", *art))
    kind = _LAYER_KINDS[statement.choice("kind", _LAYER_KINDS, "kind of layer", "0")]
    return Layer(
        name=statement.text("name", kind),
        kind=kind,
        depth=float(statement.decimal("depth", Decimal(0), least=0, most=1)),
        color=statement.integers("color", 3, (40, 44, 60), least=0, most=255),
        y=round(statement.decimal("y", Decimal(0))),
        h=round(statement.decimal("h", least=0)) if statement.has("h") else None,
        art=MappingProxyType(art),
        line=statement.line,
    )


def _check_inside(statement: Statement, row: Row, tiles: tuple[str, ...], tile: int) -> None:
    columns, rows = len(tiles[0]), len(tiles)
    if row.feet and not (0 <= row.feet[0] <= columns * tile and row.feet[1] <= rows * tile):
        fix = f"at= counts cells from 0,0 at the top left to {columns - 1},{rows - 1}; px= counts pixels"
        statement.fail(SCENE_OUTSIDE, f'"{(row.name or row.kind)[:40]}" is outside the tiles', fix=fix)
