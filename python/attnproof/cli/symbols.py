"""`attnproof symbols`: solving formulas with the shipped models, and judging answers."""

import sys
from typing import Annotated

import typer

from attnproof.cli import output

app = typer.Typer(help="Solve and judge propositional and LTL formulas.", no_args_is_help=True)

Logic = Annotated[str, typer.Argument(metavar="prop|ltl")]
Formula = Annotated[str, typer.Argument(help="Polish, as 'U&a!bc', or '(req & !busy) U grant'.")]

_TRAINED_TOKENS = 20


@app.command()
def solve(
    logic: Logic,
    formula: Formula,
    beam: Annotated[int, typer.Option(min=1, max=64, help="The width of the search.")] = 3,
    as_json: output.Json = False,
) -> None:
    """Print the model's answer and the judge's verdict. A wrong answer exits with status 1."""
    from attnproof import symbols
    from attnproof.symbols.logic import judging, notation, polish

    problem = notation.read_problem(logic, formula)
    size = len(polish.for_model(logic, problem.formula))
    answer = symbols.solve(logic, problem.formula, beam)
    objection = judging.objection(logic, problem.formula, answer)
    exact = answer if objection is None else symbols.exact_answer(logic, problem.formula)
    if size > _TRAINED_TOKENS:
        print(f"note: {size} tokens; the model was trained on {_TRAINED_TOKENS}.", file=sys.stderr)
    solved = None if objection is None or exact is None else problem.write_answer(exact)
    if as_json:
        output.print_json(
            {
                "answer": problem.write_answer(answer),
                "correct": objection is None,
                "objection": objection,
                "satisfiable": exact is not None,
                "exact_answer": solved,
            }
        )
    else:
        print(f"model: {problem.write_answer(answer)}")
        print("judge: right" if objection is None else f"judge: WRONG, {objection}")
        if exact is None:
            print("The formula is unsatisfiable, so it has no right answer.")
        elif solved is not None:
            print(f"The exact solver, not the model, finds: {solved}")
    raise typer.Exit(objection is not None)


@app.command()
def judge(
    logic: Logic,
    formula: Formula,
    answer: Annotated[
        str, typer.Argument(help="'a1b0' or 'req=1, busy=0'; 'a;{b}' or 'req & !busy; {grant}'.")
    ],
    as_json: output.Json = False,
) -> None:
    """Say whether every completion of the answer satisfies the formula. If not, exit with 1."""
    from attnproof.symbols.logic import judging, notation

    problem = notation.read_problem(logic, formula)
    objection = judging.objection(logic, problem.formula, problem.read_answer(answer))
    if as_json:
        output.print_json({"correct": objection is None, "objection": objection})
    else:
        print("right" if objection is None else f"WRONG, {objection}")
    raise typer.Exit(objection is not None)
