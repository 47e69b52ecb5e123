"""`attnproof preisach`: measured hysteresis, and Turing machines on a Preisach layer."""

import typer

from attnproof.preisach.commands import apply, fit, simulate

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
app.command()(fit.fit)
app.command()(apply.run)
app.command()(apply.invert)
app.command()(simulate.simulate)
