"""The `attnproof` command. `tree` lists its commands."""

import atexit
import gc

import lazy_loader

__getattr__, __dir__, _ = lazy_loader.attach(__name__, submod_attrs={"tree": ["app"]})


def main() -> None:
    """Runs the command line, and turns every expected failure into its exit status."""
    # Modules live until the process ends. Searching them for garbage, while they load and again
    # on exit, would take a fifth of a short command's time.
    gc.disable()
    from attnproof.cli.tree import app
    from attnproof.core.commands import process

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    with process.guarded():
        app(prog_name="attnproof")
