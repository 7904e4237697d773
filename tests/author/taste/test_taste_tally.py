from bonesmith.author.taste.tally import AxisTally, BaseTally, tally, winner
from bonesmith.formats.sprites.pref_file import AXES
from support.tasting import answered, candidate


def warnings(*verdicts):
    return [each.code for each in tally(answered(*verdicts))[1] if each.severity == "warn"]


def spread(sides):
    """One-axis pairs that share no candidate, with the higher level on the left."""
    return [(candidate(str(n), **{AXES[n % 6]: 1}), candidate(str(n)), side) for n, side in enumerate(sides)]


def test_only_one_axis_verdicts_are_credited_to_an_axis():
    counts, _ = tally(
        answered(
            (candidate(amp=-1), candidate(), "left"),
            (candidate(amp=1, bob=1), candidate(bob=1), "right"),
            (candidate(lean=1), candidate(lean=-1), "same"),
            (candidate(amp=1, lag=1), candidate(knee=1), "left"),
            (candidate("other"), candidate(), "left"),
        )
    )
    assert counts.axes["amp"] == AxisTally(less=2, prefers="shorter steps")
    assert (counts.axes["lean"], counts.mixed) == (AxisTally(same=1), 1)
    assert counts.bases == {"other": BaseTally(wins=1), "walk": BaseTally(losses=1)}


def test_thirteen_to_seven_is_a_side_bias():
    assert warnings(*spread(["left"] * 13 + ["right"] * 7)) == ["TASTE_SIDE_BIAS"]
    assert warnings(*spread(["left"] * 12 + ["right"] * 8)) == []


def test_the_same_loser_in_ten_of_twelve_is_a_failed_spread():
    others = [candidate(**{axis: level}) for axis in AXES[:5] for level in (-1, 1)]
    repeats = [
        (candidate(), each, "right") if n % 2 else (each, candidate(), "left")
        for n, each in enumerate(others)
    ]
    assert warnings(*repeats, *spread(["left", "right"])) == ["TASTE_SPREAD"]


def test_verdicts_without_one_cause_or_all_on_one_axis_are_a_failed_spread():
    assert warnings((candidate(amp=1), candidate(bob=1), "left")) == ["TASTE_SPREAD"]
    assert warnings(*spread(["left"] * 18 + ["right"] * 18)[::6]) == ["TASTE_SPREAD"]


def test_the_winner_has_the_best_record_and_then_agrees_with_the_rest():
    verdicts = [
        (candidate(amp=1, bob=1), candidate(bob=1), "left"),
        (candidate(amp=1, lag=1), candidate(amp=1, lag=1, bob=1), "right"),
        (candidate(amp=-1, lean=1), candidate(amp=-1), "left"),
    ]
    assert winner(answered(*verdicts)).candidate.style.bob == 1
    best = winner(answered(*verdicts, (candidate(lean=1), candidate(amp=-1, lean=1), "right")))
    assert (best.candidate, best.wins, best.losses) == (candidate(amp=-1, lean=1), 2, 0)
