"""`attnproof bp`: exact inference in Bayesian networks."""

import typer

from attnproof.bp.commands import files, infer

app = typer.Typer(help="Exact inference in Bayesian networks.", no_args_is_help=True)
app.command()(infer.infer)
app.command("compile")(files.compile_network)
app.command()(files.convert)
app.command()(files.plot)
