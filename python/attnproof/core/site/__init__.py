"""The static site that `attnproof report` writes."""
