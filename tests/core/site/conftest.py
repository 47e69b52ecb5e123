import json
import shutil
from dataclasses import replace

import msgspec
import pytest

from attnproof.core.site.pages import write_site
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project

LIBRARY = open_library(find_project())
HOSTILE = "<script>document.title = 'run'</script>"


@pytest.fixture(scope="session")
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


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(offline=True, has_touch=True), []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []
