import AttnProof.BP.Claims.Efficient
import AttnProof.BP.Proofs.Stable

/-!
# Under real softmax, the error is a polynomial times e^(−λ)

The arithmetic is still exact: these bounds say nothing of floating point.
-/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {graph : FactorGraph R} {soft : SoftEvidence R}
  {largestLog sharpness : R}

/-- `bp.stable` (not in the paper; bears on the softmax of Theorem 7.1).

On any circuit whose gates point back, softmax moves an answer by at most `stableErrorBound`, at
the growth that one sweep over the gates finds. -/
theorem softmax_error_follows_growth {circuit : Circuit} {growth : Nat}
    (found : circuit.growth? = some growth) (logs : graph.LogsAtMost soft largestLog)
    (sharp : 0 ≤ sharpness) (v state : Nat) :
    abs (circuit.softAnswer (softAttention sharpness) graph soft v state -
      circuit.softAnswer hardAttention graph soft v state) ≤
        stableErrorBound circuit.size growth largestLog sharpness :=
  Circuit.readShare_stable (Circuit.growthAtMost_of_growth? found)
    (fun i => logs.leaf (circuit.leaves.getD i .zero)) sharp _ _

/-- `bp.stable` (not in the paper; bears on the softmax of Theorem 7.1).

Under real softmax, the compiled prompt gives every marginal to within `stableErrorBound`, at the
bounds on its tokens and its growth. While that is below 1, it also bounds the error in the
logarithm of the evidence's mass, and impossible evidence reads as exactly zero. -/
theorem compiled_prompt_is_stable {order : List Nat} {states : Nat}
    (valid : Compilable graph.shape order states) (wellFormed : graph.WellFormed)
    (nonneg : soft.Nonneg) (logs : graph.LogsAtMost soft largestLog) (sharp : 0 ≤ sharpness) :
    let compiled := compile graph.shape order
    let bound := stableErrorBound (tokenBound graph.shape order states)
      (growthBound graph.shape order states) largestLog sharpness
    (∀ v state, state < graph.sizes.getD v 0 →
      abs (compiled.circuit.softAnswer (softAttention sharpness) graph soft v state -
        graph.softPosterior soft v state) ≤ bound) ∧
    (bound < 1 → LogsWithin bound
      (compiled.circuit.reads (softAttention sharpness) graph soft compiled.total)
      (graph.softMass soft)) := by
  have ⟨small, _, bounded⟩ := valid.costs
  have ⟨mass, exact⟩ := compiled_prompt_is_exact valid wellFormed nonneg
  have wider := stableErrorBound_mono (sharpness := sharpness) logs.nonneg small
    (Nat.le_refl (growthBound graph.shape order states))
  refine ⟨fun v state inRange => ?_, fun below => ?_⟩
  · rw [← exact v state inRange]
    exact Std.le_trans (Circuit.readShare_stable bounded
      (fun i => logs.leaf ((compile graph.shape order).circuit.leaves.getD i .zero)) sharp _ _)
        wider
  · rw [← mass]
    exact (Circuit.reads_stable bounded logs sharp (Std.lt_of_le_of_lt wider below) _).imp_right
      (Std.le_trans · wider)

end AttnProof.BP
