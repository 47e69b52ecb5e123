import re
from html.parser import HTMLParser

import pytest
from markupsafe import escape

from attnproof.core.site.pages import write_site
from attnproof.errors import InputError
from attnproof.ledger.library import open_library
from attnproof.ledger.project import find_project

LIBRARY = open_library(find_project())


class Links(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.targets = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.targets += [value for name, value in attributes if name in ("href", "src")]


def test_every_link_is_on_disk_and_text_stays_text(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) == len(LIBRARY.ledger.claims) + len(LIBRARY.ledger.papers) + 4
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert "<script>document" not in text
        assert not re.search(r"± [\d.]+e[-+]\d", text), page.name
        for target in Links(text).targets:
            if not target.startswith(("data:", "https://arxiv.org/abs/")):
                name, _, anchor = target.partition("#")
                found = text if not name else (page.parent / name).read_bytes().decode("latin-1")
                assert not anchor or f'id="{escape(anchor)}"' in found, (page.name, target)


def test_a_claims_page_has_its_parts(site):
    update, routing, measured = (
        (site / f"claims/{name}.html").read_text(encoding="utf-8")
        for name in ("bp.update", "bp.routing", "lrt.accuracy")
    )
    for words in ("update_is_posterior", "def update", "attnproof:bp.update@", "⊢ a &lt; b"):
        assert words in update
    assert ("weights equal the matrices" in routing, "tactic steps" in routing) == (True, False)
    assert "78.3" in measured


def test_someone_elses_page_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        write_site(LIBRARY, tmp_path)
