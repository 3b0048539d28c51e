"""Each voter counts once on each item, however often the table repeats them."""

from dataclasses import replace

import numpy as np

from voting._numerics.lazy import pd
from voting.reading.names import NAME_THE_COLUMNS, listed, use
from voting.votes.labels import MISSING
from voting.votes.table import Votes


def merge_rows(votes: Votes) -> Votes:
    """Make the rows that share an id one item. A bare index may restart, as ids may not."""
    item, items = votes.items.factorize(use_na_sentinel=False)
    if len(items) == len(item):
        return votes
    merged = replace(
        votes, items=items.set_names(votes.items.names), item=item.astype(np.int32)[votes.item]
    )
    if votes.rows is not None:
        merged = replace(merged, rows=pd.Series(item[votes.rows], votes.rows.index))
    rows = np.empty(0, int) if votes.key is None else np.flatnonzero(votes.key != MISSING)
    if votes.key is not None:
        key = np.full(len(items), MISSING, dtype=np.int32)
        key[item[rows]] = votes.key[rows]
        merged, rows = replace(merged, key=key), rows[key[item[rows]] != votes.key[rows]]
    if not any(votes.items.names):
        earlier, later = _repeats(merged)
        if len(rows) or (votes.label[earlier] != votes.label[later]).any():
            return votes
    if len(rows):
        raise ValueError(
            f"The key gives item '{votes.items[rows[0]]}' two answers. Keep one or, if rows with "
            f"one id are different items, leave the ids out with {use('ignore', 'COLUMN')}."
        )
    return once_each(merged.noting(f"{len(item):,} rows hold {len(items):,} different items."))


def once_each(votes: Votes, is_sure: bool = False) -> Votes:
    """Keep each voter's last answer. So many second answers as to be no slip are in doubt."""
    earlier, later = _repeats(votes)
    if not len(later):
        return votes
    changed = later[votes.label[earlier] != votes.label[later]]
    if len(changed) > 2 and len(later) > 0.4 * len(votes.label) and not is_sure:
        raise ValueError(
            f"{len(later):,} of the {len(votes.label):,} votes repeat a voter and an item, as "
            f"'{votes.voters[votes.voter[changed[0]]]}' does on "
            f"'{votes.items[votes.item[changed[0]]]}' with another answer. To count them all, "
            f"leave out the column of ids that repeat with {use('ignore', 'COLUMN')}. If each "
            f"row is a vote, {NAME_THE_COLUMNS} counts each voter's last."
        )
    note = f"Repeated votes, each counted once: {len(later):,}."
    if len(changed):
        who = listed(votes.voters[np.unique(votes.voter[changed])], 3)
        note += f" In {len(changed):,} the answer had changed, and the last counts ({who})."
    return votes.without(earlier).noting(note)


def _repeats(votes: Votes) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each earlier and later vote by one voter on one item."""
    kind = np.int32 if len(votes.items) * len(votes.voters) < 2**31 else np.int64
    pair = votes.item.astype(kind) * len(votes.voters) + votes.voter
    ranked = np.sort(pair)  # Far quicker than argsort, which only the repeats need.
    repeated = np.flatnonzero(np.isin(pair, ranked[1:][np.diff(ranked) == 0]))
    order = repeated[np.argsort(pair[repeated], kind="stable")]
    same = np.flatnonzero(np.diff(pair[order]) == 0)
    return order[same], order[same + 1]
