"""Filling the templates, and writing the site."""

import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from attnproof import __version__
from attnproof.core.citations import writing
from attnproof.core.dojo import read_tactics
from attnproof.core.site import graphs
from attnproof.core.site.demos import demos_of
from attnproof.core.site.folder import write_files
from attnproof.core.site.sources import python_source
from attnproof.errors import CheckFailed
from attnproof.ledger import wording
from attnproof.ledger.entries import Claim, Paper
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.outcome import compare, with_spread
from attnproof.ledger.record import record_path
from attnproof.ledger.search import searchable

STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"


def write_site(library: Library, out: Path) -> None:
    """Tactic steps are shown if `dojo export` has written them to the same folder."""
    claims = library.ledger.claims
    if stale := [name for name, claim in claims.items() if not library.lock.current(claim)]:
        raise CheckFailed(f"{stale[0]}: {STALE}")
    demos = demos_of(library)
    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, *(demo.folder for demo in demos)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    templates.globals |= {"version": __version__, "ledger": library.ledger, "lock": library.lock}
    templates.globals |= {"project": library.project.settings, "demos": demos}
    templates.globals |= {"wording": wording, "searchable": searchable, "with_spread": with_spread}
    edges = graphs.edges_of(library)
    templates.filters["page"] = _file_name
    tactics = read_tactics(out)
    files = {path.name: path.read_bytes() for path in STATIC.iterdir()}

    def write(name: str, template: str, **values: Any) -> None:
        page = templates.get_template(template).render(root="../" * name.count("/"), **values)
        files[name] = page.encode()

    def around(some: list[Claim]) -> graphs.Graph:
        return graphs.graph_around(some, edges)

    for paper in library.ledger.papers.values():
        write(f"papers/{_file_name(paper)}", "paper.html", **_paper_values(library, paper))
    for claim in claims.values():
        values = _claim_values(library, claim, tactics.get(claim.id, {}))
        write(f"claims/{claim.id}.html", "claim.html", graph=around([claim]), **values)
        if values["record"]:
            plot = record_path(claim.id, library.assets_of(claim)).with_suffix(".png")
            files[f"claims/{plot.name}"] = plot.read_bytes()
    by_paper = {name: around(library.ledger.listed(name)) for name in library.ledger.papers}
    write("graph.html", "graph.html", graphs=by_paper)
    for demo in demos:
        write(f"{demo.name}.html", f"{demo.name}.html", **demo.values())
        files[f"{demo.name}.js"] = (demo.folder / f"{demo.name}.js").read_bytes()
    write("index.html", "index.html")
    write_files(out, files)


def _file_name(paper: Paper) -> str:
    return re.sub(r"[^\w.-]", "-", paper.name) + ".html"


def _citations(library: Library, name: str, paper: Paper) -> dict[str, str]:
    """The paper's BibTeX entry stands apart, so that two citations can be pasted together."""
    try:
        return {
            "BibTeX": writing.cite(library, [name], "bibtex", with_papers=False),
            "The paper's own BibTeX entry, to add once": writing.bibtex_of_paper(paper) + "\n",
            "LaTeX": writing.cite(library, [name], "latex"),
            "Markdown": writing.cite(library, [name], "markdown"),
        }
    except CheckFailed:
        return {}


def _paper_values(library: Library, paper: Paper) -> dict[str, Any]:
    # Where a claim has the paper's name, that name cites the claim.
    citable = paper.name not in library.ledger.claims
    return {"paper": paper, "citations": _citations(library, paper.name, paper) if citable else {}}


def _claim_values(library: Library, claim: Claim, tactics: dict[str, Any]) -> dict[str, Any]:
    lock, paper = library.lock, library.ledger.papers[claim.paper]
    pin = lock.claims[claim.id]
    record = library.record_of(claim) if pin.status == "measured" else None
    # A structure and its instances, say, share one text.
    definitions: dict[str, list[str]] = {}
    for name in pin.definitions:
        definitions.setdefault(lock.declarations[name].text, []).append(name)
    return {
        "claim": claim,
        "pin": pin,
        "paper": paper,
        "errata": library.errata_of(claim),
        "definitions": definitions,
        "sources": [python_source(library.project, name) for name in claim.code],
        "results": [result for result in lock.results if result.name in (claim.id, *claim.checks)],
        "record": record,
        "comparisons": compare(claim, record) if record else [],
        "citations": _citations(library, claim.id, paper),
        "tactics": tactics["theorems"] if tactics.get("fingerprint") == pin.fingerprint else {},
    }
