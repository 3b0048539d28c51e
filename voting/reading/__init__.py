"""One way from a file, a DataFrame or an array to a table of votes.

Options decide first, then a known export, and then a few exact names and the cells. Where two
readings remain, reading stops and names the option that settles it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.reading import names
from voting.reading.answers import settle_labels
from voting.reading.keys import Key
from voting.reading.long import Long
from voting.reading.names import listed, use
from voting.reading.options import LAYOUTS, Options
from voting.reading.probabilities import from_array, if_probabilities
from voting.reading.repeats import merge_rows, once_each
from voting.reading.sheet import Cells, Sheet
from voting.reading.tables import check_legible, open_table
from voting.reading.wide import Wide
from voting.reading.words import Spelling, meaning
from voting.votes.labels import encode, is_pandas
from voting.votes.table import Votes, from_codes

__all__ = ["LAYOUTS", "find_cells", "has_names", "read", "read_votes"]


def read_votes(
    path: Any,
    gold: Any = None,
    *,
    layout: str | None = None,
    columns: Sequence[str] | None = None,
    voters: Sequence[str] | None = None,
    key: str | None = None,
    ignore: Sequence[str] = (),
    abstain: Sequence[Any] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    exact: bool | None = None,
    normalise: Callable[[Any], Any] | None = None,
) -> Votes:
    """Read a table of votes, with its answer key if it has one.

    Every function that takes votes reads them in this way, and takes these options. A table
    that could be read in two ways is refused with a message that says which option settles it.

    Parameters
    ----------
    path : path, DataFrame or array_like
        A CSV, TSV, xlsx, JSON, JSON Lines or Parquet file, or the table itself. An array is
        items x voters labels, or items x classes x voters probabilities.
    gold : array_like, Series, dict, str or path, optional
        The answer key, or its column or file. It replaces any key in the table. A key with ids
        is matched by id, and one without them by position.
    layout : {"items", "votes", "voters"}, optional
        What each row is.
    columns : list of str, optional
        The item, voter and label columns of a table with one row per vote.
    voters : list of str, optional
        The columns that vote, in a table with one row per item.
    key : str, optional
        The name of the column or row that holds the key.
    ignore : list of str
        Columns to leave out.
    abstain : list, optional
        Labels that mean no answer, such as ``"NA"`` or -1. An empty list says that none does.
    sheet : str, optional
        The sheet of a workbook.
    encoding : str, optional
        The encoding of a text file, such as ``"cp932"``.
    exact : bool, optional
        Whether to compare labels exactly as typed. By default an array's are, and in a file or a
        DataFrame ``Yes`` is ``yes`` and ``0.5`` is ``1/2``.
    normalise : function, optional
        Turns each answer into the label that it stands for. A vote turned into ``None`` abstains.

    Returns
    -------
    Votes
        Its ``gold`` is the key, ``to_frame()`` the table, and ``notes`` says how it was read.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "votes.csv")
    ...     _ = path.write_text("item;gold;a;b\\nq1;yes;Yes;no\\nq2;no;;no\\n")
    ...     read_votes(path)
    <Votes: 3 votes by 2 voters on 2 items, 2 labels, a key>
    """
    options = Options(
        layout, columns, voters, key, ignore, abstain, sheet, encoding, exact, normalise
    )
    if isinstance(path, Votes) and gold is None and options == Options():
        return path
    votes = merge_rows(read(path, gold, options).one_by_one())
    if isinstance(path, Votes):
        return votes
    return replace(votes, notes=(_who_voted(votes), *votes.notes))


def _who_voted(votes: Votes) -> str:
    """All the voters if they fit in four lines, with s2 before s10."""
    who = list(map(str, votes.voters))
    who.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(9), name))
    fits = sum(len(name) + 4 for name in who) < 300
    return f"The voters are {listed(who, len(who) if fits else 8)}."


def has_names(source: Any) -> bool:
    """Whether this is a file or a DataFrame whose columns may be more than voters."""
    if not is_pandas(source):
        return isinstance(source, str | PathLike)
    if source.ndim == 1:
        return source.index.nlevels > 1
    return any(isinstance(name, str | tuple) for name in source.columns)


def read(source: Any, gold: Any, options: Options) -> Votes:
    """As `read_votes`, but a table with a row per item stays a grid, which is quicker to count."""
    is_name = isinstance(gold, str) and has_names(source) and not Path(gold).is_file()
    if is_name and (not Path(gold).suffix or (is_pandas(source) and gold in source)):
        gold, options = None, replace(options, key=gold)
    notes: list[str] = []
    key = None if gold is None else Key(gold, options, notes)
    if has_names(source) or (is_pandas(source) and options.names_columns()):
        votes, answers = _from_table(source, key, options, notes)
    else:
        votes, answers = _from_array(source, key, options)
    if isinstance(source, Votes) and options.abstain is None:
        options = replace(options, abstain=[])  # Its labels were settled when it was read.
    answers = pd.Series([], dtype=object) if answers is None else answers
    votes = votes.noting(*notes)
    if not options.exact and not isinstance(source, Votes) and votes.probabilities is None:
        votes = if_probabilities(votes, answers)
    # An array holds Python's own values, which nobody typed.
    spelling: Any = votes.spelling or Spelling(exact=votes.probabilities is None)
    votes = settle_labels(votes, answers, options, spelling)
    return votes if votes.is_grid else once_each(votes.one_by_one(), bool(options.columns))


def find_cells(
    source: Any, options: Options, notes: list[str], key: Key | None = None, numbers: bool = False
) -> Cells:
    """Find the votes' cells among a table's columns."""
    if not is_pandas(source):
        paired = bool(key and key.is_file)
        source = open_table(source, _is_header, notes, options.sheet, options.encoding, paired)
    if source.ndim == 1:  # A Series of labels, indexed by item and voter.
        source = source.to_frame(source.name or "label")
    sheet = Sheet(source, key.as_column_of(source, options) if key else options, notes)
    long = Long(sheet)
    columns = long.columns()
    if columns:
        found = long.read(columns)
    else:
        found = Wide(sheet, key.ids() if key else set()).read(numbers)
    found.rows, found.is_text = sheet.rows, sheet.is_text
    if source.attrs.get("code_page_is_a_guess"):
        check_legible([*encode(found.cells)[1], *found.voters, *found.items])
    return found


def _is_header(row: set[str]) -> bool:
    return bool(row & names.ITEM and row & names.VOTER and row & names.LABEL)


def _from_table(
    source: Any, key: Key | None, options: Options, notes: list[str]
) -> tuple[Votes, Any]:
    found = find_cells(source, options, notes, key)
    codes, labels = encode(found.cells)
    votes = replace(
        from_codes(codes, labels, found.items, found.voters),
        spelling=Spelling(is_text=found.is_text),
    )
    if found.item is not None:
        votes = replace(votes, item=found.item, voter=found.voter, label=codes[:, 0])
    if found.is_long or (found.item is None and not found.items.equals(found.rows)):
        place = np.arange(len(codes)) if found.item is None else found.item
        votes = replace(votes, rows=pd.Series(place, found.rows[: len(place)]))
    if key is None:
        notes += [] if found.key is None else [f"The key is {found.key_name}."]
        return votes, found.key
    notes.append(f"The key is {key.source}.")
    answers = key.answers(votes, found)
    if found.key_is_a_guess:
        _check_replaced_key(found, answers)
    return votes, answers


def _from_array(source: Any, key: Key | None, options: Options) -> tuple[Votes, Any]:
    if options.names_columns():
        raise ValueError("Options that name columns or a layout need a file or a DataFrame.")
    items = None
    if isinstance(source, Votes):
        votes, items = source, source.items
        if key is None and source.key is not None:
            return votes, source.gold.reset_index(drop=True)
    elif getattr(source, "ndim", 0) == 3:
        votes = from_array(np.asarray(source, float), *map(pd.RangeIndex, source.shape))
    else:
        items, voters = [None, None, *(source.axes if is_pandas(source) else [])][-2:]
        votes = from_codes(*encode(source), items, voters)
    return votes, key and key.answers(votes, None, is_array=items is None)


def _check_replaced_key(found: Cells, answers: Any) -> None:
    """A column that is only perhaps a key, and differs from the real one, is perhaps a voter."""
    pairs = zip(found.key.reindex(answers.index)[:10_000], answers, strict=False)
    if any(meaning(a) != meaning(b) for a, b in pairs if pd.notna(a) and pd.notna(b)):
        raise ValueError(
            f"The key that was given differs from {found.key_name}, which is named like one. "
            f"Pass {use('ignore', 'COLUMN')} or, if it votes, {use('voters', 'COLUMN ...')}."
        )
