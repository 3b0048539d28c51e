"""The lesson plans of teaching/plans.md, as data."""

import re
from dataclasses import dataclass
from functools import cache

from voting_course.sources import ROOT

PLANS = ROOT / "teaching" / "plans.md"


@dataclass(frozen=True)
class Row:
    start: int
    end: int
    activity: str
    can_be_cut: bool
    # The sections of slides that it uses.
    sections: tuple[str, ...]


@cache
def read_plans() -> dict[str, list[Row]]:
    """Each class's rows, by the heading above its table."""
    plans = {}
    for part in re.split(r"(?m)^#+ ", PLANS.read_text("utf-8")):
        if cells := re.findall(r"(?m)^\| (\d+) \| (\d+) \| (\*Cut\.\* )?(.+?) \|(.*)\|$", part):
            plans[part.splitlines()[0]] = [
                Row(
                    int(start),
                    int(start) + int(minutes),
                    activity,
                    bool(cut),
                    tuple(re.findall(r'"([^"]+)"', material)),
                )
                for start, minutes, cut, activity, material in cells
            ]
    return plans
