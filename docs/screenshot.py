"""Takes the picture of the live page again, with Chromium: python docs/screenshot.py"""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    command = [sys.executable, "-m", "reductions", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            assert server.stdout
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(server.stdout.readline().strip())
            page.wait_for_selector("#board svg")
            page.screenshot(path=Path(__file__).parent / "pictures" / "serve.png")
        finally:
            server.terminate()
