"""When two spellings are one label, or one id."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading.tables import clean

NOT_AVAILABLE = {"na", "n/a", "#n/a", "<na>", "nan", "null"}
#: Marks that people and programs write for no answer. Snorkel's is -1.
LOOKS_BLANK = {*NOT_AVAILABLE, "none", "-", "?", "skip", "abstain", Decimal(-1)}
THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
GROUPED = re.compile(r"-?[1-9]\d{0,2}([,. ]\d{3})+([.,]\d+)?")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d\d?)?")
_FRACTION = re.compile(r"(-?)(?:(\d+)/([1-9]\d*)|\\[dt]?frac\{(-?\d+)\}\{([1-9]\d*)\})")
_ASCII = {ord("−"): "-"} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)}
_TRUTH = {"false": Decimal(0), "true": Decimal(1)}  # One script may write both True and 1.


def meaning(label: Any) -> Any:
    r"""What a label means whatever its spelling.

    >>> len({meaning(label) for label in ["Yes.", " ｙｅｓ", "0,5", 0.5, "1/2", r"\frac{1}{2}"]})
    2
    """
    if not isinstance(label, str | Real | np.bool_):
        return label
    text = clean(str(label)).translate(_ASCII).casefold()
    if _NUMBER.fullmatch(text) and not THOUSANDS.fullmatch(text):
        return Decimal(text.replace(",", "."))
    if parts := _FRACTION.fullmatch(text):
        size = Decimal(parts[2] or parts[4]) / Decimal(parts[3] or parts[5])
        return -size if parts[1] else size
    text = text[:-1] if text[-1:] == "." and text[-2:-1].isalpha() else text
    return _TRUTH.get(text, text)


@dataclass(frozen=True)
class Spelling:
    """`meaning` for one table: after its `normalise`, and with some spellings kept `apart`."""

    exact: bool = False
    normalise: Callable[[Any], Any] | None = None
    apart: frozenset = frozenset()
    is_text: bool = False

    def __call__(self, label: Any) -> Any:
        label = str(label) if self.is_text and label is not None else label
        if self.normalise and (normal := self.normalise(label)) is not None:
            label = normal
        if self.exact:
            return label
        return (str(label),) if (value := meaning(label)) in self.apart else value


def number_ids(column: "pd.Series") -> tuple[np.ndarray, "pd.Index"]:
    """Number ids as they first appear, except that the ids 0, 1, 2, ... keep their places."""
    codes, ids = column.factorize()
    if isinstance(ids, pd.CategoricalIndex):
        ids = ids.categories.take(ids.codes)
    if ids.dtype.kind in "iu" and (ids.min(), ids.max()) == (0, len(ids) - 1):
        codes, ids = np.append(ids.to_numpy(int), -1)[codes], ids.sort_values()
    return codes.astype(np.int32), ids
