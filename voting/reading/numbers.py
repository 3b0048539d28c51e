"""Cells that hold numbers, written with either decimal mark."""

import numpy as np

from voting._numerics.lazy import pd
from voting.reading.options import Options
from voting.reading.words import THOUSANDS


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
    table = cells.apply(as_numbers).to_numpy()
    for row, column in np.argwhere(np.isnan(table) & cells.notna().to_numpy())[:1]:
        cell = repr(cells.iat[row, column])
        raise ValueError(
            f"predictions must be numbers. If {cell} is a blank, pass abstain=[{cell}]."
        )
    texts = (x.dropna().unique() for _, x in cells.items() if x.dtype.kind not in "biuf")
    commas = [cell for column in texts for cell in map(str, column) if "," in cell]
    # One cell such as 0,25 shows that the file's commas are decimal marks.
    if commas and all(map(THOUSANDS.fullmatch, commas)):
        raise ValueError(
            f"The comma in '{commas[0]}' may mark thousands or decimals. Save the numbers without "
            "commas, or pass normalise= a function that reads them."
        )
    return table
