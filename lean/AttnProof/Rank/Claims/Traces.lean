import AttnProof.Rank.Proofs.Traces

/-! # The traces of an equation exist, are unique, and are what the checker accepts -/
namespace AttnProof.Rank

/-- `rank.traces` (not known to be in the paper; bears on its model's input).

The computed traces satisfy the specification, up to every bound. -/
theorem traces_exist (E : Weierstrass) (N : Nat) : IsTraces E N E.trace := isTraces_trace E N

/-- `rank.traces` (not known to be in the paper; bears on its model's input).

Nothing else does: every solution agrees with them from 1 to the bound. -/
theorem traces_are_unique {E : Weierstrass} {N : Nat} {a : Nat → Int} (traces : IsTraces E N a) :
    ∀ n, 1 ≤ n → n ≤ N → a n = E.trace n :=
  fun _ => traces.eq_trace

/-- `rank.traces` (not known to be in the paper; bears on its model's input).

The checker accepts a list exactly when it is a_1 to a_N, where N is its length. -/
theorem accepts_iff_traces (E : Weierstrass) (traces : List Int) :
    E.accepts traces = true ↔ IsTraces E traces.length (fromOne traces) := by
  rw [accepts_iff_entries]
  refine ⟨fun ⟨nonempty, same⟩ => (traces_exist E _).congr nonempty same,
    fun right => ⟨?_, traces_are_unique right⟩⟩
  cases traces with
  | nil => exact absurd right.one (by decide)
  | cons => simp

end AttnProof.Rank
