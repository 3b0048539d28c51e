"""A table of votes, kept as one entry per vote so that sparse tables stay small."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.votes.key import encode_key
from voting.votes.labels import MISSING, decode


@dataclass(frozen=True, eq=False, repr=False)
class Votes:
    """Who voted for what, as :func:`read_votes` returns it.

    :func:`majority_vote`, :func:`dawid_skene` and :func:`audit` all take it as it is.

    Attributes
    ----------
    items, voters : pandas.Index
        The ids of the items and the names of the voters.
    labels : numpy.ndarray
        Every label, in order.
    item, voter, label : numpy.ndarray
        For each vote, its position in ``items``, ``voters`` and ``labels``.
    key : numpy.ndarray or None
        For each item, the position of its right label, or -1 where that is unknown.
    notes : tuple of str
        How the table was read: who voted, where the key was, and what was merged or left out.
    probabilities : numpy.ndarray or None
        Votes x labels, if the voters gave probabilities. ``label`` is then the likeliest.
    """

    items: Any
    voters: Any
    labels: np.ndarray
    item: np.ndarray
    voter: np.ndarray
    label: np.ndarray
    key: np.ndarray | None = None
    notes: tuple[str, ...] = ()
    probabilities: np.ndarray | None = None
    spelling: Callable[[Any], Any] | None = None  # Equal for two spellings of one label.
    rows: Any = None  # The item of each row of the table, under the table's own index.

    @property
    def gold(self) -> Any:
        """The answer key as a Series, or ``None`` if there is none."""
        if self.key is None:
            return None
        return pd.Series(decode(self.key, self.labels), index=self.items, name="gold")

    def with_key(self, gold: Any) -> "Votes":
        """The same votes with this answer key."""
        key, labels = encode_key(
            gold, self.labels, self.items, len(self.items), self.spelling, self.rows
        )
        return replace(self, key=key, labels=labels)

    def to_frame(self) -> Any:
        """The votes as an items x voters DataFrame, with missing values for abstentions."""
        codes = np.full((len(self.items), len(self.voters)), MISSING, dtype=np.int32)
        codes[self.item, self.voter] = self.label
        return pd.DataFrame(decode(codes, self.labels), index=self.items, columns=self.voters)

    @property
    def is_grid(self) -> bool:
        # While it is being read or counted, `label` may still be items x voters, with blanks.
        return self.label.ndim == 2

    def one_by_one(self) -> "Votes":
        """The same votes with an entry for each, and none for an abstention."""
        blank = self.label == MISSING
        return self.without(blank) if self.is_grid or blank.any() else self

    def without(self, dropped: np.ndarray) -> "Votes":
        """The votes that are left without these, given as a mask or by position."""
        kept = np.ones(self.label.shape, dtype=bool)
        kept[dropped] = False
        return self.take(kept)

    def take(self, which: np.ndarray) -> "Votes":
        """Just these votes, given as a mask or by position."""
        item, voter = (np.broadcast_to(x, self.label.shape)[which] for x in (self.item, self.voter))
        chances = None if self.probabilities is None else self.probabilities[which]
        return replace(self, item=item, voter=voter, label=self.label[which], probabilities=chances)

    def on(self, items: np.ndarray) -> "Votes":
        """The votes on just these items, which are given by position and keep that order."""
        place = np.full(len(self.items), MISSING, dtype=np.int32)
        place[items] = np.arange(len(items))
        kept = self.take(np.flatnonzero((place != MISSING)[self.item]))
        key = None if self.key is None else self.key[items]
        return replace(kept, items=self.items[items], item=place[kept.item], key=key)

    def noting(self, *notes: str) -> "Votes":
        """The same votes with more notes."""
        return replace(self, notes=(*self.notes, *notes))

    def __repr__(self) -> str:
        key = "no key" if self.key is None else "a key"
        return (
            f"<Votes: {len(self.item):,} votes by {len(self.voters):,} voters on "
            f"{len(self.items):,} items, {len(self.labels):,} labels, {key}>"
        )


def from_codes(
    codes: np.ndarray, labels: np.ndarray, items: Any = None, voters: Any = None
) -> Votes:
    """Take an items x voters grid of codes, or one item's row of them."""
    codes = check_grid(codes)
    items = pd.RangeIndex(len(codes)) if items is None else items
    voters = pd.RangeIndex(codes.shape[1]) if voters is None else voters
    item, voter = (np.arange(size, dtype=np.int32) for size in codes.shape)
    return Votes(items, voters, labels, item[:, None], voter, codes)


def check_grid(codes: np.ndarray) -> np.ndarray:
    if codes.ndim not in (1, 2) or not codes.size:
        raise ValueError(
            f"votes has shape {codes.shape}. Give a table of items x voters, "
            "or a list of one item's votes, with at least one voter."
        )
    return np.atleast_2d(codes)
