"""An answer key goes with the items by id if it has ids, and by position if it has none.

The numbers that pandas gives to rows are no ids, but they do tie a Series to the table that it
was cut from. Where two of these readings are possible and differ, neither is taken.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from voting._numerics.lazy import pd
from voting.votes.labels import MISSING, encode, is_pandas, recode


def match(gold: Any, items: Any, count: int, rows: Any = None, name: str = "gold") -> "pd.Series":
    """Return the key's answers, indexed by their items' places. One with no item is at -1.

    `items` is None for an array. `rows` gives the item of each row, under the table's own index.
    """
    if isinstance(gold, Mapping):
        return _by_id(pd.Series(gold), pd.RangeIndex(count) if items is None else items, name)
    if items is None or not is_pandas(gold) or gold.ndim > 1:
        return pd.Series(in_order(gold, count, name))
    ids, has_ids = gold.index, not _is_unnamed(items)
    rows = pd.Series(np.arange(count), items) if rows is None else rows
    may_be_rows = len(ids) == len(rows) and (ids.name is None or ids.name != items.name)
    if may_be_rows and ids.equals(rows.index):
        return gold.set_axis(rows.to_numpy())
    if ids.equals(items) or (has_ids and is_numbered(ids) and len(ids) == count):
        return gold.reset_index(drop=True)
    # As many answers as rows, with one side renumbered, may be in order after a shuffle.
    renumbered = len(ids) == len(rows) and (is_numbered(ids) or is_numbered(rows.index))
    if _is_unnamed(ids) and rows.index.is_unique and ids.isin(rows.index).all():
        by_row = rows[ids].to_numpy()
        by_id = places(ids, items) if has_ids else by_row
        if not renumbered and ((by_id == by_row) | (by_id == MISSING)).all():
            return gold.set_axis(by_row)
    elif has_ids and is_numbered(ids):
        return pd.Series(in_order(gold, count, name))
    elif has_ids or not (renumbered or is_numbered(rows.index)):
        return _by_id(gold, items, name)
    raise ValueError(
        f"The rows of {name} are numbered {ids[:3].tolist()}, which could go with the votes in "
        "more than one way. If they are in the same order, as after train_test_split, give only "
        "the answers, as gold.to_numpy(). If those are ids, give the votes and the key a column "
        "of them named 'item', or pass gold.to_dict()."
    )


def _by_id(gold: "pd.Series", items: "pd.Index", name: str) -> "pd.Series":
    place = places(gold.index, items)
    if (place == MISSING).all():
        raise ValueError(
            f"{name} matches no item: its ids look like {gold.index[:3].tolist()} and the items' "
            f"like {items[:3].tolist()}. Use the same ids in both."
        )
    return gold.set_axis(place)


def places(ids: "pd.Index", items: "pd.Index") -> np.ndarray:
    """Where each id first stands among the items: as it is spelt, or failing that in any case."""

    def look_up(ids: "pd.Index", known: "pd.Index") -> np.ndarray:
        both, _ = known.append(ids).factorize(use_na_sentinel=False)
        first = np.full(len(both), MISSING)
        first[both[: len(known)][::-1]] = np.arange(len(known))[::-1]
        return first[both[len(known) :]]

    place = look_up(ids, items)
    if (lost := place == MISSING).any():
        place[lost] = look_up(identities(ids[lost]), identities(items))
    return place


def identities(ids: Any) -> "pd.Index":
    """Ids as text, without letter case or stray spaces. 7.0 is 7, but 007 is not."""
    texts = pd.Index(ids).to_flat_index()
    texts = (texts.map(str) if texts.dtype == object else texts).astype("string")
    return texts.str.strip().str.lower().str.replace(r"^(\d+)[.,]0$", r"\1", regex=True)


def is_numbered(index: "pd.Index") -> bool:
    return _is_unnamed(index) and index.equals(pd.RangeIndex(len(index)))


def _is_unnamed(index: "pd.Index") -> bool:
    return index.name is None and index.dtype.kind in "iu"


def in_order(gold: Any, count: int, name: str = "gold") -> np.ndarray:
    """A key without ids, as one answer for each item."""
    if isinstance(gold, np.ma.MaskedArray):
        gold = np.ma.filled(gold.astype(object), np.nan)
    answers = np.asarray(gold, None if hasattr(gold, "shape") else object)
    if answers.size != count or np.squeeze(answers).ndim > 1:
        raise ValueError(
            f"{name} has the shape {answers.shape}, but there are {count:,} items. Give one answer "
            "per item, with None where it is unknown, or a Series of answers indexed by id."
        )
    return answers.ravel()


def one_each(item: np.ndarray, label: np.ndarray, items: Any, labels: np.ndarray) -> np.ndarray:
    """Each item's answer. A key may repeat itself, but not contradict itself."""
    item, label = (x[(item != MISSING) & (label != MISSING)] for x in (item, label))
    key = np.full(len(items), MISSING, dtype=np.int32)
    key[item] = label
    for j in np.flatnonzero(key[item] != label)[:1]:
        raise ValueError(
            f"The key gives item '{items[item[j]]}' two answers, '{labels[label[j]]}' and "
            f"'{labels[key[item[j]]]}'. Keep one or, if that column is not the key, pass "
            "--ignore COLUMN (ignore= in Python)."
        )
    return key


def encode_key(
    gold: Any, labels: np.ndarray, items: Any, count: int, spelling: Callable | None, rows: Any
) -> tuple[np.ndarray, np.ndarray]:
    """Code a key like the votes. Return its codes and the labels, with new ones last."""
    has_ids = isinstance(gold, Mapping) or is_pandas(gold)
    found: Any = match(gold, items, count, rows) if has_ids else in_order(gold, count)
    codes, answers = encode(found, "gold")
    if not len(answers):
        raise ValueError("gold holds no answers. Give the right label of at least one item.")
    same = spelling or (lambda label: label)
    known = {same(label): code for code, label in enumerate(labels)}
    voted, keyed = ({isinstance(x, str) for x in side} for side in (known, map(same, answers)))
    if voted and not voted & keyed:
        raise ValueError(
            f"gold has labels such as {answers.tolist()[0]!r} but the votes have "
            f"{labels.tolist()[0]!r}. Make both text or both numbers."
        )
    every = list(labels)
    for answer in answers:
        if known.setdefault(same(answer), len(every)) == len(every):
            every.append(answer)
    key = recode(codes, np.array([known[same(answer)] for answer in answers]))
    labels = labels if len(every) == len(labels) else np.fromiter(every, object)
    if has_ids:
        key = one_each(
            found.index.to_numpy(), key, range(count) if items is None else items, labels
        )
        if items is not None and not items.is_unique:  # An id was matched to its first row only.
            key = np.where(key == MISSING, key[places(items, items)], key)
    return key, labels
