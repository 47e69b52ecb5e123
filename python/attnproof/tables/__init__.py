"""The one reader of tables, for cases, measurements and curves.

`cells` reads one cell, `rows` splits lines, and `layout` finds the separator and the header.
`numbers` turns columns into arrays; it needs numpy, so it is imported by its own name.
"""

from attnproof.tables.cells import as_text, folded, is_missing, parse_number
from attnproof.tables.layout import read_named, read_numeric
from attnproof.tables.rows import Row, Table, split_line

__all__ = [
    "Row",
    "Table",
    "as_text",
    "folded",
    "is_missing",
    "parse_number",
    "read_named",
    "read_numeric",
    "split_line",
]
