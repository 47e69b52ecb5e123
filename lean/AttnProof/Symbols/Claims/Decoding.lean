import AttnProof.Symbols.Proofs.Search
import AttnProof.Symbols.Spec.Counting

/-! # Decoding follows a renaming, if the way that it breaks ties does -/
namespace AttnProof.Symbols

variable {R Fixed Name Other : Type} [OrderedField R] [DecidableEq Fixed] [DecidableEq Name]
  [DecidableEq Other] {d : Nat} (model : Model R Fixed d) (vocabulary : Vocabulary Fixed)
  (source start : List (Token Fixed Name)) (steps : Nat) {f : Name → Other}

/-- `symbols.decoding` (not known to be in the paper; carries Theorem 4.1 over to decoding).

If ties go to a fixed token, and then to the symbol that occurs first in the source, the greedy
answer to a renamed source is the renamed answer. -/
theorem greedy_follows_renaming (injective : f.Injective) :
    greedy (model.offers vocabulary (symbolsOf (rename f source)) (rename f source)) steps
        (rename f start) =
      rename f (greedy (model.offers vocabulary (symbolsOf source) source) steps start) :=
  greedy_map (model.offers_rename injective vocabulary source) steps start

/-- `symbols.decoding` (not known to be in the paper; carries Theorem 4.1 over to decoding).

Renaming the source renames all the answers of a beam search, in the same order and with the same
scores. -/
theorem beam_search_follows_renaming (injective : f.Injective) (beam : Beam R) :
    beam.search (model.offers vocabulary (symbolsOf (rename f source)) (rename f source)) steps
        (rename f start) =
      (beam.search (model.offers vocabulary (symbolsOf source) source) steps start).map
        fun (answer, total) => (rename f answer, total) :=
  beam.search_map (model.offers_rename injective vocabulary source) steps start

/-- `symbols.decoding` (not known to be in the paper; carries Theorem 4.1 over to decoding).

Let the symbols be `false` and `true`, and let ties go to `false`. Swapping the two in a source
that holds each once does not swap them in the answer. -/
theorem alphabetical_ties_ignore_renaming :
    let answer (source : List (Token Counting.Mark Bool)) :=
      greedy (Counting.model.offers Counting.vocabulary [false, true] source) 1 [.fixed .start]
    let source := [.symbol false, .symbol true]
    answer (rename not source) ≠ rename not (answer source) := by
  decide +kernel

end AttnProof.Symbols
