"""`one_thread` remembers the libraries that it found, and must not miss one that loads later."""

import os
import subprocess
import sys

SCRIPT = """
from threadpoolctl import threadpool_info
from voting._numerics.threads import one_thread

def threads():
    return [library["num_threads"] for library in threadpool_info()]

with one_thread():
    pass
import scipy.optimize
before = threads()
with one_thread():
    assert threads() == [1] * len(before), threads()
assert threads() == before
"""


def test_a_library_that_loads_later_is_limited_too_and_then_set_free():
    two_threads = {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | two_threads, check=True)
