"""`attnproof rank`: elliptic curves."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from attnproof.cli import output
from attnproof.errors import InputError

if TYPE_CHECKING:
    from attnproof.rank.prediction import Prediction

app = typer.Typer(help="Guess the rank of an elliptic curve.", no_args_is_help=True)

CAVEAT = "This is a guess between rank 0 and rank 1. It proves nothing, and knows no higher rank."

Curves = Annotated[
    list[str],
    typer.Argument(help="'[a1,a2,a3,a4,a6]', '[a4,a6]', a Cremona label, or a file of them."),
]


@app.command()
def predict(
    curves: Curves,
    model: Annotated[Path | None, typer.Option(help="A checkpoint of your own.")] = None,
    as_json: output.Json = False,
) -> None:
    """Guess between rank 0 and rank 1. A bad line of a file is reported, and the rest go on."""
    from attnproof import rank
    from attnproof.rank.sources import curves_in

    given = [entry for argument in curves for entry in curves_in(argument)]
    if len(given) == 1:
        given[0].curve()  # A typo should not wait for torch.
    network, results, bad = rank.load(model or "class"), [], 0
    for entry in given:
        try:
            guess = rank.predict(network, entry.curve())
        except InputError as error:
            print(f"error: {error}", file=sys.stderr)
            results.append({"curve": entry.text, "error": str(error)})
            bad += 1
            continue
        results.append({"curve": entry.text, **asdict(guess)})
        if not as_json:
            _print(entry.text, guess)
    if as_json:
        output.print_json({"note": CAVEAT, "predictions": results})
    else:
        print(CAVEAT)
    if bad:
        raise InputError(f"{bad} of {len(given)} curves could not be read")


def _print(name: str, guess: "Prediction") -> None:
    primes = ", ".join(f"{i.p} (a_p = {i.trace}, {i.effect:+.1f})" for i in guess.primes)
    print(f"{name}: rank {guess.rank}, with probability {guess.probability:.3f}")
    print(f"  Mestre-Nagao sum: {guess.mestre_nagao:+.3f}")
    print(f"  deciding primes, with their effect on the logit of rank 1: {primes or 'none'}")
    if guess.label:
        known = f"class {guess.label}, conductor {guess.conductor}, rank {guess.known_rank}"
        print(f"  in the table: {known}")
    for warning in guess.warnings:
        print(f"  warning: {warning}")


@app.command()
def traces(
    curves: Curves,
    count: Annotated[int, typer.Option("-n", help="How many, at most 10,000.")] = 128,
) -> None:
    """Print a_1 .. a_n of a minimal model, a line for each curve."""
    from attnproof import rank
    from attnproof.rank.sources import curves_in

    for entry in (entry for argument in curves for entry in curves_in(argument)):
        print(*rank.traces(entry.curve(), count), sep=",")
