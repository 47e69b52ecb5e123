import AttnProof.BP.Proofs.SoftEvidence

/-! # The value of each token under soft evidence, in a circuit without cycles -/
namespace AttnProof.BP.Circuit

variable {R : Type} [ExpLogField R]

def softValue (circuit : Circuit) (graph : FactorGraph R) (soft : SoftEvidence R) (i : Nat) : R :=
  match circuit.wire i with
  | .leaf => (circuit.leaves.getD i .zero).softValue graph soft
  | .gate operation left right =>
    if left < i ∧ right < i then
      operation.apply (circuit.softValue graph soft left) (circuit.softValue graph soft right)
    else 0

theorem PointsBack.hasSoftValues {circuit : Circuit} {graph : FactorGraph R} {soft : SoftEvidence R}
    (back : circuit.PointsBack) : circuit.HasSoftValues graph soft
    (circuit.softValue graph soft) where
  leaf i isLeaf := by rw [softValue, wire, if_pos isLeaf]
  gate i _ _ _ wired := by
    rw [softValue, wired]
    exact if_pos (back _ _ _ _ wired)

end AttnProof.BP.Circuit
