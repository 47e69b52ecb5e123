"""`init`."""

from pathlib import Path


def init() -> None:
    """Start using attnproof in the Lake project of this folder."""
    from attnproof.core.starting import start

    settings, ledger = start(Path.cwd())
    print(f"Wrote {settings.name} and {ledger.name}.")
    print(f"Add a claim to {ledger.name}, and then run: attnproof verify --update-lock")
