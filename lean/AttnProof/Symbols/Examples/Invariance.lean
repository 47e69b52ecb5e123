import AttnProof.Symbols.Claims.Decoding
import AttnProof.Symbols.Claims.Invariance

/-! # A model with all six kinds of attention, on a source with three symbols -/
namespace AttnProof.Symbols.Examples
open Counting

def full : Model Rat Mark 4 :=
  { model with
    positions := fun _ _ i c => if c = 0 then i else 0
    encoder := [[uniform false, uniform true]]
    decoder := [[(.target, uniform false), (.target, uniform true), (.source, uniform false),
      (.source, uniform true)]] }

def source : List (Token Mark (Fin 4)) := [.symbol 2, .symbol 0, .symbol 0, .symbol 1, .fixed .stop]

def target : List (Token Mark (Fin 4)) := [.fixed .start, .symbol 1]

def shift (name : Fin 4) : Fin 4 := name + 1

theorem shift_injective : shift.Injective := by unfold Function.Injective; decide

def spread (name : Fin 4) : Nat := 1000 - name

theorem spread_injective : spread.Injective := by unfold Function.Injective; decide

theorem shifted : full.logit [1, 2, 3] (rename shift source) (rename shift target) 1 (.symbol 1) =
    full.logit [2, 0, 1] source target 1 (.symbol 0) :=
  logits_follow_renaming full source target 1 shift_injective (by decide) (.symbol 0)

theorem shifted_alphabet :
    full.logit [0, 1, 2, 3] (rename shift source) (rename shift target) 1 (.fixed .stop) =
      full.logit [0, 1, 2, 3] source target 1 (.fixed .stop) :=
  declared_alphabet_is_invariant full source target 1 (by decide) (by decide) shift_injective
    (by unfold Function.Surjective; decide) (.fixed .stop)

theorem spread_out :
    full.logit [998, 999, 1000] (rename spread source) (rename spread target) 1 (.symbol 1000) =
      full.logit [0, 1, 2] source target 1 (.symbol 0) :=
  open_vocabulary_is_invariant full source target 1 spread_injective (by decide) (by decide)
    (.symbol 0)

theorem stranger_has_no_logit : ¬ (full.logit [0, 1, 2] source target 1 (.symbol 3)).isSome :=
  mt (has_logit_iff_in_source full source target 1 (names := [0, 1, 2]) (by decide) 3).mp
    (by decide)

/-- The logits are not constant: they tell the symbols apart by what they do. -/
theorem logits_are_frequencies :
    [0, 1, 2, 3].map (fun name => model.logit [2, 0, 1] source target 0 (.symbol name)) =
      [some (2 / 5), some (1 / 5), some (1 / 5), none] := by decide +kernel

/-- A renaming that merges two symbols is not followed. -/
theorem merging_changes_logits :
    model.logit [()] (rename (fun _ => ()) source) (rename (fun _ => ()) target) 0 (.symbol ()) ≠
      model.logit [2, 0, 1] source target 0 (.symbol 0) := by decide +kernel

theorem greedy_spread_out :
    greedy (model.offers vocabulary (symbolsOf (rename spread source)) (rename spread source)) 2
      [.fixed .start] = [.fixed .start, .symbol 1000, .symbol 1000] :=
  (greedy_follows_renaming model vocabulary source [.fixed .start] 2 spread_injective).trans
    (by decide +kernel)

def beam : Beam Rat := ⟨3, id, fun length total => total / length⟩

theorem beam_spread_out :
    beam.search (full.offers vocabulary (symbolsOf (rename spread source)) (rename spread source)) 5
        [.fixed .start] =
      (beam.search (full.offers vocabulary (symbolsOf source) source) 5 [.fixed .start]).map
        fun (answer, total) => (rename spread answer, total) :=
  beam_search_follows_renaming full vocabulary source [.fixed .start] 5 spread_injective beam

end AttnProof.Symbols.Examples
