import AttnProof.Preisach.Claims.Range
import AttnProofBridge.Preisach.Shared.Internal.Samples

/-! # Comparing heads up to relays of no weight, and following the range of a history -/
namespace AttnProof.Check.Internal
open Preisach

/-- All that the output of a head of width 1 depends on. -/
structure Essence where
  input : Rat
  bias : Rat
  output : Rat
  relays : List (Rat × Rat × Rat)
  deriving DecidableEq

def essence (head : PalHead Rat 1) : Essence :=
  ⟨head.input 0, head.bias, head.output 0,
    (head.measure.filter (·.2 ≠ 0)).map fun entry => (entry.1.α, entry.1.β, entry.2)⟩

theorem scalarHeads_of_essence (heads : List (PalHead Rat 1)) (u : List Rat) :
    scalarHeads heads u = ∑ head ∈ heads.map essence, head.output * (∑ relay ∈ head.relays,
      if Relay.state ⟨relay.1, relay.2.1⟩ (u.map (head.input * · + head.bias)) then relay.2.2
      else 0) := by
  rw [Range.scalarHeads_eq, sum_map]
  refine sum_congr fun head _ => congrArg (head.output 0 * ·) ?_
  simp only [essence, sum_map, pal]
  induction head.measure with
  | nil => rfl
  | cons entry rest ih =>
    rw [sum_cons, ih]
    by_cases zero : entry.2 = 0 <;> simp [zero, Rat.zero_add] <;> rfl

theorem scalarHeads_congr {heads others : List (PalHead Rat 1)}
    (same : heads.map essence = others.map essence) : scalarHeads heads = scalarHeads others :=
  funext fun u => by rw [scalarHeads_of_essence, same, ← scalarHeads_of_essence]

/-- The least and the greatest sample, after one more. -/
def widen : Option (Rat × Rat) → Rat → Option (Rat × Rat)
  | none, x => (x, x)
  | some (low, high), x => (min low x, max high x)

theorem widen_sound (u : List Rat) : match u.foldl widen none with
    | none => u = []
    | some (low, high) => low ∈ u ∧ high ∈ u ∧ ∀ x ∈ u, low ≤ x ∧ x ≤ high := by
  rw [← u.reverse_reverse]
  induction u.reverse with
  | nil => rfl
  | cons x u ih =>
    rw [List.reverse_cons, List.foldl_append]
    generalize u.reverse = u at ih ⊢
    split at ih <;> rename_i found <;> simp only [found, List.foldl, widen] <;> grind

def followsRange (case : Samples) : Bool :=
  tracks widen (fun ends y => ends.any fun (low, high) => y = high - low) none case.input
    case.output

theorem followsRange_sound {case : Samples} (passes : followsRange case = true) :
    case.Satisfy IsRange := by
  have ⟨lengths, right⟩ := tracks_sound passes
  refine ⟨lengths, fun t y stated => ?_⟩
  have ⟨(low, high), found, equal⟩ := (Option.any_eq_true _ _).mp (right t y stated)
  have ends := widen_sound (case.input.take (t + 1))
  rw [found] at ends
  exact ⟨high, ends.2.1, low, ends.1, ends.2.2, of_decide_eq_true equal⟩

end AttnProof.Check.Internal
