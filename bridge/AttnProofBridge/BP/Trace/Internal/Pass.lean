import AttnProofBridge.BP.Trace.Internal.FeedForward
import AttnProofBridge.BP.Trace.Internal.Heads

/-! # One pass of the layer, between two exported streams -/
namespace AttnProof.Check.Internal.Pass
open BP

def toArrays (rows : List (List Rat)) : Array (Array Rat) := (rows.map List.toArray).toArray

def tokensOf (n : Nat) (rows : Array (Array Rat)) : Tokens Rat n 14 :=
  fun i slot => (rows.getD i #[]).getD slot 0

/-- Encloses token `i` after one pass with softmax attention. -/
def enclose {n : Nat} (x : Tokens Rat n 14) (survey : Survey) (i : Fin n) : Vector Interval 14 :=
  feedForward (attend x survey i)

def validPass (n : Nat) (tolerance : Rat) (before after : List (List Rat)) : Bool :=
  let before := toArrays before
  let after := toArrays after
  let survey := survey (tokensOf n before)
  (List.finRange n).all fun i =>
    let exact := enclose (tokensOf n before) survey i
    (List.finRange 14).all fun slot => exact[slot].within tolerance (tokensOf n after i slot)

theorem tokensOf_toArrays {n : Nat} (rows : List (List Rat)) :
    tokensOf n (toArrays rows) = fun i slot => (rows.getD i.val []).getD slot.val 0 := by
  funext i slot
  cases found : rows[i.val]? <;> simp [tokensOf, toArrays, found]

theorem validPass_sound {R : Type} [ExpLogField R] {n : Nat} {tolerance : Rat}
    {before after : List (List Rat)} (valid : validPass n tolerance before after) (i : Fin n)
    (slot : Fin 14) :
    abs (gateLayer.apply (softAttention (modelSharpness : R))
      (fun j slot => ofRat ((before.getD j.val []).getD slot.val 0)) i slot -
        ofRat ((after.getD i.val []).getD slot.val 0)) ≤ ofRat tolerance := by
  simp only [validPass, tokensOf_toArrays, List.all_eq_true] at valid
  exact (feedForward_contains (attend_contains _ i) slot).abs_sub_le
    (valid i (List.mem_finRange i) slot (List.mem_finRange slot))

end AttnProof.Check.Internal.Pass
