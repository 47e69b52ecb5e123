"""`cite`: a sentence that is safe to write, the paper's entry, and ours."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from attnproof.core.citations.escaping import latex_code, latex_text, markdown_text
from attnproof.core.citations.reference import Reference, reference
from attnproof.errors import InputError, unknown
from attnproof.ledger.entries import Paper
from attnproof.ledger.library import Library

FORMATS = ("bibtex", "latex", "markdown")

_GROUP = re.compile(
    r"^the |\s(and|&)\s|,.*,|\b(team|project|group|community|collaboration|authors)$", re.IGNORECASE
)


def cite(
    library: Library, names: Sequence[str], style: str = "bibtex", with_papers: bool = True
) -> str:
    """`names` are of claims or of papers. Each paper's own entry is given once, or not at all."""
    if style not in FORMATS:
        raise InputError(unknown("format", style, FORMATS))
    references = [reference(library, name) for name in dict.fromkeys(names)]
    papers = list(dict.fromkeys(entry.paper for entry in references)) if with_papers else []
    write = {"bibtex": _bibtex, "latex": _latex, "markdown": _markdown}[style]
    return "\n\n".join(write(references, papers)) + "\n"


def _short(paper: Paper) -> str:
    names = list(map(_surname, paper.authors))
    return " and ".join(names) if len(names) < 3 else f"{names[0]} et al."


def _surname(author: str) -> str:
    if _is_group(author):
        return author
    return author.partition(",")[0] if "," in author else author.split()[-1]


def _is_group(author: str) -> bool:
    """Such as `The Sorting project`, which has no surname."""
    return bool(_GROUP.search(author))


def _paper_key(paper: Paper) -> str:
    if paper.arxiv:
        return f"arxiv-{paper.arxiv.replace('/', '-')}"
    return "paper-" + "-".join(re.findall(r"[a-z0-9]+", f"{paper.name} {paper.title}".lower())[:6])


def _listed(*parts: object) -> str:
    """What is known of where and when a paper appeared, as a sentence."""
    known = [str(part) for part in parts if part]
    return f" {', '.join(known)}." if known else ""


def _latex_links(paper: Paper) -> list[str]:
    """An address is set as code, where `--` stays two hyphens, and may break after a slash."""
    return [
        label if label.startswith("arXiv:") else latex_code(label).replace("/", r"/\allowbreak{}")
        for label in paper.links
    ]


def _latex_sentence(entry: Reference) -> str:
    theirs = rf"{latex_text(_short(entry.paper))}~\cite{{{_paper_key(entry.paper)}}}"
    return entry.sentence(latex_text, rf"~\cite{{{entry.key}}}", theirs, "``…''")


def _bibtex_author(author: str) -> str:
    """Braces keep a group's name whole, and an accented letter in one piece."""
    text = latex_text(author)
    return f"{{{text}}}" if _is_group(author) else re.sub(r"\\\.I|\\c\{s\}", r"{\g<0>}", text)


def _bibtex_entry(name: str, /, **fields: object) -> str:
    lines = "".join(f"  {field} = {{{value}}},\n" for field, value in fields.items() if value)
    # BibTeX counts even an escaped brace.
    lines = lines.replace(r"\{", r"{\textbraceleft}").replace(r"\}", r"{\textbraceright}")
    return f"@misc{{{name},\n{lines}}}"


def bibtex_of_paper(paper: Paper) -> str:
    return _bibtex_entry(
        _paper_key(paper),
        author=" and ".join(map(_bibtex_author, paper.authors)),
        title=f"{{{latex_text(paper.title)}}}",
        year=paper.published,
        howpublished=", ".join(_latex_links(paper)),
    )


def _bibtex(references: list[Reference], papers: list[Paper]) -> list[str]:
    # BibTeX starts an entry at an at sign, even in a comment.
    sentences = [f"% {_latex_sentence(r)}".replace("@", " at ") for r in references]
    # Styles tell one author's works of a year apart by a letter, and fail at the 27th. With no
    # author they take the label from `key`, whole if it is one group that starts with a command.
    ours = [
        _bibtex_entry(
            r.key,
            key=rf"{{\relax {r.token.claim_id}}}",
            label=r.token.claim_id,
            title=f"{{{latex_text(r.title)}}}",
            howpublished=latex_text(r.authors),
            year=r.year,
            note=f"{latex_text(r.caveat)} {r.details(latex_text, latex_code)}",
        )
        for r in references
    ]
    return [*sentences, *map(bibtex_of_paper, papers), *ours]


def _latex(references: list[Reference], papers: list[Paper]) -> list[str]:
    items = [
        rf"\bibitem{{{_paper_key(paper)}}} {latex_text(', '.join(paper.authors))}. "
        f"{latex_text(paper.title)}.{_listed(*_latex_links(paper), paper.published)}"
        for paper in papers
    ]
    items += [
        rf"\bibitem{{{r.key}}} {latex_text(r.authors)}. {r.project.name}, {r.year}. "
        f"{r.details(latex_text, latex_code)}"
        for r in references
    ]
    lines = [r"\begin{thebibliography}{99}\raggedright", *items, r"\end{thebibliography}"]
    return [*map(_latex_sentence, references), "\n".join(lines)]


def _markdown(references: list[Reference], papers: list[Paper]) -> list[str]:
    text = markdown_text

    def sentence(r: Reference) -> str:
        year = f" ({r.paper.published})" if r.paper.published else ""
        return r.sentence(text, "", text(_short(r.paper)) + year, "“…”")

    def item(paper: Paper) -> str:
        links = [f"[{text(label)}]({quote(url, ':/?=&#%')})" for label, url in paper.links.items()]
        authors, title = text(", ".join(paper.authors)), text(paper.title)
        return f"- {authors}. *{title}*.{_listed(*links, paper.published)}"

    sentences, items = map(sentence, references), list(map(item, papers))
    items += [
        f"- {text(r.authors)}. *{r.project.name}*, {r.year}. {r.details(text, '`{}`'.format)}"
        for r in references
    ]
    return [*sentences, "\n".join(items)]
