"""`bonesmith evolve`."""

import math
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource
from msgspec.structs import asdict

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, force_option, json_option, report
from bonesmith.cli.sprites.delivery import Command, ending_in

if TYPE_CHECKING:
    from bonesmith.author.evolve.run import Evolved
    from bonesmith.author.evolve.search import Score
    from bonesmith.author.evolve.taste_file import Taste, Weight

_EXAMPLE = "Example: bonesmith evolve walk hero.spr hero.rig --out hero-walk.mot"


def _count(flag: str, default: int, least: int, most: int, meaning: str) -> Callable[[Command], Command]:
    bounds = click.IntRange(least, most)
    return click.option(flag, type=bounds, default=default, show_default=True, metavar="N", help=meaning)


@click.group("evolve", epilog=_EXAMPLE, no_args_is_help=False)
def command() -> None:
    """Search for a sprite's walk, or fit a person's taste in walks."""


@command.command("walk", epilog=_EXAMPLE, short_help="Search for a walk that suits a rigged sprite.")
@click.argument("sprite", type=PATH)
@click.argument("rig", type=PATH)
@click.option("--out", type=PATH, callback=ending_in(".mot"), metavar="F.mot", help="Write the best walk.")
@click.option("--out-dir", type=PATH, metavar="DIR", help="Write each run's champion, as walk-SEED.mot.")
@_count("--gens", 30, 1, 10_000, "Generations in a run.")
@_count("--pop", 40, 4, 1_000, "Walks in a generation.")
@_count("--seed", 42, 0, 2**63 - 1, "The first run's seed.")
@_count("--frames", 8, 4, 128, "Frames in the cycle.")
@_count("--runs", 1, 1, 1_000, "Independent searches, each with the next seed.")
@click.option("--taste", type=PATH, metavar="F.json", help="Be guided by what `evolve fit` wrote.")
@click.option(
    "--taste-weight",
    type=click.FloatRange(0, 100),
    default=2.0,
    show_default=True,
    metavar="X",
    help="The most points that the taste adds or takes. The measured terms then give 5.",
)
@force_option
@json_option
@click.pass_context
def walk(
    context: click.Context,
    /,
    sprite: Path,
    rig: Path,
    out: Path | None,
    out_dir: Path | None,
    taste: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Search for a walk that suits a rigged sprite, and compare it with the canned one.

    SPRITE is a .spr, a .sil or a sprite's name. Walks are scored out of 10 on keep, ground, stride, flow,
    poise, tread and upright. `verdict: incumbent` means that the canned walk is still the better.
    """
    if math.isnan(flags["taste_weight"]):
        raise click.UsageError("--taste-weight must be a number")
    if taste is None and context.get_parameter_source("taste_weight") != ParameterSource.DEFAULT:
        raise click.UsageError("--taste-weight needs --taste")
    from bonesmith.author.evolve.run import evolve_walk
    from bonesmith.author.evolve.search import Options

    with progress("searching") as advance:
        evolved, findings = evolve_walk(
            sprite,
            rig,
            Options(**flags),
            taste=taste,
            out=out,
            out_dir=out_dir,
            force=force,
            progress=advance,
        )
    text = "\n".join(map(printable, _walk_lines(evolved, sprite, rig))) if evolved else ""
    return report(findings, evolved, text, as_json=as_json, failure=EXIT_CHECK_FAILED)


@command.command(
    "fit",
    epilog="Example: bonesmith evolve fit taste.pref --out taste.json",
    short_help="Fit a taste to the choices that `bonesmith taste` recorded.",
)
@click.argument("pref", type=PATH)
@click.option(
    "--out",
    type=PATH,
    callback=ending_in(".json"),
    metavar="F.json",
    help="Write the taste, for `evolve walk --taste`.",
)
@force_option
@json_option
def fit(pref: Path, out: Path | None, force: bool, as_json: bool) -> int:
    """Fit a taste to the choices that `bonesmith taste` recorded, and print the evidence for each weight.

    A weight is marked UNSTABLE, and left out of the search, if its sign is not that of the mean
    winner-minus-loser.
    """
    from bonesmith.author.evolve import preference
    from bonesmith.author.evolve.taste_file import taste_json
    from bonesmith.formats.sprites.pref_file import read_pref
    from bonesmith.pipeline.sealed import write_sealed

    taste, findings = preference.fit(read_pref(pref))
    if out:
        write_sealed({out: taste_json(taste)}, force=force)
    lines = [*_fit_lines(taste), f"Wrote {shown(out)}" if out else "Nothing written: --out F.json keeps it."]
    result = {"choices": taste.choices, "agreement": taste.agreement, "weights": taste.weights, "file": out}
    return report(findings, result, "\n".join(map(printable, lines)), as_json=as_json)


def _walk_lines(evolved: "Evolved", sprite: Path, rig: Path) -> list[str]:
    several = len(evolved.runs) > 1
    rows = {f"seed {run.seed}" if several else "champion": run.score for run in evolved.runs}
    rows["incumbent"] = evolved.incumbent
    width = max(map(len, rows))
    lines = [" " * width + "".join(f"{name:>8}" for name in _columns(evolved.champion))]
    for label, score in rows.items():
        lines.append(label.ljust(width) + "".join(f"{value:8.2f}" for value in _columns(score).values()))
    lines.append(f"verdict: {evolved.verdict}" + (f" (the best is seed {evolved.seed})" if several else ""))
    if evolved.file is None:
        return [*lines, "Nothing written: --out F.mot keeps the champion."]
    written = dict.fromkeys(shown(path) for path in (evolved.file, *(r.file for r in evolved.runs)) if path)
    look = [shown(sprite), "--rig", shown(rig), "--mot", shown(evolved.file), "--sheet", "walk.png"]
    return [*lines, f"Wrote {', '.join(written)}", f"Look at it: bonesmith sprite anim {shlex.join(look)}"]


def _columns(score: "Score") -> dict[str, float]:
    return (
        {"total": score.total}
        | asdict(score.terms)
        | ({} if score.liking is None else {"taste": score.liking})
    )


def _fit_lines(taste: "Taste") -> list[str]:
    lines = [f"{'':<10}{'weight':>9}{'error':>8}{'winner-loser':>14}{'more won':>10}"]
    for name, each in taste.weights.items():
        tally = f"{each.won_with_more} of {each.won_with_more + each.won_with_less}"
        numbers = f"{each.weight:+9.2f}{each.error:8.2f}{each.mean_difference:+14.4f}"
        lines.append(f"{name:<10}{numbers}{tally:>10}  {_reading(name, each)}")
    return [
        *lines,
        f"The weights explain {taste.agreement:.0%} of the choices, which number {taste.choices}.",
    ]


def _reading(name: str, weight: "Weight") -> str:
    wants = f"{'more' if weight.weight > 0 else 'less'} {name}"
    return {
        "clear": f"wants {wants}",
        "weak": "no clear preference",
        "unvaried": "never varied",
        "UNSTABLE": "UNSTABLE",
    }[weight.status]
