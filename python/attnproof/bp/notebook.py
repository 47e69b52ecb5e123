"""Tables for a notebook to show. Names stay text."""

from collections.abc import Sequence
from html import escape

MOST_ROWS = 200


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        # A notebook would read the text between two dollar signs as mathematics.
        return f'<td class="tex2jax_ignore mathjax_ignore">{escape(value)}</td>'
    return f'<td><meter value="{value:.4f}"></meter> {value:.4g}</td>'


def table(caption: str, titles: Sequence[str], rows: Sequence[Sequence[str | float]]) -> str:
    """A float is a probability, and gets a bar."""
    if len(rows) > MOST_ROWS:
        caption += f" (the first {MOST_ROWS} of {len(rows):,} rows)"
    head = "".join(f"<th>{title}</th>" for title in titles)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows[:MOST_ROWS])
    return (
        f"<table><caption>{escape(caption)}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
