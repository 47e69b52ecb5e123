import AttnProof.Symbols.Spec.Model

/-!
# Greedy decoding and beam search

Both take `offers`, which lists the tokens that may follow an answer, each with its logit. Ties go
to the one listed first.
-/
namespace AttnProof.Symbols

variable {R Fixed Name τ : Type} [OrderedField R] {d : Nat}

def firstBest : List (τ × R) → Option (τ × R)
  | [] => none
  | offer :: rest => some <| match firstBest rest with
    | none => offer
    | some later => if offer.2 < later.2 then later else offer

def greedy (offers : List τ → List (τ × R)) : (steps : Nat) → List τ → List τ
  | 0, answer => answer
  | steps + 1, answer => match firstBest (offers answer) with
    | none => answer
    | some (token, _) => greedy offers steps (answer ++ [token])

structure Beam (R : Type) where
  width : Nat
  /-- From the logits on offer to their scores, such as a log-softmax. -/
  scores : List R → List R
  /-- From an answer's length and summed score to its merit, which decides the final order. -/
  merit : Nat → R → R

/-- A finished answer keeps its place. `mergeSort` is stable. -/
def Beam.step (beam : Beam R) (offers : List τ → List (τ × R)) (answers : List (List τ × R)) :
    List (List τ × R) :=
  let longer := answers.flatMap fun (answer, total) =>
    if (offers answer).isEmpty then [(answer, total)] else
      (offers answer).zipWith (fun offer score => (answer ++ [offer.1], total + score))
        (beam.scores ((offers answer).map (·.2)))
  (longer.mergeSort fun a b => b.2 ≤ a.2).take beam.width

/-- The answers with their summed scores, best first. -/
def Beam.search (beam : Beam R) (offers : List τ → List (τ × R)) (steps : Nat) (start : List τ) :
    List (List τ × R) :=
  (Nat.repeat (beam.step offers) steps [(start, 0)]).mergeSort fun a b =>
    beam.merit b.1.length b.2 ≤ beam.merit a.1.length a.2

/-- The fixed tokens that may be emitted, and the one that ends an answer. -/
structure Vocabulary (Fixed : Type) where
  emitted : List Fixed
  stop : Fixed

/-- The fixed tokens, then the symbols in the given order, with streams for the source's symbols. -/
def Model.offers [DecidableEq Fixed] [DecidableEq Name] (model : Model R Fixed d)
    (vocabulary : Vocabulary Fixed) (order : List Name) (source answer : List (Token Fixed Name)) :
    List (Token Fixed Name × R) :=
  if answer.getLast? = some (.fixed vocabulary.stop) then [] else
    (vocabulary.emitted.map Token.fixed ++ order.map Token.symbol).filterMap fun token =>
      (model.logit (symbolsOf source) source answer (answer.length - 1) token).map (token, ·)

end AttnProof.Symbols
