"""The page of the site that steps through the transformer on asia."""

from pathlib import Path

from attnproof.bp.site.asia import asia_passes
from attnproof.core.site.demos import Demo

DEMOS = [Demo("asia", Path(__file__).parent, lambda: {"passes": asia_passes()})]
