"""The second step of `bp infer`: from a question to a reply. Nothing is read or written here."""

from dataclasses import dataclass, field
from pathlib import Path

from attnproof.bp.commands.reading import Question

_LOOPY_DAMPING = 0.5
_CHECK_BYTES_PER_TOKEN = 2_000


@dataclass(frozen=True)
class Reply:
    engine: str
    #: {variable: {state: probability}} for the variables that were asked for.
    marginals: dict[str, dict[str, float]]
    #: None for an approximate reply, which has `rounds` and `converged` instead.
    log_evidence: float | None = None
    #: None if no bound on the error of the marginals is proved.
    error_bound: float | None = None
    rounds: int = 0
    converged: bool = True
    #: Each certificate, under the path that it is to get.
    certificates: dict[Path, object] = field(default_factory=dict)
    note: str | None = None

    @property
    def exact(self) -> bool:
        return self.log_evidence is not None


def answer_exactly(
    question: Question,
    engine: str,
    max_entries: int | None,
    certify: Path | None,
    trace: Path | None,
    answer_only: bool = False,
) -> Reply:
    evidence, asked = question.evidence, list(dict.fromkeys(question.targets))
    if not (certify or trace):
        answer = question.sufficient(max_entries).infer(
            evidence, engine, do=question.do, targets=asked
        )
        return Reply(engine, answer.marginals, answer.log_evidence, answer.error_bound)
    from attnproof.bp.bridge import certificates

    # A certificate is of the whole network, and of every variable.
    model, made, note = question.original(max_entries), dict[Path, object](), None
    answer = model.infer(evidence, engine, do=question.do)
    if trace:
        made[trace] = certificates.trace_certificate(model, evidence)
    if certify and question.do:
        from attnproof.bp.bridge.questions import intervention_certificate

        made[certify] = intervention_certificate(model, evidence, question.do, answer, asked)
    elif certify and answer_only:
        made[certify] = certificates.posterior_certificate(model, evidence, answer)
    elif certify:
        made[certify] = certificates.inference_certificate(model, evidence, answer, asked)
        if (tokens := len(model.circuit)) > certificates.MAX_SPELLED_TOKENS:
            note = (
                f"The certificate has {tokens:,} tokens, and `check` needs about "
                f"{tokens * _CHECK_BYTES_PER_TOKEN / 1e9:.0f} GB. --answer-only leaves them out."
            )
    marginals = {name: answer.marginals[name] for name in asked}
    return Reply(
        engine, marginals, answer.log_evidence, answer.error_bound, certificates=made, note=note
    )


def answer_approximately(question: Question, engine: str) -> Reply:
    from attnproof.bp.loopy import LoopyModel

    answer = LoopyModel(question.network, _LOOPY_DAMPING).infer(question.evidence, engine)
    marginals = {name: answer.marginals[name] for name in question.targets}
    return Reply(engine, marginals, rounds=answer.rounds, converged=answer.converged)
