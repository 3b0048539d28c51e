"""Keep NumPy and SciPy to one thread. On products as small as ours, more threads only spin."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager
from functools import lru_cache

from voting._numerics.lazy import threadpoolctl


def one_thread() -> AbstractContextManager[object]:
    """Limits the libraries that are loaded now, so enter it again after first using SciPy."""
    limit: AbstractContextManager[object] = _controller(len(sys.modules)).limit(limits=1)
    return limit


@lru_cache(maxsize=1)
def _controller(n_modules: int) -> threadpoolctl.ThreadpoolController:
    """To find the libraries takes longer than a small fit, so it is redone only after an import."""
    return threadpoolctl.ThreadpoolController()
