"""`forward certify` and `forward layers`."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from attnproof.core.commands import output, paths

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)


@app.command()
def certify(
    model: Annotated[str, typer.Argument(help="A Hugging Face name, or a folder.")],
    text: Annotated[str, typer.Option(help="The prompt.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The certificate to write.")],
    tolerance: Annotated[float, typer.Option(help="How far off each logit may be.")] = 1e-3,
    dtype: Annotated[str, typer.Option(help="float32, float64 or bfloat16.")] = "float32",
    as_json: output.Json = False,
) -> None:
    """Write a certificate of a language model's logits for the next token."""
    paths.check_outputs([], (out, paths.CERTIFICATE), as_json=as_json)
    from attnproof.forward import certificate, language

    certificate.as_tolerance(tolerance)
    module, tokenizer = language.load(model, dtype)
    ids = language.encode(module, tokenizer, text)
    written = certificate.certify(module, (ids,), out, tolerance=tolerance)
    best = next((column for _, column in written["results"][0]["largest"]), None)
    token = None if best is None else tokenizer.decode([best])
    if as_json:
        found = {"ids": ids[0].tolist(), "next_id": best, "next_token": token}
        output.print_json(found | {"certificate": str(out), "weights": written["weights"]})
        return
    if best is None:
        print(f"After these {ids.shape[1]} tokens, two logits are too near to name the largest.")
    else:
        print(f"After these {ids.shape[1]} tokens, the likeliest is {token!r}, with the id {best}.")
    print(f"Wrote {out}, and {written['weights']} beside it.")
    print(f"It is only a claim until you run: attnproof check {shlex.quote(str(out))}")


@app.command()
def layers(
    certificate: Annotated[Path, typer.Argument(help="A certificate of a forward pass.")],
    tolerance: Annotated[
        float | None, typer.Option(help="By default that of the certificate.")
    ] = None,
    as_json: output.Json = False,
) -> None:
    """Say how far each layer's activations lie from the enclosure that Lean proves."""
    from attnproof.forward.checking import compare

    with output.progress_bars() as progress:
        found = compare(certificate, tolerance=tolerance, progress=progress)
    if as_json:
        output.print_json(asdict(found) | {"first": found.first and found.first.name})
        return
    table = output.table("Layer", "Outside by", "Size", "After")
    for layer in found.layers:
        table.add_row(
            layer.name, f"{layer.distance:.2g}", f"{layer.size:.3g}", ", ".join(layer.after)
        )
    output.print_table(table)
    print(f"\n{found}")
