"""`attnproof preisach`: measured hysteresis, and Turing machines on a Preisach layer."""

import typer

from attnproof.cli.preisach import measured, simulate

app = typer.Typer(help="Hysteresis models, and Turing machines on them.", no_args_is_help=True)
app.command()(measured.fit)
app.command()(measured.run)
app.command()(measured.invert)
app.command()(simulate.simulate)
