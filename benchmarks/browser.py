"""A headless Chromium from the PATH, which makes no connections of its own."""

import shutil
from contextlib import closing, contextmanager

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
_QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    flags = ["--no-first-run", *(f"--disable-{name}" for name in _QUIET)]
    with sync_playwright() as driver, closing(driver.chromium.launch(executable_path=CHROMIUM, args=flags)) as browser:
        yield browser
