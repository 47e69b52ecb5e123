"""The site as a reader meets it, on a desktop and on a phone."""

import re

import pytest

from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project
from attnproof.ledger.wording import OUTCOMES, RELATIONS, STATUSES, paper_tally

LIBRARY = open_library(find_project())
LEDGER, PINS = LIBRARY.ledger, LIBRARY.lock.claims
PHONE = {"width": 360, "height": 740}


def visit(page, site, name):
    page.goto((site / f"{name}.html").as_uri())


def shown(page):
    return page.locator(".claims a:visible").all_inner_texts()


def in_sight(page, selector):
    box = page.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


def test_the_front_page_has_verdicts_counts_and_a_key(site, page):
    visit(page, site, "index")
    for paper, card in zip(LEDGER.papers.values(), page.locator("section.lead").all(), strict=True):
        assert paper.verdict
        assert paper.verdict in card.inner_text()
        assert (
            paper_tally(PINS[claim.id] for claim in LEDGER.listed(paper.name)) in card.inner_text()
        )
    assert page.locator(".key dt").all_inner_texts() == [*STATUSES, *OUTCOMES, *RELATIONS]
    assert shown(page) == [claim.id for claim in LEDGER.listed()]


@pytest.mark.parametrize(("name", "word"), [("status", "refuted"), ("outcome", "inconclusive")])
def test_a_pill_filters_to_its_count_and_outlives_a_reload(site, page, name, word):
    wanted = [c.id for c in LEDGER.listed() if getattr(PINS[c.id], name) == word]
    visit(page, site, "index")
    pill = page.get_by_role("button", name=f"{len(wanted)} {word}")
    pill.click()
    page.reload()
    assert (shown(page), pill.get_attribute("aria-pressed")) == (wanted, "true")
    pill.click()
    assert len(shown(page)) == len(LEDGER.listed())


def test_search(site, page):
    visit(page, site, "index")
    for query, claim_id in {
        "Bayesian": "bp.update",
        "Coppola": "bp.loopy",
        "“wiping”": "preisach.wiping",
        '"wiping"': "preisach.wiping",
        "Isik": "symbols.invariant",
        "REFUTED functional": "preisach.all-functionals",
        "Mestre\N{EN DASH}Nagao": "rank.mestre-nagao",
    }.items():
        page.fill("#search", query)
        assert claim_id in shown(page)
        assert "lrt.linear" not in shown(page)
    before = shown(page)
    page.reload()
    assert (page.input_value("#search"), shown(page)) == (query, before)
    page.fill("#search", "zzzz")
    assert page.is_visible("#nothing")


def test_a_measured_claim_leads_with_its_outcome_and_both_figures(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "claims/rank.l-value")
    assert "measured, disagrees" in page.inner_text("h1")
    assert in_sight(page, ".comparisons tbody tr")
    cells = page.locator(".comparisons tbody tr").first.locator("td").all_inner_texts()
    assert re.fullmatch(r"0\.7\d+ ± 0\.0\d+", cells[1])
    assert cells[2:] == ["0.962", "at least 0.942", "no"]


def test_two_copied_citations_repeat_no_key(site, page):
    pasted = ""
    for name in ("claims/bp.update", "claims/bp.routing", "papers/bp"):
        visit(page, site, name)
        pasted += page.locator(".citation pre").nth(0).inner_text()
    pasted += page.locator(".citation pre").nth(1).inner_text()
    keys = re.findall(r"@misc\{(.*),", pasted)
    assert len(set(keys)) == len(keys) == 4
    assert set(re.findall(r"\\cite\{(.*?)\}", pasted)) == set(keys)


def test_the_graph_leads_somewhere_and_works_by_touch_and_keyboard(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "graph")
    rows = page.eval_on_selector_all(
        ".graph li",
        "rows => rows.map(r => [r.dataset.name, r.querySelector('a').href, r.innerText])",
    )
    assert len(rows) > 20
    for name, address, text in rows:
        assert address.endswith(f"/claims/{name}.html")
        assert PINS[name].status in text
    # Every arrow stays in the margin, and ends level with the claim that it points at.
    assert page.evaluate("""() => [...document.querySelectorAll(".graph svg>path")].every(path => {
        const row = path.closest(".graph").querySelector(`li[data-name="${path.dataset.to}"]`);
        const box = row.getBoundingClientRect();
        const end = path.getPointAtLength(path.getTotalLength());
        const tip = end.matrixTransform(path.getScreenCTM());
        return tip.x <= box.left + 1 && box.top < tip.y && tip.y < box.bottom;
    })""")

    def lit():
        return page.eval_on_selector_all(
            ".lit", "ps => ps.map(p => [p.dataset.from, p.dataset.to])"
        )

    page.tap('li[data-name="bp.routing-product"] .status')
    assert ["bp.routing-product", "bp.routing"] in lit()
    page.focus('li[data-name="bp.belief-round-exact"] a')
    assert ["bp.belief-round-exact", "bp.tree-exact"] in lit()
    assert ["bp.routing-product", "bp.routing"] not in lit()


def test_a_link_to_a_definition_opens_it(site, page):
    visit(page, site, "claims/symbols.decoding")
    target = page.locator("details:not([open])[id]").last.get_attribute("id")
    page.evaluate("name => { location.hash = name; }", target)
    page.wait_for_selector(f'details[open][id="{target}"]')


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


def leave_and_come_back(page):
    page.click("main p a")
    page.wait_for_url("**/claims/*")
    page.go_back()


def test_asia_is_as_it_was_left_and_fits_a_phone(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "asia")
    page.select_option("#evidence", "xray = yes")
    page.fill("#layer", "15")
    before = page.inner_text("main")
    leave_and_come_back(page)
    assert (page.inner_text("main"), page.input_value("#layer")) == (before, "15")
    page.evaluate("document.querySelector('.controls').scrollIntoView()")
    assert in_sight(page, ".controls")
    assert in_sight(page, "#posteriors")


def test_the_stack_is_as_it_was_left_and_fits_a_phone(site, page):
    page.set_viewport_size(PHONE)
    visit(page, site, "stack")
    for value in (24, 3, 17):
        page.fill("#input", str(value))
    before = page.inner_html(".columns").replace(' class=""', "")
    leave_and_come_back(page)
    assert (page.inner_text("#stack"), page.inner_html(".columns")) == ("24, 3, 17", before)
    page.evaluate("document.querySelector('.controls').scrollIntoView()")
    assert all(in_sight(page, f"svg:has(#{name})") for name in ("history", "plane", "loops"))
    assert page.locator(".panel .axis").count() == 3
    assert {"time", "input", "relays on", "300"} <= set(
        page.locator("svg text").all_text_contents()
    )


def test_no_page_is_wider_than_a_phone(site, page):
    page.set_viewport_size(PHONE)
    longest = max(LEDGER.claims, key=len)
    claims = ["bp.construction", "lrt.accuracy", "preisach.tasks", "symbols.decoding", longest]
    for name in ["index", "graph", "asia", "stack", "papers/bp", *(f"claims/{c}" for c in claims)]:
        visit(page, site, name)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], name
