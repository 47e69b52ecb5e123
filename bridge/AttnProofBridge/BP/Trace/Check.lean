import AttnProofBridge.BP.Trace.Internal.Pass
import AttnProofBridge.BP.Weights.Check

/-! # Trace certificates -/
namespace AttnProof.Check
open BP

/-- The residual stream before the first layer and after each, one row for each token. -/
structure Trace where
  streams : List Rows
  tolerance : Rat

def Trace.tokens (trace : Trace) : Nat := (trace.streams.headD []).length

def Trace.stream (trace : Trace) (R : Type) [OrderedField R] (l : Nat) : Tokens R trace.tokens 14 :=
  (trace.streams.getD l []).matrix

/-- There is a layer and a token, and every stream is, to within the tolerance, what the constructed
layer makes of the one before it, with softmax over all tokens. Each layer starts from the stated
stream, so this does not bound how errors add up. -/
def Trace.Valid (trace : Trace) : Prop :=
  2 ≤ trace.streams.length ∧ 0 < trace.tokens ∧
  (∀ stream ∈ trace.streams, stream.HasShape trace.tokens 14) ∧
  ∀ (R : Type) [ExpLogField R] l, l + 1 < trace.streams.length → ∀ token slot,
    abs (gateLayer.apply (softAttention (modelSharpness : R)) (trace.stream R l) token slot -
      trace.stream R (l + 1) token slot) ≤ ofRat trace.tolerance

/-- Enclose each pass in interval arithmetic, and compare. -/
def Trace.check (trace : Trace) : Bool :=
  2 ≤ trace.streams.length && 0 < trace.tokens &&
    trace.streams.all (·.map List.length == List.replicate trace.tokens 14) &&
    (List.range (trace.streams.length - 1)).all fun l => Internal.Pass.validPass trace.tokens
      trace.tolerance (trace.streams.getD l []) (trace.streams.getD (l + 1) [])

/-- A trace that the checker accepts is one of the constructed layer. -/
theorem Trace.check_sound {trace : Trace} : trace.check = true → trace.Valid := by
  simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, beq_iff_eq,
    List.mem_range]
  intro ⟨⟨⟨layer, token⟩, shapes⟩, passes⟩
  exact ⟨layer, token, shapes, fun R _ l _ => Internal.Pass.validPass_sound (passes l (by omega))⟩

end AttnProof.Check
