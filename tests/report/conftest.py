import shutil

import pytest
import toy
from report.hostile import HOSTILE

import syntagma
from syntagma.corpus import Annotation, Sentence, write

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="session")
def hostile_gold(tmp_path_factory):
    """The toy treebank, with common words and tags that look like markup and formulas."""
    pairs = [(x, Annotation(xpos=found.upos, heads=found.heads)) for x, found in toy.treebank(80)]
    for word in HOSTILE * 12:
        annotation = Annotation(xpos=["PRON", "VERB", word], heads=[2, 0, 2])
        pairs.append((Sentence(["she", "baled", word]), annotation))
    path = tmp_path_factory.mktemp("hostile") / "gold.conllu"
    write(pairs, path)
    return path


@pytest.fixture(scope="session")
def hostile(hostile_gold):
    """The folder of a model with trees and a projection."""
    folder = hostile_gold.parent / "out"
    settings = {"epochs": 2}
    syntagma.induce(hostile_gold, folder, recipe="flow-dmv", tags=7, restarts=1, settings=settings)
    return folder


@pytest.fixture(scope="session")
def given(hostile_gold):
    """The folder of a model without vectors, whose classes are the hostile tags."""
    folder = hostile_gold.parent / "given"
    syntagma.induce(hostile_gold, folder, recipe="dmv", given_tags=True, settings={"epochs": 2})
    return folder


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (executable := next(found, None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def visit(browser):
    """Open a file, and fail the test if it logs, throws, opens a dialog or asks for anything."""
    context, complaints = browser.new_context(offline=True), []
    context.set_default_timeout(15_000)

    def open_page(path, width=1200):
        page, address = context.new_page(), path.as_uri()
        page.set_viewport_size({"width": width, "height": 900})
        for event in "console", "pageerror", "dialog":
            page.on(event, lambda complaint: complaints.append(complaint))
        page.on("request", lambda x: x.url == address or complaints.append(x.url))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not complaints
