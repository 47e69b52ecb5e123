"""`attnproof bp`: exact inference in Bayesian networks."""

import typer

from attnproof.bp.commands import files, infer, learn, questions

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
app.command()(infer.infer)
app.command()(questions.explain)
app.command()(questions.sample)
app.command()(questions.diagnose)
app.command()(learn.learn)
app.command("compile")(files.compile_network)
app.command()(files.convert)
app.command()(files.plot)
