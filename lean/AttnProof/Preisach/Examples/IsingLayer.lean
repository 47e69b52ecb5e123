import AttnProof.Preisach.Claims.IsingLayer
import AttnProof.Preisach.Examples.Ising

/-! # The three spins that no sum of relays follows, from one head and an MLP -/
namespace AttnProof.Preisach.Examples.Ising
open SpinTriangle

theorem triangle_from_one_head : ∃ (μ : Measure Rat Rat) (hidden : Nat)
    (mlp : Machines.MLP Rat 3 hidden), μ.length ≤ 12 ∧
      mlp.apply (fun _ => pal μ [2, -2]) = (spins true true false).value :=
  have ⟨μ, _, size, serves⟩ := head_and_mlp_give_spins ([-2, 0, 2] : List Rat)
  have ⟨hidden, mlp, gives⟩ := serves 2 (spinTriangle Rat) ferromagnetic
  ⟨μ, hidden, mlp, size, gives _ _ (by simp) direct⟩

end AttnProof.Preisach.Examples.Ising
