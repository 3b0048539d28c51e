"""An answer that is a number, and the rules that judge it in a notebook and on a page alike."""

import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from voting_course.exercises.typed import read_number
from voting_course.exercises.verdicts import NOT_YET, RIGHT, WAITING, short_repr

NOT_A_NUMBER = "Give one number, such as 0.25, 1/4 or 25%."

_FRACTION_PLACES = 3
_FLOAT_SLACK = 1e-6  # In units of the last place.
_LARGEST = sys.float_info.max  # JSON has no infinity.
# A near miss is out by a few tolerances or a small part of the answer, and never by much of it.
_NEAR_TOLERANCES = 3
_NEAR_PART = 0.02
_NEVER_NEAR_PART = 0.3


class Range(NamedTuple):
    """The verdict on any number from `low` to `high`."""

    low: float
    high: float
    verdict: str


def _around(centre: float, distance: float, verdict: str) -> Range:
    return Range(centre - distance, centre + distance, verdict)


@dataclass(frozen=True)
class Number:
    """A number, written as the solution gives it: the reader is asked for as many decimals.

    A fraction is asked for to three. `slips` maps likely wrong answers to a nudge, and `within`
    allows for the noise of a simulation. `also` lists what other sound methods give.
    """

    asked: str
    answer: str
    slips: dict[float, str] = field(default_factory=dict)
    within: float = 0
    also: tuple[float, ...] = ()

    @property
    def value(self) -> float:
        return float(Fraction(self.answer))

    @property
    def places(self) -> int:
        if "/" in self.answer:
            return _FRACTION_PLACES
        return len(self.answer.partition(".")[2])

    @property
    def prompt(self) -> str:
        if not self.places:
            return self.asked
        noun = "place" if self.places == 1 else "places"
        return f"{self.asked}, to {self.places} decimal {noun}"

    @property
    def tolerance(self) -> float:
        rounding = 0.5 * 10.0**-self.places if self.places else 0
        return (self.within or rounding) + self._slack

    @property
    def has_thousands(self) -> bool:
        """Whether 1,250 is more likely to mean 1250 than 1.25, as an answer to this."""
        return not self.places or abs(self.value) >= 100

    @property
    def _slack(self) -> float:
        return _FLOAT_SLACK * 10.0**-self.places

    @property
    def _near(self) -> float:
        size = abs(self.value)
        step = self.tolerance if self.places or self.within else 0.5
        near = max(_NEAR_TOLERANCES * step, _NEAR_PART * size)
        return min(near, _NEVER_NEAR_PART * size)

    def ranges(self) -> Iterator[Range]:
        """Every number lies in one of these at least, and the first that holds it is used."""
        yield from self._right()
        yield from (_around(other, self.tolerance, RIGHT) for other in self.also)
        yield from self._slips()
        yield from self._wrong_kind()
        yield from self._near_misses()
        yield from self._opposites()
        yield Range(-_LARGEST, self.value, f"{NOT_YET} That is well below the answer.")
        yield Range(self.value, _LARGEST, f"{NOT_YET} That is well above the answer.")

    def _right(self) -> Iterator[Range]:
        yield _around(self.value, self.tolerance, RIGHT)

    def _slips(self) -> Iterator[Range]:
        for slip, nudge in self.slips.items():
            yield _around(slip, self.tolerance, f"{NOT_YET} {nudge}")

    def _wrong_kind(self) -> Iterator[Range]:
        if self.places and self.tolerance < abs(self.value) <= 1:
            verdict = f"{NOT_YET} Is that a percentage? Give a share of 1."
            yield _around(100 * self.value, 100 * self.tolerance, verdict)

    def _near_misses(self) -> Iterator[Range]:
        """A wrong method can land close too, so none of these takes rounding to be the cause."""
        for places in range(1, self.places):
            rounded = round(self.value, places)
            if abs(rounded - self.value) <= _NEVER_NEAR_PART * abs(self.value):
                advice = f"If you rounded, give {self.places} decimals. If not, check your method."
                yield _around(rounded, self._slack, f"{NOT_YET} {advice}")
        if self.within:
            advice = "Compare your settings with the text. If you simulated it, use more items."
        elif self.places:
            advice = "Check your method, and round only at the end."
        else:
            advice = "Check your last step, and any rounding in it."
        yield _around(self.value, self._near, f"{NOT_YET} It is close. {advice}")

    def _opposites(self) -> Iterator[Range]:
        if abs(self.value) > self.tolerance:
            yield _around(-self.value, self.tolerance, f"{NOT_YET} Mind the sign.")

    def judge(self, given: object) -> str:
        if given is ... or given is None:
            return WAITING
        number = self._read(given)
        for low, high, verdict in self.ranges():
            if low <= number <= high:
                return verdict
        verdict = f"{NOT_YET} Give one number, not {short_repr(given)}."
        if isinstance(given, tuple) and [type(part) for part in given] == [int, int]:
            verdict += " Python takes a decimal comma for a pair, so use a point."
        return verdict

    def _read(self, given: object) -> float:
        """NaN, which lies in no range, unless it is one number."""
        try:
            single = np.asarray(given).item()
            if isinstance(single, str):
                return read_number(single, self.has_thousands)
            return math.nan if isinstance(single, bool) else float(single)
        except (TypeError, ValueError, OverflowError):
            return math.nan


@dataclass(frozen=True)
class Share(Number):
    """An accuracy, a probability or any other number that must lie between 0 and 1.

    If it is a share of a few items, give their number as `out_of`, and the count is right too.
    """

    out_of: int = 0

    def _right(self) -> Iterator[Range]:
        low = max(self.value - self.tolerance, -self._slack)
        high = min(self.value + self.tolerance, 1 + self._slack)
        yield Range(low, high, RIGHT)
        if self.out_of:
            yield _around(self.value * self.out_of, self._slack, RIGHT)

    def _slips(self) -> Iterator[Range]:
        yield from super()._slips()
        if self.out_of:
            for slip, nudge in self.slips.items():
                yield _around(slip * self.out_of, self._slack, f"{NOT_YET} {nudge}")

    def _wrong_kind(self) -> Iterator[Range]:
        yield from super()._wrong_kind()
        verdict = f"{NOT_YET} This is a share, so it must lie between 0 and 1."
        yield Range(-_LARGEST, -self._slack, verdict)
        yield Range(1 + self._slack, _LARGEST, verdict)

    def _opposites(self) -> Iterator[Range]:
        verdict = (
            f"{NOT_YET} Have you swapped an event with its opposite, such as right with wrong?"
        )
        yield _around(1 - self.value, self.tolerance, verdict)
