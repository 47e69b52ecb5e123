"""`init`."""

from pathlib import Path

from attnproof.core.commands import output
from attnproof.errors import AttnProofError
from attnproof.ledger.project import open_project


def init() -> None:
    """Start using attnproof in the Lake project of this folder."""
    from attnproof.core.lake.toolchain import lean_version
    from attnproof.core.starting import start

    settings, ledger = start(Path.cwd())
    print(f"Wrote {settings.name} and {ledger.name}.")
    print(f"Add a claim to {ledger.name}, and then run: attnproof verify --update-lock")
    try:
        lean_version(open_project(settings.parent))
    except AttnProofError as error:
        output.note(f"warning: {error}")
