"""`attnproof bp`: exact inference in Bayesian networks."""

import typer

from attnproof.bp.commands import files, infer

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
app.command()(infer.infer)
app.command("compile")(files.compile_network)
app.command()(files.convert)
app.command()(files.plot)
