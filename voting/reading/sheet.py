"""A table with named columns, from a file or a DataFrame, and what its cells look like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading import names
from voting.reading.exports import QuizExport, recognise
from voting.reading.names import listed, use
from voting.reading.options import Options
from voting.reading.tables import plain_name
from voting.reading.words import GROUPED, LOOKS_BLANK, meaning
from voting.votes.labels import MISSING

_SAMPLE_ROWS = 500
_MOMENT = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|.*\d\d?:\d\d:\d\d.*|.*\d{4}.* \d\d?:\d\d.*")


@dataclass
class Cells:
    """The cells that are votes: items x voters, or one column with each vote's item and voter.

    The index of `key` holds each answer's place among the items. `rows` is the table's own index.
    """

    items: "pd.Index"
    voters: "pd.Index"
    cells: "pd.DataFrame"
    item: Any = None
    voter: Any = None
    key: Any = None
    key_name: str = ""
    key_is_a_guess: bool = False
    has_ids: bool = True
    is_text: bool = False
    is_long: bool = False
    rows: Any = None


class Sheet:
    """Columns are known by number. `free` holds those that no option or export rules out.

    `cells` is a sample of the rows, in which equal answers have equal codes, into `meanings`.
    """

    def __init__(self, frame: "pd.DataFrame", options: Options, notes: list[str]) -> None:
        self.options, self.notes = options, notes
        self.is_text = "is_text" in frame.attrs
        frame, index = _spread_objects(frame), frame.index
        # An index of names, or a named one, is read as the first column.
        self.has_index = index.nlevels == 1 and (index.name is not None or index.dtype.kind == "O")
        is_reset = self.has_index or names.VOTER.intersection(map(plain_name, index.names))
        if is_reset:
            frame = frame.reset_index(names=[x or "" for x in index.names], allow_duplicates=True)
        self.export = recognise(list(frame.columns))
        if isinstance(self.export, QuizExport):
            frame = self.export.as_poll(frame)
        self.header = list(frame.columns)
        self.frame = self._without_asides(frame.set_axis(range(frame.shape[1]), axis=1))
        if self.frame.empty:
            raise ValueError("The table has a header but no votes. Add rows below it.")
        # A file's rows are numbered as pandas would number them.
        kept = self.frame.index
        self.rows = pd.RangeIndex(len(kept)) if self.is_text else index[kept] if is_reset else kept
        self.names = list(map(plain_name, self.header))
        ignored = {self.find(name, "ignore") for name in options.ignore}
        self.free = [
            j
            for j, name in enumerate(self.header)
            if j not in ignored and not (self.export and self.export.owns(str(name)))
        ]
        known = {self.names[j] for j in self.free} - names.ROW
        #: The columns that are named after another, as "Q1 [Score]" is after "Q1".
        self.remarks = {j for j in self.free if _is_remark(self.names[j], known)}
        self._sample()

    def find(self, name: Any, option: str) -> int:
        """The column that an option names."""
        for wanted, known in [(name, self.header), (plain_name(name), self.names)]:
            if wanted in known:
                return known.index(wanted)
        raise ValueError(
            f"{option} names '{name}', which is not among the columns {listed(self.header, 20)}."
        )

    def chosen_key(self) -> int | None:
        """The column that the option `key` names. If there is none, it may name a row."""
        name = self.options.key
        return self.find(name, "key") if name and plain_name(name) in self.names else None

    def named(self, wanted: frozenset[str], among: Sequence[int] | None = None) -> list[int]:
        return [j for j in (self.free if among is None else among) if self.names[j] in wanted]

    def titles(self, columns: Sequence[int], most: int = 8) -> str:
        return listed([self.header[j] or f"column {j + 1}" for j in columns], most)

    def index_of(self, columns: Sequence[int], name: str) -> "pd.Index":
        """The columns' names, as those of voters or of items."""
        index = pd.Index([self.header[j] for j in columns], tupleize_cols=False)
        if self.is_text and not index.is_unique:
            twice = index[index.duplicated()][0]
            raise ValueError(f"Two columns are both named '{twice}'. Rename or delete one.")
        return index.rename(name) if self.is_text else index

    def ids(self, j: int) -> "pd.Index":
        """A column as the rows' ids. One without a name holds only row numbers."""
        column, unnamed = self.frame[j], self.names[j] in names.UNNAMED
        if (blank := column.isna()).any():
            if self.is_text and np.flatnonzero(blank).tolist() == [0]:
                raise ValueError(
                    f"Row {column.index[0]} alone has no id in column {j + 1}, so it may be part "
                    "of the header. Keep one header row, or give this row an id."
                )
            column = column.astype(object).mask(blank, "row " + column.index.astype(str))
        ids = pd.Index(column.astype(str) if self.is_text else column)
        if unnamed and self.is_text and ids.str.fullmatch(r"0|[1-9]\d{0,17}").all():
            ids = ids.astype(int)
        return ids.rename(None if unnamed else self.header[j])

    def is_flat(self, j: int) -> bool:
        """Whether each cell is one value, and not a list."""
        return j not in self._nested

    def codes(self, j: int) -> np.ndarray:
        """A column's filled cells in the sample."""
        return self.cells[self.cells[:, j] != MISSING, j]

    def values(self, j: int) -> list:
        """Its different answers."""
        return [self.meanings[code] for code in np.unique(self.codes(j))]

    def within(self, j: int, others: Sequence[int]) -> float:
        """The share of its cells that hold an answer which the other columns use too."""
        codes = self.codes(j)
        return np.isin(codes, self.cells[:, list(others)]).sum() / max(1, len(codes))

    def repeats(self, j: int) -> bool:
        """Whether its cells are a few answers again and again, as ids and comments are not."""
        return bool(2 * self.distinct[j] <= max(self.filled[j], 4))

    def agreement(self, columns: list[int]) -> np.ndarray:
        """For every column, in how many rows one of these others has the same answer."""
        place = np.arange(len(self.cells))[:, None] * (len(self.meanings) + 1) + self.cells
        given = np.sort(place[:, columns], axis=None)
        count = np.searchsorted(given, place, "right") - np.searchsorted(given, place)
        count[:, columns] -= 1
        return ((count > 0) & (self.cells != MISSING)).sum(axis=0)

    def tells(self, j: int, other: int) -> bool:
        """Whether one column helps to guess another, as a voter who writes Y for yes would."""
        pairs = self.cells[:, [j, other]]
        table = pd.crosstab(*pairs[(pairs != MISSING).all(axis=1)].T).to_numpy()
        blind, informed = table.sum(axis=0).max(initial=0), table.max(axis=1, initial=0).sum()
        return bool(
            informed - blind > 0.05 * (table.sum() - blind) + np.sqrt(table.sum() * len(table)) / 2
        )

    def kind(self, j: int) -> str:
        """What most of its cells are: a number, score, time, word, code or prose."""
        kinds = [_kind(value) for value in self.values(j)[:50]]
        return max(sorted(kinds), key=kinds.count, default="")

    def key_column(self, among: Sequence[int], wanted: frozenset[str] = names.KEY) -> int | None:
        """The one column with such a name. Of several, one that holds no labels is passed over."""
        keys = self.named(wanted, among)
        rest = [j for j in among if j not in keys]
        keys = [j for j in keys if len(keys) == 1 or self.within(j, rest) > 0.2] or keys
        if len(keys) > 1:
            raise ValueError(
                f"Each of the columns {self.titles(keys)} could be the answer key. "
                f"Choose one with {use('key', 'COLUMN')}."
            )
        return keys[0] if keys else None

    def check_ids(self, columns: list[int]) -> None:
        """Refuse ids that start again in each data set, which would make two items one."""
        for j in self.named(names.PARTS):
            if j not in columns and self.distinct[j] > 1:
                before, after = (self.frame.duplicated(x).sum() for x in (columns, [*columns, j]))
                if before > 2 and not after:
                    raise ValueError(
                        f"The ids in {self.titles(columns[:1])} come again for each "
                        f"{self.titles([j])}. If they are the same items, pass "
                        f"{use('ignore', repr(self.header[j]))}; if not, join the two columns."
                    )

    def leave_out(self, used: Sequence[int | None]) -> None:
        if unused := [j for j in sorted(set(self.free) - set(used)) if len(self.codes(j))]:
            self.notes.append(f"Columns that do not vote: {self.titles(unused, 12)}.")

    def _without_asides(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """Drop the rows that are no part of the table: more headers, void work and footers."""
        if export := self.export:
            self.notes.append(f"The table is an export from {export.tool}.")
            while len(frame) and str(frame.iat[0, 0]).startswith(export.more_headers):
                frame = frame[1:]
            if (name := export.void[0]) in self.header:
                void = frame[self.header.index(name)].astype(str).isin(export.void[1])
                if void.any():
                    frame, why = frame[~void], frame.loc[void, self.header.index(name)].iloc[0]
                    self.notes.append(f"Left out: {void.sum():,} rows whose {name} is '{why}'.")
        # Files joined end to end repeat their header.
        if self.is_text and (starts := frame[0] == self.header[0]).any():
            again = frame[starts]
            frame = frame.drop(again.index[(again.astype(object) == self.header).all(axis=1)])
        while len(frame) > 1 and len(last := frame.iloc[-1].dropna()):
            text = last.iloc[0]
            if not isinstance(text, str):
                break
            apart = self.is_text and frame.index[-1] > frame.index[-2] + 1
            footer = (
                self.is_text and len(last) == 1 and (apart or not re.fullmatch(r"\S*\w\S*", text))
            )
            if not (footer or plain_name(text) in names.SUMMARY) or (frame == text).sum().sum() > 1:
                break
            self.notes.append(f"The last row, '{text}', was skipped as a footer.")
            frame = frame[:-1]
        return frame

    def _sample(self) -> None:
        frame, size = self.frame, len(self.frame)
        rows = np.random.default_rng(0).choice(size, min(size, _SAMPLE_ROWS), replace=False)
        for j in np.flatnonzero(frame.iloc[rows].count() == 0) if size > len(rows) else []:
            rows = np.append(rows, np.flatnonzero(frame[j].notna())[:3])
        sample = frame.iloc[np.unique([0, size - 1, *rows])]
        filled = sample.notna().to_numpy()
        cells = sample.to_numpy(object)
        firsts = cells[filled.argmax(axis=0), np.arange(cells.shape[1])]
        self._nested = {j for j, x in enumerate(firsts) if isinstance(x, list | dict | np.ndarray)}
        codes, texts = pd.factorize(np.frompyfunc(str, 1, 1)(cells[filled]))
        # Marks for no answer say nothing about what a column is for.
        blanks = {*LOOKS_BLANK, *map(meaning, ["", *(self.options.abstain or ())])}
        found = np.array([None if x in blanks else x for x in map(meaning, texts)], dtype=object)
        same, self.meanings = pd.factorize(found)
        self.cells = np.full(filled.shape, MISSING)
        self.cells[filled] = same[codes]
        self.filled = filled.sum(axis=0)
        typed = np.full(filled.shape, MISSING)
        typed[filled] = codes
        self.distinct = [np.count_nonzero(np.unique(column) != MISSING) for column in typed.T]


def _spread_objects(frame: "pd.DataFrame") -> "pd.DataFrame":
    """Give a column to each entry of a column of dicts, as JSON and Parquet have them."""
    for name, cell in frame.iloc[0].items() if len(frame) else ():
        if isinstance(cell, dict):
            parts = pd.DataFrame(
                [x if isinstance(x, dict) else {} for x in frame[name]], frame.index
            )
            frame = pd.concat([frame.drop(columns=name), parts.add_prefix(f"{name}.")], axis=1)
    return frame


def _is_remark(name: str, known: set[str]) -> bool:
    halves = ((name[: gap.start()], name[gap.end() :]) for gap in re.finditer(" ", name))
    return any(a in known and b in names.REMARK for x in halves for a, b in (x, x[::-1]))


def _kind(value: Any) -> str:
    if isinstance(value, Decimal) or GROUPED.fullmatch(value):
        return "number"
    if re.fullmatch(r"[\d.,]+ / \d+", value):
        return "score"
    if len(value) > 40:
        return "prose"
    return "time" if _MOMENT.fullmatch(value) else "code" if re.search(r"[\d@]", value) else "word"
