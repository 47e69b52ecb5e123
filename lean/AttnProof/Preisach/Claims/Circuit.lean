import AttnProof.Preisach.Proofs.MaxCircuit

/-! # The maximum is in AC⁰ -/
namespace AttnProof.Preisach

/-- `preisach.max-circuit` (not known to be in the paper; bears on its bound for attention).

Each bit of the greatest of `n` numbers has a circuit of depth 6 and quadratic size. -/
theorem max_has_shallow_circuits (n width : Nat) (bit : Fin width) :
    ∃ circuit : Circuit (Fin n × Fin width) 6,
      circuit.size ≤ 9 * ((n + 1) * (width + 1)) ^ 2 ∧ circuit.GivesBitOfMax bit :=
  ⟨MaxCircuit.circuit n bit, MaxCircuit.size_le bit, MaxCircuit.gives_bit bit⟩

/-- No one depth, and no one polynomial for the size, suffice for the bits of the maximum. -/
def MaxIsNotInAC0 : Prop :=
  ¬ ∃ depth factor degree, ∀ (n width : Nat) (bit : Fin width),
    ∃ circuit : Circuit (Fin n × Fin width) depth,
      circuit.size ≤ factor * ((n + 1) * (width + 1)) ^ degree ∧ circuit.GivesBitOfMax bit

/-- `preisach.max-not-ac0` (summary, on what PAL computes and attention does not).

Depth 6 and degree 2 suffice. -/
theorem max_is_in_ac0 : ¬ MaxIsNotInAC0 := fun claim => claim ⟨6, 9, 2, max_has_shallow_circuits⟩

end AttnProof.Preisach
