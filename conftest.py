import os
from contextlib import ExitStack
from unittest.mock import patch
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from voting_course.chromium import chromium

# No test is about speed, and a busy machine can be slow to draw a page.
expect.set_options(timeout=30_000)
# To stop requests one by one would slow every page, and switch off the browser's cache.
LOOPBACK_ONLY = ("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    # A progress bar appears only on a slow run, so nbval's kernels start with bars off.
    if item.path.suffix != ".ipynb":
        return (yield)
    with patch.dict(os.environ, TQDM_DISABLE="1"):
        return (yield)


def pytest_collectstart(collector):
    # A running explorer's widget comes with a blank in Markdown, and neither is stored.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/markdown",)


@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            running = stack.enter_context(chromium(*LOOPBACK_ONLY))
        except FileNotFoundError as missing:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Browser test: {missing}")
        yield running


@pytest.fixture
def new_page(browser):
    """Opens pages. The test fails if one has a script error, or asks for anything off loopback."""
    faults, contexts = [], []

    def note_if_remote(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(f"request to {request.url}")

    def open_page(width=1280, height=900, check_scripts=True, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        contexts.append(context)
        context.on("request", note_if_remote)
        page = context.new_page()
        if check_scripts:
            page.on("pageerror", lambda error: faults.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
