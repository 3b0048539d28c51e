"""Cells that hold numbers, written with either decimal mark."""

import numpy as np

from voting._numerics.lazy import pd
from voting.reading.options import Options
from voting.reading.words import GROUPED


def as_numbers(cells: "pd.Series") -> "pd.Series":
    """Cells as floats, and NaN for what is no number."""
    if cells.dtype.kind not in "biuf":
        cells = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")
    return cells.astype(float)


def cells_as_numbers(cells: "pd.DataFrame", options: Options) -> np.ndarray:
    """A table in which every cell must be a number or an abstention."""
    if options.normalise:
        cells = cells.astype(object).map(options.normalise, na_action="ignore")
    if options.abstain:
        cells = cells.mask(cells.isin([*options.abstain, *map(str, options.abstain)]))
    texts = (x.dropna().unique() for _, x in cells.items() if x.dtype.kind not in "biuf")
    _check_marks([cell for column in texts for cell in column if isinstance(cell, str)])
    table = cells.apply(as_numbers).to_numpy()
    for row, column in np.argwhere(np.isnan(table) & cells.notna().to_numpy())[:1]:
        cell = repr(cells.iat[row, column])
        raise ValueError(
            f"predictions must be numbers. If {cell} is a blank, pass abstain=[{cell}]."
        )
    return table


def _check_marks(texts: list[str]) -> None:
    """A mark that may group thousands is a decimal mark only if it is the table's one such."""
    grouped = set(filter(GROUPED.fullmatch, texts))
    # A cell such as 0,25 shows what the decimal mark is. Failing that, it is the point.
    marks = {mark for text in texts if text not in grouped for mark in ",." if mark in text}
    for text in sorted(grouped):
        if {"".join(c for c in text if c in ",. ")} != (marks or {"."}):
            raise ValueError(
                f"The marks in '{text}' may be for thousands or decimals. Save the numbers without "
                "grouping their digits, or pass normalise= a function that reads them."
            )
