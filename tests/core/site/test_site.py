import json
import re
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import msgspec
import pytest

from attnproof.core.site.pages import write_site
from attnproof.errors import InputError
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project

LIBRARY = open_library(find_project())
HOSTILE = "<script>document.title = 'run'</script>"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    out, pin = tmp_path_factory.mktemp("site"), LIBRARY.lock.claims["bp.update"]
    steps = {pin.theorems[0]: [{"tactic": "grind", "before": "⊢ a < b", "after": "no goals"}]}
    claims = {"bp.update": {"fingerprint": pin.fingerprint, "theorems": steps}}
    claims["bp.routing"] = {"fingerprint": "older", "theorems": steps}
    exported = {"format": "attnproof.dojo", "version": 1, "claims": claims}
    (out / "tactics.json").write_text(json.dumps(exported))
    ledger = LIBRARY.ledger
    claim = msgspec.structs.replace(ledger.claims["bp.update"], does_not_show=HOSTILE)
    hostile = {"bp.update": claim}
    write_site(replace(LIBRARY, ledger=replace(ledger, claims=ledger.claims | hostile)), out)
    return out


class Links(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.targets = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.targets += [value for name, value in attributes if name in ("href", "src")]


def test_every_link_is_on_disk_and_text_stays_text(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) == len(LIBRARY.ledger.claims) + 4
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert HOSTILE not in text
        for target in Links(text).targets:
            if not target.startswith(("#", "data:", "https://arxiv.org/abs/")):
                assert (page.parent / target).is_file(), (page.name, target)


def test_a_claims_page_has_its_parts(site):
    update, routing, measured = (
        (site / f"claims/{name}.html").read_text(encoding="utf-8")
        for name in ("bp.update", "bp.routing", "lrt.accuracy")
    )
    for words in ("update_is_posterior", "def update", "attnproof:bp.update@", "⊢ a &lt; b"):
        assert words in update
    assert ("weights equal the matrices" in routing, "tactic steps" in routing) == (True, False)
    assert "78.33" in measured


def test_someone_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        write_site(LIBRARY, tmp_path)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(offline=True), []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


def test_search(site, page):
    page.goto((site / "index.html").as_uri())
    page.fill("#search", "REFUTED magnetisation")
    assert page.locator(".claims a:visible").all_inner_texts() == ["preisach.rfim-equivalence"]
    page.fill("#search", "zzzz")
    assert page.is_visible("#nothing")


def test_stepping_through_asia_ends_at_the_posteriors(site, page, asia):
    page.goto((site / "asia.html").as_uri())
    page.select_option("#evidence", "xray = yes")
    assert "after layer" in page.inner_text("#posteriors")
    while page.is_enabled("#next"):
        page.click("#next")
    shown = dict(re.findall(r"(\w+) = yes\s+([\d.]+)", page.inner_text("#posteriors")))
    assert shown == {v: f"{p['yes']:.4f}" for v, p in asia.posteriors({"xray": "yes"}).items()}


def test_dragging_the_input_builds_and_wipes_the_stack(site, page):
    page.goto((site / "stack.html").as_uri())
    page.click("#reset")
    for value in (20, 4, 16, 8):
        page.fill("#input", str(value))
    assert page.inner_text("#stack") == "20, 4, 16, 8"
    box = page.locator("#input").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=5)
    assert (page.inner_text("#stack"), page.locator("#plane .on").count()) == ("24", 300)


@pytest.mark.parametrize(
    "name", ["index", "graph", "asia", "stack", "claims/bp.construction", "claims/lrt.accuracy"]
)
def test_no_page_is_wider_than_a_phone(site, page, name):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((site / f"{name}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
