"""Filling the templates, and writing the site."""

from collections import Counter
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
from attnproof.ledger.entries import SOURCES, Claim
from attnproof.ledger.library import STALE, Library
from attnproof.ledger.record import record_path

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
    tactics = read_tactics(out)
    files = {path.name: path.read_bytes() for path in STATIC.iterdir()}

    def write(name: str, template: str, **values: Any) -> None:
        page = templates.get_template(template).render(root="../" * name.count("/"), **values)
        files[name] = page.encode()

    for claim in claims.values():
        values = _claim_values(library, claim, tactics.get(claim.id, {}))
        write(f"claims/{claim.id}.html", "claim.html", **values)
        if values["record"]:
            plot = record_path(claim.id, library.assets_of(claim)).with_suffix(".png")
            files[f"claims/{plot.name}"] = plot.read_bytes()
    by_paper = {paper: graphs.paper_graph(library, paper) for paper in library.ledger.papers}
    write("graph.html", "graph.html", graphs=by_paper)
    for demo in demos:
        write(f"{demo.name}.html", f"{demo.name}.html", **demo.values())
        files[f"{demo.name}.js"] = (demo.folder / f"{demo.name}.js").read_bytes()
    write("index.html", "index.html", counts=Counter(library.lock.claims[c].status for c in claims))
    write_files(out, files)


def _claim_values(library: Library, claim: Claim, tactics: dict[str, Any]) -> dict[str, Any]:
    lock = library.lock
    pin, measured = lock.claims[claim.id], lock.claims[claim.id].status == "measured"
    citable = pin.status != "open" and not library.withdrawal(pin.fingerprint)
    return {
        "claim": claim,
        "pin": pin,
        "paper": library.ledger.papers[claim.paper],
        "source": SOURCES[claim.source],
        "errata": library.errata_of(claim),
        "definitions": {lock.declarations[name].text: name for name in pin.definitions},
        "sources": [python_source(library.project, name) for name in claim.code],
        "results": [result for result in lock.results if result.name in (claim.id, *claim.checks)],
        "record": library.record_of(claim) if measured else None,
        "citations": {s: writing.cite(library, [claim.id], s) for s in writing.FORMATS if citable},
        "graph": graphs.claim_graph(library, claim),
        "tactics": tactics["theorems"] if tactics.get("fingerprint") == pin.fingerprint else {},
    }
