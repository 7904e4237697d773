"""Codes for the search for a walk, and for fitting a taste."""

from bonesmith.base.findings import Code

EVOLVE_NO_LEGS = Code(
    "EVOLVE_NO_LEGS",
    "A walk is judged by its feet, and no part of the rig with a leg's role holds a pixel of the sprite.",
)
EVOLVE_INCUMBENT_WINS = Code(
    "EVOLVE_INCUMBENT_WINS",
    "The canned walk scores at least as well as the search's champion, by the same measure.",
)
EVOLVE_POOR_WALK = Code(
    "EVOLVE_POOR_WALK",
    "The champion scores under a half on one of the terms. A good total can hide that, and a sheet will not.",
)
EVOLVE_NO_CHOICES = Code(
    "EVOLVE_NO_CHOICES", "No answer in the file has a winner that differs from its loser on a fitted axis."
)
EVOLVE_FEW_CHOICES = Code(
    "EVOLVE_FEW_CHOICES",
    "There are under four judgements for each weight. So few can give a confident weight of the wrong sign.",
)
EVOLVE_UNSTABLE = Code(
    "EVOLVE_UNSTABLE",
    "A fitted weight asks for more of something that the winners had less of, or the reverse. The search "
    "ignores it.",
)
EVOLVE_TASTE_EMPTY = Code(
    "EVOLVE_TASTE_EMPTY", "A taste has no stable weight other than 0, so it cannot guide the search."
)
