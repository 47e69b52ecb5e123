import AttnProof.BP.Proofs.CircuitValue
import AttnProof.BP.Proofs.Mass

/-! # A circuit whose outputs hold the masses answers with the posteriors -/
namespace AttnProof.BP
open Lean.Grind

variable {R : Type} [ExpLogField R]

/-- The output tokens hold the mass of each state and the evidence together. -/
def Circuit.HoldsMasses (circuit : Circuit) (graph : FactorGraph R) (evidence : Evidence) : Prop :=
  ∀ v, (circuit.outputs.getD v []).map
    (readToken (gateLayer.run hardAttention circuit.depth (circuit.prompt graph evidence))) =
    (List.range (graph.sizes.getD v 0)).map fun state => graph.mass ((v, state) :: evidence)

variable {circuit : Circuit} {graph : FactorGraph R} {evidence : Evidence}

theorem Circuit.HoldsMasses.answer (holds : circuit.HoldsMasses graph evidence) {v state : Nat}
    (declared : state < graph.sizes.getD v 0) :
    circuit.answer gateLayer hardAttention graph evidence v state =
      graph.posterior evidence v state := by
  rw [answer_of_outputs (holds v) declared, graph.sum_mass_cons (lt_length_of_lt_getD declared)]
  rfl

theorem Circuit.HoldsMasses.reads_zero (holds : circuit.HoldsMasses graph evidence)
    (wellFormed : graph.WellFormed) (impossible : graph.mass evidence = 0) (v : Nat) :
    ∀ i ∈ circuit.outputs.getD v [], readToken
      (gateLayer.run hardAttention circuit.depth (circuit.prompt graph evidence)) i = 0 := by
  rw [← List.forall_mem_map (P := (· = (0 : R))), holds v, List.forall_mem_map]
  exact fun _ _ => graph.mass_cons_eq_zero wellFormed impossible _

end AttnProof.BP
