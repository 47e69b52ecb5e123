"""The second step of `bp infer`: from a question to a reply. Nothing is read or written here."""

from dataclasses import dataclass, field
from pathlib import Path

from attnproof.bp.commands.reading import Question

_LOOPY_DAMPING = 0.5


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
    warning: str | None = None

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
    original, evidence = question.original(max_entries), question.evidence
    model = original.intervened(question.do, evidence)
    answer = model.infer(evidence, engine)
    made: dict[Path, object] = {}
    warning = None
    if certify and question.do:
        from attnproof.bp.bridge.questions import intervention_certificate

        asked = question.targets
        made[certify] = intervention_certificate(original, evidence, question.do, answer, asked)
    elif trace or certify:
        from attnproof.bp.bridge import certificates

        if trace:
            made[trace] = certificates.trace_certificate(model, evidence)
        hard = all(isinstance(seen, str) for seen in evidence.values())
        too_long = hard and len(model.circuit) > certificates.MAX_PROMPT_TOKENS
        if certify and too_long and not answer_only:
            warning = (
                f"the prompt has more than {certificates.MAX_PROMPT_TOKENS:,} tokens, so the "
                "certificate covers the answer alone, and not the transformer"
            )
        if certify and (answer_only or too_long):
            made[certify] = certificates.posterior_certificate(model, evidence, answer)
        elif certify:
            asked = question.targets
            made[certify] = certificates.inference_certificate(model, evidence, answer, asked)
    marginals = {name: answer.marginals[name] for name in question.targets}
    return Reply(
        engine,
        marginals,
        answer.log_evidence,
        answer.error_bound,
        certificates=made,
        warning=warning,
    )


def answer_approximately(question: Question, engine: str) -> Reply:
    from attnproof.bp.loopy import LoopyModel

    answer = LoopyModel(question.network, _LOOPY_DAMPING).infer(question.evidence, engine)
    marginals = {name: answer.marginals[name] for name in question.targets}
    return Reply(engine, marginals, rounds=answer.rounds, converged=answer.converged)
