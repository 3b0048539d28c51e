"""The items that an audit's costlier steps use, in an order that the file's order cannot change."""

from dataclasses import replace

import numpy as np

from voting._numerics.lazy import pd, special
from voting.votes.ballots import Ballots
from voting.votes.labels import MISSING
from voting.votes.table import Votes

MOST_VOTES = 100_000
FEWEST_ITEMS = 2_000
_VOTES_EACH = 40  # A large crowd needs a larger sample, or its voters could not be judged.


def shuffled(votes: Votes, seed: int) -> tuple[Votes, np.ndarray]:
    """The keyed items in a seeded order and then the others, each cut short if very many.

    Items are shuffled by a hash of their ids, and voters ordered by a hash of their votes.
    Also returns where each voter stood in `votes`.
    """
    hash_array = pd.util.hash_array
    salt = np.random.default_rng(seed).integers(2**63, dtype=np.uint64)
    ids = np.array(list(map(str, votes.items.to_numpy(object))), dtype=object)
    lots = hash_array(hash_array(ids, categorize=False) ^ salt)
    order, cast = np.argsort(lots), np.bincount(votes.item, minlength=len(lots))
    keyed = np.zeros(len(lots), bool) if votes.key is None else votes.key[order] != MISSING
    most = max(MOST_VOTES, _VOTES_EACH * len(votes.voters))
    order = np.concatenate(
        [
            part[: max(FEWEST_ITEMS, int(np.searchsorted(cast[part].cumsum(), most, "right")))]
            for part in (order[keyed], order[~keyed])
        ]
    )
    sample = votes.on(order)
    marks = hash_array(lots[order][sample.item] + sample.label.astype(np.uint64))
    marks %= 2**24  # Small enough to sum exactly.
    signature = np.bincount(sample.voter, marks.astype(float), len(votes.voters))
    voters = np.lexsort((np.array(list(map(str, votes.voters))), signature))
    sample = replace(sample, voters=votes.voters[voters], voter=np.argsort(voters)[sample.voter])
    by_item = np.argsort(sample.item * np.int64(len(voters)) + sample.voter)
    return sample.take(by_item), voters


def option_counts(votes: Votes) -> np.ndarray:
    """How many labels each item could have had.

    Labels are normally classes that all items share. Otherwise, as in a quiz with worded options,
    an item has only the labels that it was given.
    """
    items, size = len(votes.items), len(votes.labels)
    if shares_labels(votes):
        return np.full(items, max(size, 2))
    pairs = votes.item * np.int64(size) + votes.label
    if votes.key is not None:
        pairs = np.append(pairs, (np.arange(items) * size + votes.key)[votes.key != MISSING])
    return np.maximum(np.bincount(np.unique(pairs) // size, minlength=items), 2)


def shares_labels(votes: Votes) -> bool:
    """Whether there are few enough labels, for so many items, to be classes that they share."""
    return len(votes.labels) <= max(6, len(votes.items) / 2)


def key_is_typical(ballots: Ballots) -> bool:
    """Whether the keyed items look like the others, going by the labels that the majority gives."""
    key, size = ballots.votes.key, ballots.shape[0]
    assert key is not None
    winner = ballots.counts.argmax(axis=0)
    groups = ((key != MISSING) & ballots.voted, (key == MISSING) & ballots.voted)
    seen = np.array([np.bincount(winner[group], minlength=size) for group in groups])
    if seen[1].sum() < 10:
        return True
    if not np.isin(np.flatnonzero(seen[1] > seen[1].sum() / 5), key).all():
        return False
    seen = seen[:, seen.any(axis=0)]
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    return not special.chdtrc(seen.shape[1] - 1, ((seen - expected) ** 2 / expected).sum()) < 0.001
