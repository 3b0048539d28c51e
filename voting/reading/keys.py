"""An answer key that comes apart from the votes: in a second file, or as a Python value."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading import names
from voting.reading.names import listed
from voting.reading.options import Options
from voting.reading.sheet import Cells
from voting.reading.tables import check_legible, open_table, plain_name
from voting.votes.key import identities, is_numbered, match, places
from voting.votes.labels import MISSING, is_pandas
from voting.votes.table import Votes

Answers = Any
"""A Series of answers whose index holds each one's position among the items. It may repeat."""

_ANSWER = names.KEY.union(names.LABEL, *names.MAYBE_KEY)


class Key:
    def __init__(self, gold: Any, options: Options, notes: list[str]) -> None:
        self.notes, self.is_file = notes, isinstance(gold, str | PathLike)
        self.name = Path(gold).name if self.is_file else "gold"
        self.source = f"the file {self.name}" if self.is_file else "the one passed as gold"
        self.gold = (
            open_table(gold, _is_header, notes, None, options.encoding, paired=True)
            if self.is_file
            else gold
        )

    def as_column_of(self, frame: "pd.DataFrame", options: Options) -> Options:
        """A Series that was taken from the table names the column that must not vote."""
        gold = self.gold
        taken = is_pandas(gold) and gold.ndim == 1 and gold.equals(frame.get(gold.name))
        return replace(options, key=gold.name) if taken and not options.key else options

    def ids(self) -> set[str]:
        """Whatever in the key could be an item's id."""
        gold = pd.Series(self.gold) if isinstance(self.gold, Mapping) else self.gold
        if not is_pandas(gold):
            return set()
        ids = [*gold.index[:999]]
        if gold.ndim == 2 and len(gold) == 1:
            ids = list(gold.columns)
        elif gold.ndim == 2:  # Not the answers: voters may be named A, B and C, as the options are.
            others = [x for name, x in gold[:999].items() if plain_name(name) not in _ANSWER]
            ids = [cell for column in others if column.dropna().is_unique for cell in column]
        return set(identities(ids))

    def answers(self, votes: Votes, found: Cells | None, is_array: bool = False) -> Answers:
        items, count = None if is_array else votes.items, len(votes.items)
        gold = self._column(self.gold, items, count)
        ids = gold.index if is_pandas(gold) else None
        said = f"ids such as {listed(ids, 3)}" if ids is not None else "no ids"
        if found and found.is_long and not isinstance(gold, Mapping):
            no_ids = ids is None or (is_numbered(ids) and len(ids) == count)
            self._require(not no_ids or _is_sorted(found.items), "no ids", "no order")
        if found and ids is not None and self.is_file and not found.has_ids:
            # Such rows could be numbered from 0 or from 1, so only a whole key in order will do.
            self._require(len(ids) == count and _counts_up(ids), said, "only row numbers")
            gold = gold.to_numpy()
        elif found and self.is_file and ids is not None and is_numbered(ids) and found.items.name:
            ours, theirs = identities(items), identities(ids)
            self._require(ours.equals(theirs) or not ours.isin(theirs).any(), said, "other numbers")
        answers = match(gold, items, count, None if self.is_file else votes.rows, self.name)
        if (spare := answers.index == MISSING).any() and ids is not None:
            self.notes.append(
                f"In the key but not among the votes: {listed(ids[spare].dropna(), 4)}."
            )
        if self.is_file and self.gold.attrs.get("code_page_is_a_guess"):
            # An answer that the voters give too was decoded rightly.
            check_legible(set(answers.dropna().unique()) - set(votes.labels))
        return answers[~spare]

    def _require(self, is_clear: bool, key_has: str, votes_have: str) -> None:
        if not is_clear:
            raise ValueError(
                f"{self.name} has {key_has}, but the votes' items have {votes_have}. Give both a "
                "column of the same ids, named 'item'. Or, with a row for each item in the same "
                "order, keep only the key's answers."
            )

    def _column(self, table: Any, items: "pd.Index | None", count: int) -> Any:
        """A key's table as a bare list of answers, or as a Series of them by id."""
        if not is_pandas(table) or table.ndim == 1:
            return table
        is_text = "is_text" in table.attrs
        table = table.loc[:, table.notna().any().to_numpy() | (table.columns != "")]
        header = list(map(plain_name, table.columns))
        if table.empty and set(header) & _ANSWER:
            raise ValueError(f"{self.name} has a header but no answers. Add a row for each item.")
        if len(header) == 1:
            bare = is_text and header[0] not in _ANSWER and len(table) != count
            answers = table.iloc[:, 0]
            return [*table.columns[:bare], *answers] if is_text else answers
        items = pd.RangeIndex(count) if items is None else items
        if len(table) == 1 and (across := places(table.columns, items) != MISSING).sum() > 1:
            return table.iloc[0][across].rename_axis("item")

        def merit(j: int) -> tuple:
            found = np.unique(places(pd.Index(table.iloc[:1000, j].dropna()), items))
            matches = np.count_nonzero(found != MISSING)
            # A column without a name is row numbers, which may match ids by accident.
            named = header[j] in {plain_name(items.name), *names.ITEM, *names.ROW} - names.UNNAMED
            return named and matches > 0, bool(header[j]) and matches > count / 2, matches

        columns = range(len(header))
        tiers = ([j for j in columns if header[j] in x] for x in (names.KEY, names.MAYBE_KEY[0]))
        answers = next(filter(None, tiers), [])
        spare = [j for j in columns if [j] != answers]
        ids = spare[0] if len(spare) == 1 else max(spare, key=merit)
        others = [j for j in columns if j != ids]
        answers = (
            answers or [j for j in others if header[j] not in names.ABOUT | names.ROW] or others
        )
        if len(answers) > 1:
            raise ValueError(
                f"Any of the columns {listed(table.columns[answers])} in {self.name} could hold "
                "the answers. Name that one 'gold'."
            )
        key = table.iloc[:, answers[0]].set_axis(_plain_index(table.iloc[:, ids]))
        first = table.columns[[ids]]
        if is_text and header[answers[0]] not in _ANSWER and places(first, items)[0] != MISSING:
            key = pd.concat([pd.Series(table.columns[answers], first), key.astype(object)])
        if not header[ids] and key.index.astype(str).str.isdigit().all():
            return key.set_axis(key.index.astype(int).rename(None))
        return key.rename_axis("item")


def _plain_index(column: "pd.Series") -> "pd.Index":
    is_category = isinstance(column.dtype, pd.CategoricalDtype)  # Comparing those is slow.
    return pd.Index(column.astype(str) if is_category else column)


def _is_sorted(ids: "pd.Index") -> bool:
    texts = ids.astype(str).tolist()
    return texts in (sorted(texts), sorted(texts, key=lambda text: (len(text), text)))


def _counts_up(ids: "pd.Index") -> bool:
    return any(list(identities(ids)) == [str(n + k) for n in range(len(ids))] for k in (0, 1))


def _is_header(row: set[str]) -> bool:
    return bool(row & names.KEY and row & names.ITEM)
