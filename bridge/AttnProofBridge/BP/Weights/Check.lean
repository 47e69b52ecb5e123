import AttnProofBridge.BP.Weights.Internal.Rows
import AttnProofBridge.Core.Rows

/-! # Weights certificates -/
namespace AttnProof.Check
open BP

/-- The weights of an exported model, each float as its exact rational. -/
structure Weights where
  sharpness : Rat
  heads : List HeadWeights
  gate : Rows
  up : Rows
  down : Rows
  deriving DecidableEq

/-- The layer that the exported matrices form in `R`. -/
def Weights.layer (weights : Weights) (R : Type) [OrderedField R] : Layer R 14 2 29 where
  heads := weights.heads.map fun head =>
    ⟨head.query.matrix, head.key.matrix, head.value.matrix, head.output.matrix⟩
  feedForward := ⟨weights.gate.matrix, weights.up.matrix, weights.down.matrix⟩

/-- The exported model is, in every ordered field, the one that the theorems are about. -/
def Weights.Valid (weights : Weights) : Prop :=
  (∀ head ∈ weights.heads, head.query.HasShape 2 14 ∧ head.key.HasShape 2 14 ∧
    head.value.HasShape 2 14 ∧ head.output.HasShape 14 2) ∧
  weights.gate.HasShape 29 14 ∧ weights.up.HasShape 29 14 ∧ weights.down.HasShape 14 29 ∧
  weights.sharpness = (modelSharpness : Rat) ∧
  ∀ (R : Type) [OrderedField R], weights.layer R = gateLayer

open Internal in
/-- `gateLayer`, evaluated at the rationals. -/
def Weights.constructed : Weights :=
  let layer : Layer Rat 14 2 29 := gateLayer
  { sharpness := modelSharpness
    heads := layer.heads.map fun head =>
      ⟨toRows head.query, toRows head.key, toRows head.value, toRows head.output⟩
    gate := toRows layer.feedForward.gate
    up := toRows layer.feedForward.up
    down := toRows layer.feedForward.down }

def Weights.check (weights : Weights) : Bool := weights = .constructed

open Internal in
/-- Weights that the checker accepts are the constructed ones. -/
theorem Weights.check_sound {weights : Weights} : weights.check = true → weights.Valid := by
  intro accepted
  obtain rfl : weights = .constructed := of_decide_eq_true accepted
  refine ⟨by simp [constructed, Rows.HasShape, toRows_shape], toRows_shape _, toRows_shape _,
    toRows_shape _, rfl, fun R _ => ?_⟩
  have same {m n} {A : Mat Rat m n} {B : Mat R m n} (embeds : Embeds A B) :
      Rows.matrix (toRows A) = B := by
    funext i j
    rw [Rows.matrix, toRows_entry, embeds]
  have ⟨gate, up, down⟩ := feedForward_embeds (R := R)
  have head pointer toLog toFlag := fetchHead_embeds (R := R) pointer toLog toFlag
  simp only [layer, constructed, same gate, same up, same down]
  simp only [gateLayer, List.map, same (head _ _ _).1, same (head _ _ _).2.1,
    same (head _ _ _).2.2.1, same (head _ _ _).2.2.2]

end AttnProof.Check
