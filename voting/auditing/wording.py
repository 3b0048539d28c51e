"""Numbers, names and tables as text. Figures are rounded, so they are the same on any machine."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from textwrap import wrap

import numpy as np

from voting.errors import listed, printable

LINE_WIDTH = 78
_SHARE_DECIMALS = 10  # Rounding twice keeps noise in the last bit from tipping, say, 81.25%.
_LONGEST_NAME = 32

Rows = list[tuple[object, ...]]
"""A table, whose first row holds the headings."""


def percent(share: float | None, decimals: int = 1) -> str:
    if share is None or np.isnan(share):
        return "n/a"
    return f"{round(float(share), _SHARE_DECIMALS):.{decimals}%}"


def two_digit_percent(share: float) -> str:
    """For a share of any size, such as a worker's in a crowd, which must not round to 0%.

    >>> [two_digit_percent(share) for share in (1, 0.454, 0.00372)]
    ['100%', '45%', '0.37%']
    """
    return np.format_float_positional(points(share), 2, fractional=False, trim="-") + "%"


def points(share: float) -> float:
    """A share in percentage points."""
    return round(100 * share, _SHARE_DECIMALS - 2)


def interval(low: float, high: float) -> str:
    return "n/a" if np.isnan(low) else f"{points(low):.0f} to {percent(high, 0)}"


def counted(count: int, thing: str) -> str:
    return f"1 {thing}" if count == 1 else f"{count:,} {thing}s"


def named(names: Collection[Hashable], most: int = 3) -> str:
    """A few names in quotes, with the middle taken out of a long one."""
    half = _LONGEST_NAME // 2
    texts = map(str, names)
    short = [x if len(x) <= _LONGEST_NAME else f"{x[:half]}…{x[1 - half :]}" for x in texts]
    return listed(short, most)


def lines_of(text: str) -> list[str]:
    return wrap(printable(text), LINE_WIDTH, break_on_hyphens=False)


def aligned(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Rows as lines of text, with the names to the left and the figures to the right."""
    texts = [[printable(str(cell)) for cell in row] for row in rows]
    name_width, *widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    lines = []
    for name, *cells in texts:
        padded = [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]
        lines.append(indent + "  ".join([name.ljust(name_width), *padded]).rstrip())
    return lines
