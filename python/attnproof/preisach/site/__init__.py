"""The page of the site that draws the extremum stack."""

from pathlib import Path

from attnproof.core.site.demos import Demo

DEMOS = [Demo("stack", Path(__file__).parent)]
