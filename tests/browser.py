"""A headless Chromium that has no network, for timing and testing the report."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import BrowserContext, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]


@contextmanager
def offline_browser() -> Iterator[BrowserContext]:
    with sync_playwright() as playwright:
        sandbox = os.geteuid() != 0  # Chromium will not start with its sandbox as root
        with playwright.chromium.launch(
            executable_path=CHROMIUM, args=FLAGS, chromium_sandbox=sandbox
        ) as browser:
            yield browser.new_context(offline=True, viewport={"width": 1360, "height": 860})
