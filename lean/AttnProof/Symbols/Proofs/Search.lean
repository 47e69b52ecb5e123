import AttnProof.Symbols.Proofs.Invariance
import AttnProof.Symbols.Spec.Search

/-! # A search follows any map of the tokens that its offers follow -/
namespace AttnProof.Symbols

variable {R τ σ : Type} [OrderedField R] {g : τ → σ}

theorem firstBest_map (offers : List (τ × R)) :
    firstBest (offers.map (Prod.map g id)) = (firstBest offers).map (Prod.map g id) := by
  induction offers with
  | nil => rfl
  | cons offer rest ih =>
    simp only [List.map_cons, firstBest, ih]
    cases firstBest rest with
    | none => rfl
    | some later => exact congrArg some (apply_ite (Prod.map g id) ..).symm

section
variable {offers : List τ → List (τ × R)} {mapped : List σ → List (σ × R)}
  (follows : ∀ answer, mapped (answer.map g) = (offers answer).map (Prod.map g id))
include follows

theorem greedy_map (steps : Nat) (answer : List τ) :
    greedy mapped steps (answer.map g) = (greedy offers steps answer).map g := by
  induction steps generalizing answer with
  | zero => rfl
  | succ steps ih =>
    simp only [greedy, follows, firstBest_map]
    cases firstBest (offers answer) with
    | none => rfl
    | some best => simpa [Prod.map] using ih (answer ++ [best.1])

theorem Beam.step_map (beam : Beam R) (answers : List (List τ × R)) :
    beam.step mapped (answers.map (Prod.map (List.map g) id)) =
      (beam.step offers answers).map (Prod.map (List.map g) id) := by
  simp only [Beam.step, List.map_take]
  rw [List.map_mergeSort (s := fun a b => b.2 ≤ a.2) (by simp), List.flatMap_map, List.map_flatMap]
  congr 3
  funext ⟨answer, total⟩
  simp [follows, apply_ite (List.map _), List.zipWith_map_left, List.map_zipWith, Function.comp_def]

theorem Beam.search_map (beam : Beam R) (steps : Nat) (start : List τ) :
    beam.search mapped steps (start.map g) =
      (beam.search offers steps start).map (Prod.map (List.map g) id) := by
  have stepped : Nat.repeat (beam.step mapped) steps [(start.map g, 0)] =
      (Nat.repeat (beam.step offers) steps [(start, 0)]).map (Prod.map (List.map g) id) := by
    induction steps with
    | zero => rfl
    | succ steps ih => simp only [Nat.repeat, ih, beam.step_map follows]
  rw [Beam.search, stepped]
  exact (List.map_mergeSort (by simp)).symm

end

variable {Fixed Name Other : Type} [DecidableEq Fixed] [DecidableEq Name] [DecidableEq Other]
  {d : Nat} {f : Name → Other}

theorem Model.offers_rename (injective : f.Injective) (model : Model R Fixed d)
    (vocabulary : Vocabulary Fixed) (source answer : List (Token Fixed Name)) :
    model.offers vocabulary (symbolsOf (rename f source)) (rename f source) (rename f answer) =
      (model.offers vocabulary (symbolsOf source) source answer).map
        (Prod.map (Token.rename f) id) := by
  have ended : (rename f answer).getLast? = some (.fixed vocabulary.stop) ↔
      answer.getLast? = some (.fixed vocabulary.stop) := by
    rw [rename, List.getLast?_map]
    obtain _ | _ | _ := answer.getLast? <;> simp [Token.rename]
  have tokens : vocabulary.emitted.map Token.fixed ++ ((symbolsOf source).map f).map Token.symbol =
      (vocabulary.emitted.map Token.fixed ++ (symbolsOf source).map Token.symbol).map
        (Token.rename f) := by
    simp [Function.comp_def, Token.rename]
  simp only [Model.offers, ended, symbolsOf_rename injective, tokens,
    show (rename f answer).length = answer.length from List.length_map _]
  split
  · rfl
  · simp only [List.filterMap_map, List.map_filterMap, Function.comp_def, Option.map_map,
      model.logit_rename injective (.refl _), Prod.map_apply, id]

end AttnProof.Symbols
