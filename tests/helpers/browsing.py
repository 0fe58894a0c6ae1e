"""Fixtures that open a page in Chromium, and in Firefox where there is one."""

import shutil
from functools import cache
from importlib.util import find_spec

import pytest
from common import program, require, thorough

from reductions.teaching.lesson import lesson_page

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PROJECTOR = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 760}
NARROW = {"width": 360, "height": 640}
SIDEWAYS = {"width": 844, "height": 390}
page_of = cache(lesson_page)


@pytest.fixture(scope="session")
def launch():
    """Each browser is started once."""
    require(find_spec("playwright"), "playwright")
    from playwright.sync_api import sync_playwright

    @cache
    def launch(name):
        if name == "chromium":
            return playwright.chromium.launch(executable_path=program("chromium"), args=QUIET)
        if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
            pytest.skip("needs Firefox")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)

    with sync_playwright() as playwright:
        yield launch


@pytest.fixture
def browser(launch):
    return launch("chromium")


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=thorough)])
def each_browser(launch, request):
    """A module that overrides `browser` with this runs in both."""
    return launch(request.param)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens some HTML. Afterwards there must have been no error, and no request but for the file."""
    pages, events = [], []

    def visit(html, address="", size=PROJECTOR, touch=False):
        path = tmp_path / f"page{len(pages)}.html"
        path.write_text(html, encoding="utf-8")
        pages.append(page := browser.new_context(viewport=size, has_touch=touch).new_page())
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda it: it.url.startswith((tmp_path.as_uri(), "data:")) or events.append(it.url))
        page.goto(path.as_uri() + address)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert events == []


@pytest.fixture
def opened(visit):
    def opened(reduction, step, title=None, expression=None, size=PROJECTOR, touch=False):
        return visit(page_of(reduction, title, expression), f"#step-{step}", size, touch)

    return opened


def boxes(page, selector):
    """Left, top, right and bottom of each, on the screen."""
    read = "all => all.map(node => node.getBoundingClientRect()).map(box => [box.left, box.top, box.right, box.bottom])"
    return page.eval_on_selector_all(selector, read)


def smallest_type(page, selector):
    """Of some texts in a picture, in pixels on the screen."""
    read = "all => all.map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)"
    return min(page.eval_on_selector_all(selector, read))


def overlap(first, second, slack=0.5):
    return all(min(first[axis + 2], second[axis + 2]) - max(first[axis], second[axis]) > slack for axis in (0, 1))


def within(inner, outer, slack=0.5):
    return all(inner[axis] > outer[axis] - slack and inner[axis + 2] < outer[axis + 2] + slack for axis in (0, 1))


def on_screen(page, selector):
    found = boxes(page, selector)
    return bool(found) and all(within(box, [0, 0, *page.viewport_size.values()]) for box in found)
