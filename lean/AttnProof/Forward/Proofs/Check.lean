import AttnProof.Forward.Checker.Check
import AttnProof.Forward.Proofs.Layers

/-! # The enclosures hold the whole forward pass, and the comparisons are right -/
namespace AttnProof.Forward
open Lean.Grind Enclose

variable {bits : Nat}

private def Follows (bits : Nat) (made : Array Known) (tensors : List Tensor) : Prop :=
  made.size = tensors.length ∧ ∀ k, Stands bits (knownAt made k) (tensorAt tensors k)

private theorem Follows.forget {made : Array Known} {tensors : List Tensor}
    (follows : Follows bits made tensors) (spent : List Nat) :
    Follows bits (spent.foldl (·.setIfInBounds · (.balls #[])) made) tensors := by
  induction spent generalizing made with
  | nil => exact follows
  | cons gone rest ih =>
    refine ih ⟨by simpa using follows.1, fun k => ?_⟩
    have earlier := follows.2 k
    simp only [knownAt, Array.getD_eq_getD_getElem?, Array.getElem?_setIfInBounds] at earlier ⊢
    split
    · split <;> exact fun _ => trivial
    · exact earlier

private theorem Follows.push {made : Array Known} {tensors : List Tensor} {new : Known} {x : Tensor}
    (follows : Follows bits made tensors) (stands : Stands bits new x) :
    Follows bits (made.push new) (tensors ++ [x]) := by
  refine ⟨by simp [follows.1], fun k => ?_⟩
  have earlier := follows.2 k
  have same := follows.1
  simp only [knownAt, tensorAt, Array.getD_eq_getD_getElem?, List.getD_eq_getElem?_getD,
    Array.getElem?_push] at earlier ⊢
  rcases Nat.lt_trichotomy k made.size with lt | rfl | gt
  · rwa [if_neg (by omega), List.getElem?_append_left (by omega)]
  · simpa [same] using stands
  · rw [if_neg (by omega), Array.getElem?_eq_none (by omega)]
    exact fun _ => trivial

theorem encloses_forward (advice : Advice) (network : List Operation) (k : Nat) :
    Encloses advice.bits ((knownAt (network.foldl (step advice) #[]) k).get advice.bits)
      (forward network k) := by
  suffices ∀ made tensors, Follows advice.bits made tensors →
      Follows advice.bits (network.foldl (step advice) made)
        (network.foldl (fun made operation => made ++ [operation.apply (tensorAt made)]) tensors) from
    ((this #[] [] ⟨rfl, fun _ _ => trivial⟩).2 k).encloses
  induction network with
  | nil => exact fun _ _ => id
  | cons operation rest ih =>
    exact fun _ _ follows => ih _ _ ((follows.push (stands_operation follows.2 operation)).forget _)

namespace Output
variable {output : Output} {tolerance : Rat} {balls : Nat → Ball} {x : Tensor}

theorem contains_slack (each : Encloses bits balls x) (i : Nat) :
    (output.slack bits tolerance balls i).Contains bits
      (ofRat tolerance - abs (x i - ofRat (output.values.getD i 0))) := by
  have error := (each i).sub (Ball.contains_ofRat bits (output.values.getD i 0))
  refine (Ball.contains_ofRat bits tolerance).sub ((error.max error.neg).of_eq ?_)
  generalize x i - _ = e
  clear error each
  grind only [abs]

theorem holds_of_confirmed (each : Encloses bits balls x)
    (confirmed : output.confirmed bits tolerance balls) : output.Holds tolerance x := by
  simp only [Output.confirmed, Nat.all_eq_finRange_all, Bool.and_eq_true, List.all_eq_true,
    List.mem_finRange, true_implies, Bool.or_eq_true, decide_eq_true_eq] at confirmed
  refine ⟨fun i inside => ?_, fun pair stated column inside other => ?_⟩
  · have := (contains_slack each i).nonneg (confirmed.1 ⟨i, inside⟩)
    clear confirmed each
    grind only
  · have := ((each _).sub (each _)).pos ((confirmed.2 pair stated ⟨column, inside⟩).resolve_left other)
    clear confirmed each
    grind only

theorem not_holds_of_refuted (each : Encloses bits balls x)
    (refuted : output.refuted bits tolerance balls) : ¬output.Holds tolerance x := by
  simp only [Output.refuted, Nat.any_eq_finRange_any, Bool.and_eq_true, List.any_eq_true,
    List.mem_finRange, true_and, Bool.or_eq_true, decide_eq_true_eq] at refuted
  intro ⟨near, largest⟩
  rcases refuted with ⟨i, far⟩ | ⟨pair, stated, column, other, behind⟩
  · have := (contains_slack each i).neg.pos far
    have := near i i.2
    clear near largest each far
    grind only
  · have := ((each _).sub (each _)).neg.nonneg behind
    have := largest pair stated column column.2 other
    clear near largest each behind
    grind only

end Output
end AttnProof.Forward
