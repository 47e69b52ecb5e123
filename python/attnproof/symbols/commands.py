"""`attnproof symbols`: solving formulas with the shipped models, and judging answers."""

from typing import Annotated

import typer

from attnproof.core.commands import output

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)

Logic = Annotated[str, typer.Argument(metavar="prop|ltl")]
Formula = Annotated[str, typer.Argument(help="Polish, as 'U&a!bc', or '(req & !busy) U grant'.")]

_SOURCES = {
    "model": "the model, and the judge accepts it",
    "exact solver": "the exact solver, as the model gave no right answer",
}


@app.command()
def solve(
    logic: Logic,
    formula: Formula,
    beam: Annotated[int, typer.Option(min=1, max=64, help="The width of the search.")] = 3,
    as_json: output.Json = False,
) -> None:
    """Print a right answer, and who found it. If there is none, say so and exit with 1."""
    from attnproof.symbols.logic import notation

    problem = notation.read_problem(logic, formula)

    from attnproof.symbols.solving import find_solution

    solution = find_solution(logic, problem.formula, beam)
    answer = None if solution.answer is None else problem.write_answer(solution.answer)
    if as_json:
        output.print_json(
            {
                "formula": problem.as_read,
                "satisfiable": answer is not None,
                "answer": answer,
                "solved_by": solution.solved_by,
            }
        )
    else:
        print(f"formula: {problem.as_read}")
        if answer is None:
            print("answer:  none, since the formula is unsatisfiable")
        else:
            print(f"answer:  {answer or 'any assignment, since the formula is always true'}")
        print(f"from:    {_SOURCES[solution.solved_by]}")
    raise typer.Exit(answer is None)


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
        verdict = {"correct": objection is None, "objection": objection}
        output.print_json({"formula": problem.as_read, **verdict})
    else:
        print(f"formula: {problem.as_read}")
        print("right" if objection is None else f"WRONG, {objection}")
    raise typer.Exit(objection is not None)
