"""The page, in Chromium. `.ci/run` installs that; elsewhere these are skipped without it."""

import shutil
from itertools import pairwise

import pytest
from playwright.sync_api import sync_playwright

from spacy_triples import render
from spacy_triples.viz import page as pages


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.append(request.url))
    yield lambda html: page.set_content(html) or page
    assert not faults


def test_text_stays_text_and_can_be_searched(visit, awkward):
    page = visit(render(awkward))
    assert page.inner_text("#status") == "Showing 5 of 5 triples."
    assert "</script>" in page.text_content("#passages") and page.title() == "Triples"
    page.click("#show-graph")
    assert (page.locator(".node").count(), page.locator(".edge").count()) == (4, 4)
    page.locator("#details > button").first.click()
    assert page.locator("blockquote").count() == 2
    page.fill("#search", "北京")
    assert page.locator(".edge").count() == 1
    page.fill("#score", "0.5")
    assert page.inner_text("#status") == "Showing 0 of 0 facts."
    assert page.locator("script").count() == 2


def test_labels_never_overlap(visit, record):
    triples = [(0, f"a long relation {number}", 1) for number in range(3)] + [(1, "back", 0)]
    page = visit(render(record("😀 [A|PERSON] [北|PLACE]", *triples)))
    boxes = [label.bounding_box() for label in page.locator(".label").all()]
    tops = sorted(box["y"] for box in boxes)
    assert len(tops) == 4 and min(b - a for a, b in pairwise(tops)) > 14


def test_it_says_what_it_leaves_out(visit, record, monkeypatch):
    monkeypatch.setattr(pages, "MAX_TRIPLES", 200)
    drawn = render(record(f"[A{at}|X] met [B{at}|X]", (0, "met", 1)) for at in range(230))
    frame = visit(drawn._repr_html_()).frame_locator("iframe")
    frame.locator("#more").click()
    status = frame.locator("#status")
    assert (
        status.inner_text() == "Showing 100 of 200 triples. 30 later triples are not in this page."
    )
    frame.locator("#show-graph").click()
    assert status.inner_text().startswith("Showing 80 of 200 facts")
