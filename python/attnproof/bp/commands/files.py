"""The bp commands that write a file: `compile`, `convert` and `plot`."""

from pathlib import Path
from typing import Annotated

import typer

from attnproof.bp.commands import arguments
from attnproof.core.commands import options, paths

COMPILED_MODEL = paths.Kind(
    "a compiled model", (".safetensors",), rb".{8}\{.*?attnproof\.bp\.compiled"
)
NETWORK = paths.Kind("a network", (".bif", ".uai"))


def compile_network(
    network: arguments.NetworkFile,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL.safetensors")],
    certify: arguments.Certificate = None,
    max_entries: arguments.MaxEntries = None,
    encoding: options.Encoding = None,
) -> None:
    """Save a network's prompt and weights. A certificate shows them right for all evidence."""
    from attnproof import bp
    from attnproof.bp.bridge.certificates import model_certificate
    from attnproof.bp.commands.reading import read_question

    paths.check_outputs([network], (out, COMPILED_MODEL), (certify, paths.CERTIFICATE))
    model = read_question(network, encoding).model(max_entries)
    certificate = model_certificate(model) if certify else None
    bp.save(model, out)
    print(f"Wrote {out}: {len(model.circuit):,} tokens, {model.circuit.depth} layers.")
    if certify:
        paths.write_certificate(certify, certificate)
        print(f"Check it with: attnproof check {certify}")


def convert(
    network: arguments.NetworkFile,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="OUT.bif|OUT.uai")],
    encoding: options.Encoding = None,
) -> None:
    """Write a network as BIF or UAI."""
    from attnproof import bp
    from attnproof.bp.commands.reading import read_question

    paths.check_outputs([network], (out, NETWORK))
    bp.write(read_question(network, encoding).network, out)
    print(f"Wrote {out}.")


def plot(
    network: arguments.NetworkFile,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="OUT.png|OUT.svg|OUT.pdf")],
    observations: arguments.Observations = None,
    attention: Annotated[
        bool, typer.Option("--attention", help="Draw the attention pattern of both heads.")
    ] = False,
    encoding: options.Encoding = None,
) -> None:
    """Draw the network with its posteriors."""
    from attnproof.bp import plots
    from attnproof.bp.commands.reading import read_question

    paths.check_outputs([network], (out, paths.PICTURE))
    question = read_question(network, encoding, observations or ())
    draw = plots.plot_attention if attention else plots.plot_posteriors
    paths.save_picture(draw(question.model(), question.evidence), out)
    print(f"Wrote {out}.")
