"""Putting what `cite` prints through real LaTeX."""

import shutil
import subprocess

import pytest

needs_latex = pytest.mark.skipif(
    not shutil.which("biber"), reason="needs pdflatex, bibtex and biber"
)

_NATBIB = r"\bibliographystyle{plainnat}\bibliography{refs}"
#: The preamble, the end of the document, and the program that sorts the bibliography.
STYLES = {
    "plainnat": (r"\usepackage[numbers]{natbib}", _NATBIB, "bibtex"),
    "alpha": ("", r"\bibliographystyle{alpha}\bibliography{refs}", "bibtex"),
    "author-year": (r"\usepackage{natbib}", _NATBIB, "bibtex"),
    "biblatex": (
        r"\usepackage[style=alphabetic]{biblatex}\addbibresource{refs.bib}",
        r"\printbibliography",
        "biber",
    ),
    "by hand": ("", "", ""),
}


def typeset(folder, style, text, entries):
    """The source, the PDF and any `.bbl` file. `text` is in cite's format `latex`."""
    preamble, ending, sorter = STYLES[style]
    body = text.partition(r"\begin{thebib")[0] if sorter else text
    lines = [r"\documentclass[twocolumn]{article}", preamble, r"\begin{document}", body, ending]
    (folder / "paper.tex").write_text("\n".join([*lines, r"\end{document}"]))
    (folder / "refs.bib").write_text(entries)
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode"]
    for command in [latex, [sorter], latex, latex] if sorter else [latex, latex]:
        finished = subprocess.run([*command, "paper"], cwd=folder, capture_output=True)
        assert finished.returncode == 0, finished.stdout.decode(errors="replace")[-1500:]
    suffixes = ["tex", "pdf", "bbl"] if sorter else ["tex", "pdf"]
    return [folder / f"paper.{suffix}" for suffix in suffixes]
