"""`attnproof preisach`: measured hysteresis, and Turing machines on a Preisach layer."""

import typer

from attnproof.preisach.commands import apply, fit, simulate

app = typer.Typer(help="Hysteresis models, and Turing machines on them.", no_args_is_help=True)
app.command()(fit.fit)
app.command()(apply.run)
app.command()(apply.invert)
app.command()(simulate.simulate)
