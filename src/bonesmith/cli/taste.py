"""`bonesmith taste`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.groups import WithVerbs
from bonesmith.cli.progress import progress
from bonesmith.cli.serving import WAKE_SECONDS, announce
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, report

if TYPE_CHECKING:
    from bonesmith.author.taste.booth import Booth
    from bonesmith.author.taste.tally import Tally


@click.command("report", epilog="Example: bonesmith taste report taste.pref")
@click.argument("pref", type=PATH)
@json_option
def report_command(pref: Path, as_json: bool) -> int:
    """Count what won on each axis, and say when the choices cannot be trusted."""
    from bonesmith.author.taste.tally import tally
    from bonesmith.formats.sprites.pref_file import read_pref

    counts, findings = tally(read_pref(pref))
    return report(findings, counts, _tally_text(counts, pref), as_json=as_json)


def _tally_text(counts: "Tally", pref: Path) -> str:
    how = f", {counts.automatic} by --auto" if counts.automatic else ""
    sides = "left {left}, right {right}, no difference {same}".format_map(counts.sides)
    lines = [f"{shown(pref)}: {counts.answered} of {counts.pairs} pairs answered{how} ({sides})"]
    lines.append("axis  more  less  same  prefers")
    for axis, each in counts.axes.items():
        lines.append(f"{axis:4}  {each.more:4}  {each.less:4}  {each.same:4}  {each.prefers or '-'}")
    if counts.mixed:
        lines.append(f"not counted, as they differ on several axes: {counts.mixed}")
    lines += [f"base {name}: won {each.wins}, lost {each.losses}" for name, each in counts.bases.items()]
    if tags := [f"{tag} {count}" for tag, count in counts.tags.items() if count]:
        lines.append(f"losers were: {', '.join(tags)}")
    return "\n".join(map(printable, lines))


@click.command("winner", epilog="Example: bonesmith taste winner taste.pref hero.spr hero.rig --out best.mot")
@click.argument("pref", type=PATH)
@click.argument("sprite_file", metavar="SPR", type=PATH)
@click.argument("rig_file", metavar="RIG", type=PATH)
@click.option("--out", type=PATH, help="The .mot to write. Without it, the winner is only described.")
@force_option
@json_option
def winner_command(
    pref: Path, sprite_file: Path, rig_file: Path, out: Path | None, force: bool, as_json: bool
) -> int:
    """Write the candidate with the best record, and say how it scores."""
    import msgspec

    from bonesmith.author.evolve.terms import Judge
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.taste.bases import base_motion, remade
    from bonesmith.author.taste.styles import described
    from bonesmith.author.taste.tally import winner
    from bonesmith.formats.pictures.seal import sealed_text
    from bonesmith.formats.sprites.mot_file import mot_text
    from bonesmith.formats.sprites.pref_file import read_pref
    from bonesmith.formats.sprites.rig_file import read_rig
    from bonesmith.pipeline.sealed import write_sealed

    preferences, judge = read_pref(pref), Judge(load_sprite(sprite_file), read_rig(rig_file))
    best = winner(preferences)
    picked = best.candidate
    [motion] = remade([picked], pref, judge.poser)
    ours, base = judge.terms(motion), judge.terms(base_motion(picked.base, pref, judge.poser))
    terms, base_terms = msgspec.structs.asdict(ours), msgspec.structs.asdict(base)
    lines = [
        f"winner: {picked.base.name}, {described(picked.style)} (won {best.wins}, lost {best.losses})",
        f"score {ours.total:.2f}, against {base.total:.2f} for its base",
    ]
    if lower := [name for name in terms if round(terms[name], 2) < round(base_terms[name], 2)]:
        lines.append(f"it scores lower on {', '.join(lower)}, and was picked all the same")
    if out:
        write_sealed({out: sealed_text(mot_text(motion))}, force=force)
        lines.append(f"wrote {shown(out)}")
    result = {
        "out": out,
        "base": picked.base.name,
        "style": picked.style._asdict(),
        "amount": picked.amount,
        "wins": best.wins,
        "losses": best.losses,
        "terms": terms | {"total": ours.total},
        "base_terms": base_terms | {"total": base.total},
    }
    return report(preferences.findings, result, "\n".join(map(printable, lines)), as_json=as_json)


def _a_number(ctx: click.Context, param: click.Parameter, value: float) -> float:
    """To the four decimals that the file stores exactly."""
    if math.isnan(value):
        raise click.BadParameter("it must be a number")
    return round(value, 4)


@click.command(
    "taste",
    cls=WithVerbs,
    verbs=[report_command, winner_command],
    epilog="Example: bonesmith taste hero.spr hero.rig --pairs 20",
)
@click.argument("sprite_file", metavar="SPR", type=PATH)
@click.argument("rig_file", metavar="RIG", type=PATH)
@click.option("--pairs", type=click.IntRange(1), help="How many pairs the file should hold.  [default: 20]")
@click.option("--kind", type=NAME, help="The canned motion to restyle.  [default: walk]")
@click.option("--base", type=PATH, help="A .mot to restyle instead.")
@click.option("--bases", metavar="A.mot,B.mot", help="Several, which also compete with each other.")
@click.option(
    "--amount",
    type=click.FloatRange(0.01, 1),
    default=0.45,
    show_default=True,
    callback=_a_number,
    help="How far a style moves an axis.",
)
@click.option(
    "--min-diff",
    type=click.FloatRange(0, 1),
    default=0.12,
    show_default=True,
    callback=_a_number,
    help="The least share of pixels in which a pair differs.",
)
@click.option("--auto", is_flag=True, help="Answer by the search's own score, with no page.")
@click.option("--seed", type=int, default=42, show_default=True, help="Decides the pairs and their sides.")
@click.option("--out", type=PATH, default="taste.pref", show_default=True, help="The file of choices.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port.  [default: any]")
@json_option
def command(
    sprite_file: Path,
    rig_file: Path,
    pairs: int | None,
    kind: str | None,
    base: Path | None,
    bases: str | None,
    amount: float,
    min_diff: float,
    auto: bool,
    seed: int,
    out: Path,
    port: int,
    as_json: bool,
) -> int:
    """Ask a person which of two motions is better, on a local page.

    Each answer is saved as it is given. Run the same command again to resume.
    """
    import msgspec

    from bonesmith.author.sprite.coverage import rig_findings
    from bonesmith.author.sprite.kinds import KINDS
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.taste.asking import answer_by_fitness, plan, roomy_poser
    from bonesmith.author.taste.bases import load_bases
    from bonesmith.author.taste.booth import Booth
    from bonesmith.author.taste.record import Record
    from bonesmith.author.taste.tally import tally
    from bonesmith.base.names import suggest
    from bonesmith.formats.sprites.rig_file import read_rig

    files = [*([base] if base else []), *(Path(n.strip()) for n in (bases or "").split(",") if n.strip())]
    if kind is not None and files:
        raise click.UsageError("--kind names a canned motion, and cannot go with --base or --bases")
    if kind is not None and kind not in KINDS:
        raise click.BadParameter(
            f'there is no kind "{kind}"; {suggest(kind, KINDS, "kind")}', param_hint="--kind"
        )
    sprite, rig, record = load_sprite(sprite_file), read_rig(rig_file), Record(out)
    # A faulty rig still poses, but a person would be judging its holes.
    faults = [each for each in rig_findings(sprite, rig) if each.severity == "fail"]
    findings = [msgspec.structs.replace(each, severity="warn") for each in faults]
    known = {each.base for pair in record.read().pairs for each in (pair.left, pair.right)}
    poser = roomy_poser(sprite, rig)
    motions = load_bases(poser, kind or "walk", files, out, known)
    with progress("choosing pairs") as step:
        findings += plan(
            record,
            poser,
            motions,
            total=pairs,
            by="auto" if auto else "person",
            seed=seed,
            amount=amount,
            min_diff=min_diff,
            progress=step,
        )
    if waiting := len(record.read().unanswered):
        if auto:
            answer_by_fitness(record, poser)
        else:
            _serve(Booth(record, poser), waiting, port, as_json)
    counts, doubts = tally(record.read())
    text = _tally_text(counts, out) + (f"\nnotes: {printable(shown(record.notes))}" if record.notes else "")
    result = {"out": out, "notes": record.notes, **msgspec.structs.asdict(counts)}
    return report(
        [*findings, *(each for each in doubts if each not in findings)], result, text, as_json=as_json
    )


def _serve(booth: "Booth", waiting: int, port: int, as_json: bool) -> None:
    from bonesmith.base.server import PageServer

    with PageServer(booth.routes(), port) as server:
        announce(server.url, as_json)
        click.echo(f"{waiting} to answer; each is saved at once, so Ctrl-C loses nothing", err=as_json)
        while not booth.finished.wait(WAKE_SECONDS):
            pass
