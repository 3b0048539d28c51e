"""Tables with one row per item, or one row per voter as a poll exports them."""

import re
from itertools import zip_longest
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading import names
from voting.reading.columns import Columns
from voting.reading.names import NAME_THE_COLUMNS, listed, use
from voting.reading.sheet import Cells, Sheet
from voting.reading.tables import plain_name
from voting.reading.words import meaning
from voting.votes.key import identities

_MOST_IN_A_POLL = 100_000  # A longer table is searched for a key row only if `layout` asks.
_QUESTION = re.compile(r"(?is)(q|question|item|task|problem)\W?_?\d.*|.*\?\s*")


class Wide:
    def __init__(self, sheet: Sheet, ids_in_key: set[str]) -> None:
        self.sheet, option = sheet, sheet.options.key
        self.chosen = [sheet.find(name, "voters") for name in sheet.options.voters or ()]
        self.others = [j for j in sheet.free if j not in self.chosen and sheet.is_flat(j)]
        self.key = sheet.chosen_key() if option else sheet.key_column(self.others)
        #: The columns that may name the rows.
        self.naming = [j for j in self.others if j != self.key and self._may_name_rows(j)]
        self.key_row = self._key_row() if self.key is None else None
        if option and self.key is None and self.key_row is None:
            raise ValueError(f"key names '{option}', which is neither a column nor a row.")
        titles = identities(sheet.header).tolist() if ids_in_key else []
        self.keyed = {j for j in sheet.free if ids_in_key and titles[j] in ids_in_key}
        self.asks = {j for j in sheet.free if _QUESTION.fullmatch(str(sheet.header[j]))}

    def read(self, numbers: bool) -> Cells:
        return self._by_item(numbers) if self._rows_are_items() else self._by_voter()

    def _rows_are_items(self) -> bool:
        """Options decide, then the export, then where the key is, and then the ids' name."""
        sheet = self.sheet
        if sheet.options.layout or self.chosen:
            return sheet.options.layout != "voters"
        if sheet.export:
            return bool(sheet.export.item)
        named_items = sheet.named(names.ITEM, self.naming)
        if self.key is not None or (named_items and self.key_row is None):
            return True
        if not named_items:
            keyed = [j for j in self.keyed if not sheet.names[j].isdigit()]
            if self.key_row is not None or len(keyed) > 1:
                return False
            aside = {*self.naming, *sheet.remarks, *sheet.named(names.ABOUT)}
            if 2 * len(self.asks) > len(sheet.free) - len(aside):
                return False
            if sheet.named(names.MAYBE_KEY[0] | names.MAYBE_KEY[1]):
                return True
            people, timed = sheet.named(names.PERSON, self.naming), sheet.kind(0) == "time"
            if sheet.named(names.VOTER, self.naming) or (people and timed):
                return False
            if sheet.has_index or not (people or timed):
                return True
        raise ValueError(
            f"With the columns {listed(sheet.header)}, each row could be an item or a voter. "
            f"Pass --layout items or {use('layout', 'voters')}."
        )

    def _by_item(self, numbers: bool) -> Cells:
        sheet, key = self.sheet, self.key
        lettered = {"y"} if {"x", "z"} & set(sheet.names) else set()  # There, y is one more voter.
        for tier in names.MAYBE_KEY:
            self.key = (
                sheet.key_column(self.others, tier - lettered) if self.key is None else self.key
            )
        voters = self.chosen or self._voters(numbers)
        cells, titles = sheet.frame[voters], sheet.index_of(voters, "voter")
        if len(voters) == 1 and not sheet.is_flat(voters[0]):
            by_sample = zip_longest(*map(_flatten, cells[voters[0]]))
            cells = pd.DataFrame(np.array([*by_sample] or [(None,) * len(cells)], object).T)
            titles = pd.Index([f"sample {n + 1}" for n in range(cells.shape[1])], name="voter")
            sheet.notes.append(f"The votes are the lists in {sheet.titles(voters)}.")
        elif len(voters) < min(2, len(sheet.header)):
            raise ValueError(
                f"A vote needs two voters, but fewer of the columns {listed(sheet.header)} "
                "seem to hold labels. Name the voters with "
                f"{use('voters', 'COLUMN ...')} or, if each row is a vote, pass {NAME_THE_COLUMNS}."
            )
        ids = self._item_ids(voters)
        numbered = pd.RangeIndex(1, len(cells) + 1) if sheet.is_text else sheet.frame.index
        items = numbered if ids is None else sheet.ids(ids)
        self._describe("an item", ids, [*voters, self.key])
        found = Cells(items, titles, cells, has_ids=ids is not None or not sheet.is_text)
        if self.key is not None:
            found.key = sheet.frame[self.key].reset_index(drop=True)
            found.key_name = f"the column {sheet.titles([self.key])}"
            found.key_is_a_guess = key is None
        return found

    def _by_voter(self) -> Cells:
        sheet = self.sheet
        columns = [j for j in sheet.free if sheet.filled[j] and self._is_question(j)]
        cells = sheet.frame[columns].to_numpy(object)
        cast = pd.notna(cells).any(axis=1) & (np.arange(len(cells)) != self.key_row)
        # A form's own ids would hide someone who answered twice, and "anonymous" names nobody.
        spare = [j for j in self.naming if j not in columns and sheet.kind(j) != "time"]
        spare = [j for j in spare if 2 * sheet.distinct[j] >= len(sheet.cells) or j == 0]
        people = sheet.named(names.VOTER | names.PERSON, spare)
        ids = max(
            people or spare,
            key=lambda j: (sheet.distinct[j], "name" in sheet.names[j]),
            default=None,
        )
        self._describe("a voter", ids, columns)
        who = pd.Index(np.cumsum(cast).astype(str)) if ids is None else sheet.ids(ids)
        voter, _ = (who if sheet.options.exact else identities(who))[cast].factorize()
        voters = who[cast][np.unique(voter, return_index=True)[1]].rename("voter")
        row, item = np.indices(cells[cast].shape, np.int32).reshape(2, -1)
        found = Cells(
            sheet.index_of(columns, "item"),
            voters,
            pd.DataFrame(cells[cast].ravel(), dtype=object if sheet.is_text else None),
            item,
            voter[row],
        )
        if self.key_row is not None:
            found.key = pd.Series(cells[self.key_row])
            found.key_name = f"row {sheet.frame.index[self.key_row]}"
        return found

    def _may_name_rows(self, j: int) -> bool:
        sheet = self.sheet
        if sheet.names[j] not in names.IDS and j != sheet.free[0]:
            return False
        rest = [k for k in sheet.free if k != j and sheet.names[k] not in names.IDS]
        if sheet.names[j] in names.ITEM | names.ROW and not sheet.repeats(j):
            return True
        return sheet.within(j, rest) <= 0.5 and not _QUESTION.fullmatch(str(sheet.header[j]))

    def _key_row(self) -> int | None:
        sheet, option = self.sheet, self.sheet.options.key
        wanted = {plain_name(option), option.lower()} if option else names.KEY_ROW
        rows: set[int] = set()
        is_small = len(sheet.frame) < _MOST_IN_A_POLL and not (sheet.options.layout or self.chosen)
        for j in self.naming if is_small or sheet.options.layout == "voters" else ():
            if sheet.frame[j].dtype.kind == "O":
                spelt = identities(sheet.frame[j]).str.replace("[ _-]+", " ", regex=True)
                rows.update(np.flatnonzero(spelt.isin(wanted)))
        if len(rows) > 1:
            raise ValueError(
                f"Each of the rows {listed(sheet.frame.index[sorted(rows)])} could be the answer "
                f"key. Give one a name of its own and pass {use('key', 'NAME')}, or --layout items."
            )
        return min(rows, default=None)

    def _is_question(self, j: int) -> bool:
        """Each question has options of its own, so its cells need only be a choice among few."""
        sheet = self.sheet
        if j in self.naming or j in sheet.remarks:
            return False
        in_key = self.key_row is not None and pd.notna(sheet.frame[j].iloc[self.key_row])
        has_key = self.key_row is not None or self.keyed
        if j in self.keyed or (
            j in self.asks and (in_key or not has_key) and sheet.names[j] not in names.ABOUT
        ):
            return True
        if sheet.names[j] in names.ABOUT or sheet.kind(j) == "score":
            return False
        if len(sheet.codes(j)) < 8:
            return j in self.asks or in_key or sheet.kind(j) in ("word", "number")
        return bool(in_key or sheet.distinct[j] < 0.8 * len(sheet.codes(j)))

    def _voters(self, numbers: bool) -> list[int]:
        sheet = self.sheet
        lists = [j for j in sheet.free if not sheet.is_flat(j) and j != self.key]
        if sheet.export:
            return [j for j in lists if str(sheet.header[j]).startswith(sheet.export.answers)]
        named = sheet.named(names.ANSWER_LISTS, lists) or sheet.named(names.LABEL, lists)
        if len(named) == 1:
            return named
        columns = Columns(sheet, self.key)
        voters = columns.of_numbers() if numbers else columns.of_votes()
        if len(voters) < 2 and len(lists) == 1:
            return lists
        if keys := sheet.named(names.KEY, voters):
            raise ValueError(
                f"The column {sheet.titles(keys)} is named like a key, but another is the key. "
                f"Pass {use('ignore', 'COLUMN')} or, if it votes, {use('voters', 'COLUMN ...')}."
            )
        titles = [sheet.header[j] for j in voters or sheet.free]
        unnamed = self.key is None and not sheet.named(names.IDS) and not sheet.options.layout
        if sheet.is_text and unnamed and titles and {*map(meaning, titles)} <= {*sheet.meanings}:
            raise ValueError(
                f"The first row looks like votes, not a header: {listed(titles)}. Add a row "
                f"of names above it, or pass {use('layout', 'items')} if it is one."
            )
        return voters

    def _item_ids(self, voters: list[int]) -> int | None:
        """The column that tells the items apart. One that is not named so must not contradict."""
        sheet, frame = self.sheet, self.sheet.frame
        if sheet.has_index or sheet.export:
            return (
                sheet.header.index(sheet.export.item) if sheet.export and sheet.export.item else 0
            )
        spare = [j for j in self.others if j not in (*voters, self.key)]
        # Twenty rows to a value are a topic, not an item.
        spare = [j for j in spare if sheet.distinct[j] > max(len(sheet.cells) / 20, len(frame) > 1)]
        spare.sort(key=lambda j: (-sheet.distinct[j], sheet.names[j] not in names.ITEM))
        if named := sheet.named(names.ITEM | names.ROW - names.UNNAMED, spare):
            sheet.check_ids(named[:1])
            return named[0]
        for j in spare:
            ruled_out = sheet.names[j] in names.ABOUT | names.UNNAMED or j in sheet.remarks
            if ruled_out or sheet.kind(j) == "time" or sheet.filled[j] < len(sheet.cells):
                continue
            if sheet.kind(j) == "number" and any("." in str(x) for x in sheet.values(j)[:9]):
                continue
            if not (repeats := frame.duplicated(j).sum()):
                return j
            if len(voters) > 1 and repeats == frame.duplicated([j, *voters]).sum():
                return j
            once = len(voters) == 2 and not all(frame.duplicated([j, k]).any() for k in voters)
            if once and 2 * repeats >= len(frame):
                raise ValueError(
                    f"Each row may be one vote on the item in {sheet.titles([j])}. If so, pass "
                    f"{NAME_THE_COLUMNS}; if not, {use('ignore', 'COLUMN')}."
                )
        return next(iter(sheet.named(names.UNNAMED, spare)), None)

    def _describe(self, row: str, ids: int | None, used: list) -> None:
        sheet = self.sheet
        named = "" if ids is None or not sheet.header[ids] else f", named in {sheet.titles([ids])}"
        sheet.notes.append(f"Each row is {row}{named}.")
        sheet.leave_out([*used, ids])


def _flatten(cell: Any) -> list:
    if isinstance(cell, list | tuple | np.ndarray):
        parts = list(map(_flatten, cell))
        if len(parts) < 2 or all(len(part) < 2 for part in parts):
            return [answer for part in parts for answer in part]
    if isinstance(cell, list | tuple | np.ndarray | dict):
        raise ValueError(
            f"Each sample must be one answer, not {cell!r:.60}. Keep only the final answers, or "
            f"name another column with {use('voters', 'COLUMN')}."
        )
    return [cell]
