"""Simulated votes to time the calls on."""

import numpy as np
import pandas as pd


def vote_table(items: int, classes: int = 2, voters: int = 11) -> tuple[np.ndarray, np.ndarray]:
    """Return items x voters labels from voters of mixed accuracy, and the answer key."""
    random = np.random.default_rng(0)
    key = random.integers(classes, size=(items, 1))
    wrong = random.random((items, voters)) > np.linspace(0.55, 0.8, voters)
    return (key + wrong * random.integers(1, classes, (items, voters))) % classes, key[:, 0]


def crowd(items: int, classes: int = 4, workers: int = 1000, each: int = 5) -> pd.DataFrame:
    """Return one row per vote, with a few of many workers on each item, and the key."""
    random = np.random.default_rng(0)
    task = np.repeat(np.arange(items), each)
    gaps = random.integers(1, workers // each, (items, each)).cumsum(axis=1)
    worker = (random.integers(workers, size=(items, 1)) + gaps).ravel() % workers
    wrong = random.random(len(task)) > random.uniform(0.4, 0.9, workers)[worker]
    gold = random.integers(classes, size=items)[task]
    label = gold + wrong * random.integers(1, classes, len(task))
    return pd.DataFrame({"task": task, "worker": worker, "label": label % classes, "gold": gold})


def one_row_per_vote(table: np.ndarray) -> pd.DataFrame:
    task, worker = np.indices(table.shape).reshape(2, -1)
    return pd.DataFrame({"task": task, "worker": worker, "label": table.ravel()}).dropna()
