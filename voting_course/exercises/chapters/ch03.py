"""The Condorcet curve."""

from collections.abc import Callable
from unittest.mock import DEFAULT, patch

import voting
from voting import equal
from voting_course.exercises.kinds import Code, Exercise, Number, Share, agree, require, stub


def _check_jury_size(jury_size: Callable) -> None:
    def counted(*_args: object) -> object:
        require(spy.call_count <= 100, "It calls majority_accuracy more than a hundred times.")
        return DEFAULT

    for p, target in [(0.7, 0.9), (0.6, 0.99), (0.9, 0.8), (0.8, 0.85), (0.505, 0.95)]:
        wanted = voting.voters_needed(p, target)
        # The reader may have imported the function by name, so count a step that each call takes.
        with patch.object(equal, "check_ties", wraps=equal.check_ties, side_effect=counted) as spy:
            given = jury_size(p, target)
        agree(given, wanted, f"p = {p} and a target of {target}", "Is that the least odd size?")


EXERCISES = {
    "ex-budget": Exercise(
        best=Share(
            "The accuracy of the best jury that you can afford",
            "0.914",
            dict.fromkeys([0.901, 0.896], "You can afford that, but another kind does better."),
        ),
    ),
    "ex-guarantee": Exercise(
        sure=Number(
            "The least odd size that the bound guarantees",
            "227",
            {225: "Round up.", 226: "That is even.", 113: "The exponent is half of n."},
        ),
        enough=Number("The least size that really suffices", "133"),
    ),
    "ex-search-faster": Exercise(
        "why the search is correct, and why it stops",
        jury_size=Code(
            stub("jury_size(p, target)", "The least odd jury that reaches the target."),
            _check_jury_size,
            "It found five sizes, each within a hundred calls of voting.majority_accuracy.",
        ),
    ),
    "ex-districts": Exercise(
        "your reason",
        districts=Share("The accuracy by district", "0.716", {0.648: "That is one district."}),
        together=Share("The accuracy all together", "0.733"),
    ),
    "ex-stop-early": Exercise(
        "your better rule",
        accuracy=Share("The accuracy when you stop at six", "0.922", within=0.004),
        votes=Number(
            "The votes that you pay for, on average",
            "8.3",
            {7.3: "Count the vote that settles it.", 8.6: "Six wrong votes stop it too."},
            within=0.1,
        ),
    ),
}
