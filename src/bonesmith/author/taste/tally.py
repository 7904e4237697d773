"""Reading a file of choices back: what won on each axis, which candidate won, and whether to believe it."""

import math
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from bonesmith.author.taste.codes import TASTE_NO_WINNER, TASTE_SIDE_BIAS, TASTE_SPREAD
from bonesmith.author.taste.pairs import MOST_USES, differences
from bonesmith.author.taste.styles import WORDS
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.sprites.pref_file import AXES, TAGS, Candidate, Preferences

# Sides are dealt evenly on each axis, so a steady taste splits them more evenly than a coin would, and
# 13 to 7 is worth a word. In a long file, two standard deviations of a coin are.
_BIASED_LEAD, _BIASED_SHARE, _BIASED_DEVIATIONS = 6, 0.3, 2
_FEWEST_TO_LEAN = 2
_ANSWER_MORE = "run `bonesmith taste` again, with a higher --pairs if all are answered"


class AxisTally(Struct):
    """Of the pairs that differ on this axis alone: those won by the higher level, the lower, or neither."""

    more: int = 0
    less: int = 0
    same: int = 0
    prefers: str | None = None


class BaseTally(Struct):
    """Against other bases."""

    wins: int = 0
    losses: int = 0


class Tally(Struct):
    """`mixed` counts answers to pairs that differ in several ways, which no axis can claim."""

    pairs: int
    answered: int
    automatic: int
    sides: dict[str, int]
    axes: dict[str, AxisTally]
    mixed: int
    bases: dict[str, BaseTally]
    tags: dict[str, int]
    most_uses: int


class Standing(Struct):
    candidate: Candidate
    wins: int = 0
    losses: int = 0


def tally(preferences: Preferences) -> tuple[Tally, list[Finding]]:
    answers = preferences.answers
    axes = {axis: AxisTally() for axis in AXES}
    bases: dict[str, BaseTally] = {}
    mixed = 0
    for answer in answers:
        changed = differences(answer.pair.left, answer.pair.right)
        if "base" in changed:
            if answer.side != "same":
                bases.setdefault(answer.winner.base.name, BaseTally()).wins += 1
                bases.setdefault(answer.loser.base.name, BaseTally()).losses += 1
        elif len(changed) != 1:
            mixed += 1
        elif answer.side == "same":
            axes[changed[0]].same += 1
        elif answer.winner.style > answer.loser.style:
            axes[changed[0]].more += 1
        else:
            axes[changed[0]].less += 1
    for axis, count in axes.items():
        most, least = max(count.more, count.less), min(count.more, count.less)
        if most >= _FEWEST_TO_LEAN and most > 2 * least and most > count.same:
            count.prefers = WORDS[axis][count.more > count.less]
    uses = Counter(each.recipe for answer in answers for each in (answer.pair.left, answer.pair.right))
    result = Tally(
        pairs=len(preferences.pairs),
        answered=len(answers),
        automatic=sum(answer.by == "auto" for answer in answers),
        sides={side: sum(answer.side == side for answer in answers) for side in ("left", "right", "same")},
        axes=axes,
        mixed=mixed,
        bases=dict(sorted(bases.items())),
        tags={tag: sum(tag in answer.tags for answer in answers) for tag in TAGS},
        most_uses=max(uses.values(), default=0),
    )
    return result, [*preferences.findings, *_doubts(result, Place(preferences.file))]


def winner(preferences: Preferences) -> Standing:
    """The picked candidate with the best record. It is always one that was seen, never a blend.

    Each appears twice at most, so many tie. Among them it takes the one whose base and style agree most
    with all the other choices, and then the one picked last.
    """
    if not preferences.choices:
        message = "no pair has a winner yet"
        raise Refused(TASTE_NO_WINNER.fail(message, Place(preferences.file), fix=_ANSWER_MORE))
    standings: dict[object, Standing] = {}
    votes: Counter[tuple[str, object]] = Counter()
    for choice in reversed(preferences.choices):
        standings.setdefault(choice.winner.recipe, Standing(choice.winner)).wins += 1
        standings.setdefault(choice.loser.recipe, Standing(choice.loser)).losses += 1
        votes.update(_traits(choice.winner))
        votes.subtract(_traits(choice.loser))
    return max(
        (standing for standing in standings.values() if standing.wins),
        key=lambda each: (each.wins - each.losses, sum(votes[trait] for trait in _traits(each.candidate))),
    )


def _traits(candidate: Candidate) -> list[tuple[str, object]]:
    return [("base", candidate.base), *candidate.style._asdict().items()]


def _doubts(result: Tally, at: Place) -> Iterator[Finding]:
    left, right = result.sides["left"], result.sides["right"]
    decided, lead = left + right, abs(left - right)
    if not decided:
        yield TASTE_NO_WINNER.warn("no pair has a winner yet", at, fix=_ANSWER_MORE)
        return
    biased = lead >= max(_BIASED_LEAD, min(_BIASED_SHARE * decided, _BIASED_DEVIATIONS * math.sqrt(decided)))
    if biased and result.automatic < result.answered:
        chance = 2 * sum(math.comb(decided, n) for n in range(min(left, right) + 1)) / 2**decided
        message = f"the left won {left} and the right {right}; a coin is that uneven {chance:.0%} of the time"
        fix = 'ask again with a higher --min-diff or --amount, and answer "no difference" when in doubt'
        yield TASTE_SIDE_BIAS.warn(message, at, fix=fix, found=[left, right])
    if result.most_uses > MOST_USES:
        message = (
            f"one candidate is in {result.most_uses} of {result.answered} pairs, which repeat one question"
        )
        fix = "ask again in a new file"
        yield TASTE_SPREAD.warn(message, at, fix=fix, found=result.most_uses, required=f"at most {MOST_USES}")
    alone = {axis: count.more + count.less + count.same for axis, count in result.axes.items()}
    cousins = sum(alone.values()) + result.mixed
    visible = "ask again with a higher --amount, so that one axis shows by itself"
    if 2 * result.mixed > cousins:
        message = (
            f"{result.mixed} of {cousins} pairs differ on several axes, so their verdicts have no one cause"
        )
        yield TASTE_SPREAD.warn(message, at, fix=visible, found=result.mixed)
    elif cousins >= len(AXES) and 2 * max(alone.values()) > cousins:
        message = f"{max(alone.values())} of {cousins} pairs ask about {max(alone, key=alone.__getitem__)}"
        yield TASTE_SPREAD.warn(message, at, fix=visible)
    elif unasked := [axis for axis, count in alone.items() if not count]:
        message = f"no answer is about {', '.join(unasked)} alone"
        fix = f"if the rig and the base move those parts, {visible if result.mixed else _ANSWER_MORE}"
        yield TASTE_SPREAD.note(message, at, fix=fix, found=unasked)
