import AttnProof.BP.Claims.Stable
import AttnProof.BP.Examples.Efficient
import AttnProof.BP.Examples.Softmax
import AttnProof.BP.Proofs.StableBound

/-! # On a chain of 10,000 variables, softmax moves no answer by as much as 1e-100 -/
namespace AttnProof.BP.Examples.Stable
open Construction Softmax

theorem network_logs : network.LogsAtMost (fun _ _ => 1) 4 :=
  ⟨by grind, network_logs_bounded, fun _ _ _ => by rw [log_one]; grind [abs]⟩

theorem compiled_network_is_stable :
    abs ((compile network.shape [2, 0, 1]).circuit.softAnswer (softAttention 60) network
      (fun _ _ => 1) 1 2 - network.softPosterior (fun _ _ => 1) 1 2) ≤
        stableErrorBound (tokenBound network.shape [2, 0, 1] 3)
          (growthBound network.shape [2, 0, 1] 3) 4 60 :=
  (compiled_prompt_is_stable (soft := fun _ _ => 1) Efficient.network_compilable network_wellFormed
    (fun _ _ => by grind) network_logs (by grind)).1 1 2 (by decide)

theorem small_circuit_is_stable :
    abs (smallCircuit.softAnswer (softAttention 40) network (fun _ _ => 1) 0 1 -
      smallCircuit.softAnswer hardAttention network (fun _ _ => 1) 0 1) ≤
        stableErrorBound 8 3 4 40 :=
  softmax_error_follows_growth (circuit := smallCircuit) (by decide +kernel) network_logs
    (by grind) 0 1

/-- A table for the first variable, and one for each later variable given the one before. -/
def chain (n states : Nat) : GraphShape :=
  (List.replicate n states, (List.range n).map fun v => if v = 0 then [0] else [v - 1, v])

theorem chain_compilable {n states : Nat} (long : 0 < n) (positive : 0 < states) :
    Compilable (chain n states) (List.range n) states := by
  refine ⟨by simp [chain], by simpa [chain], by simp [chain, positive], ?_⟩
  simp only [chain, List.forall_mem_map, List.mem_range, List.length_replicate]
  grind

theorem chain_width (n states : Nat) : inducedWidth (chain n states) (List.range n) ≤ 1 := by
  have narrow (n count first : Nat) (edges : Arcs)
      (short : ∀ a b, (a, b) ∈ edges → first ≤ b ∧ b ≤ a + 1) :
      edges.width n (List.range' first count) ≤ 1 := by
    induction count generalizing first edges with
    | zero => exact Nat.zero_le _
    | succ count ih =>
      have next (u : Nat) (near : u ∈ edges.neighbours n first) : u = first + 1 := by
        have ⟨_, _, edge⟩ := Arcs.mem_neighbours.mp near
        have := short _ _ edge
        omega
      refine Nat.max_le.mpr ⟨Arcs.nodup_neighbours.length_le_of_subset (l₂ := [first + 1])
        fun u near => List.mem_singleton.mpr (next u near), ih _ _ fun a b edge => ?_⟩
      rcases Arcs.mem_eliminate.mp edge with ⟨left, right⟩ | ⟨old, _, _⟩
      · have := next a left; have := next b right; omega
      · have := short a b old; omega
  rw [List.range_eq_range']
  refine narrow _ _ _ _ fun a b edge => ?_
  obtain ⟨_, mem, both⟩ := List.mem_flatMap.mp edge
  obtain ⟨v, _, rfl⟩ := List.mem_map.mp mem
  have := mem_clique.mp both
  clear narrow edge mem both
  grind

/-- Zero, or a probability of at least 1e-300. -/
def Moderate (x : Real) : Prop := x ≠ 0 → ofRat 1e-300 ≤ x ∧ x ≤ 1

theorem Moderate.log_le {x : Real} (moderate : Moderate x) (nonzero : x ≠ 0) :
    abs (log x) ≤ ((1000 : Nat) : Real) := by
  have ⟨large, small⟩ := moderate nonzero
  have above := Std.le_trans (Std.le_trans (exp_neg_le 1000)
    (ofRat_le_ofRat.mpr (by decide +kernel))) large
  have positive := Std.lt_of_lt_of_le (exp_pos _) above
  rw [← exp_log positive, exp_le_exp] at above
  have := log_le_sub_one positive
  have := Lean.Grind.OrderedRing.natCast_nonneg (R := Real) (a := 1000)
  clear large moderate
  exact abs_le.mpr ⟨above, by grind⟩

/-- For all tables and soft evidence on a chain of 10,000 variables of 100 states. -/
theorem long_chain_is_accurate {graph : FactorGraph Real} {soft : SoftEvidence Real}
    (shaped : graph.shape = chain 10000 100) (wellFormed : graph.WellFormed) (nonneg : soft.Nonneg)
    (entries : ∀ factor ∈ graph.factors, ∀ entry ∈ factor.entries, Moderate entry)
    (weights : ∀ v state, Moderate (soft v state)) {v state : Nat}
    (inRange : state < graph.sizes.getD v 0) :
    abs ((compile graph.shape (List.range 10000)).circuit.softAnswer (softAttention 1024) graph soft
      v state - graph.softPosterior soft v state) < ofRat 1e-100 := by
  have lengths (n states : Nat) : (chain n states).1.length = n ∧ (chain n states).2.length =
      n := by
    simp [chain]
  have valid := shaped ▸ chain_compilable (n := 10000) (states := 100) (by decide) (by decide)
  have narrow := shaped ▸ chain_width 10000 100
  have ⟨variables, factors⟩ := shaped ▸ lengths 10000 100
  generalize List.range 10000 = order at *
  have logs : graph.LogsAtMost soft ((1000 : Nat) : Real) := ⟨Lean.Grind.OrderedRing.natCast_nonneg,
    fun factor mem entry member => (entries factor mem entry member).log_le,
    fun v state => (weights v state).log_le⟩
  have tokens : tokenBound graph.shape order 100 ≤ 8 * 20000 * 100 ^ 2 :=
    Nat.mul_le_mul (by omega) (Nat.pow_le_pow_right (by decide) (by omega))
  have growth : growthBound graph.shape order 100 ≤ 20000 * (30000 * (3 * 8) + 1) :=
    Nat.mul_le_mul (by omega) (Nat.succ_le_succ (Nat.mul_le_mul
      (Nat.le_trans (Nat.min_le_left _ _) (by omega)) (Nat.mul_le_mul (by omega) (by decide))))
  exact Std.lt_of_le_of_lt (Std.le_trans (Std.le_trans
    ((compiled_prompt_is_stable valid wellFormed nonneg logs (by clear shaped; grind)).1 v state
    inRange)
    (stableErrorBound_mono logs.nonneg tokens growth)) (stableErrorBound_le_shipped _ _ _))
    (ofRat_lt_ofRat.mpr (by decide +kernel))

/-- Every table of this chain is uniform. -/
noncomputable def uniformChain (n states : Nat) : FactorGraph Real :=
  ⟨(chain n states).1, (chain n states).2.map fun scope =>
    ⟨scope, List.replicate (∏ v ∈ scope, (chain n states).1.getD v 0) (ofRat (1 / states))⟩⟩

theorem uniformChain_shape (n states : Nat) : (uniformChain n states).shape = chain n states := by
  simp [uniformChain, FactorGraph.shape, Function.comp_def]

theorem uniformChain_tables {n states : Nat} {P : Real → Prop} (holds : P (ofRat (1 / states))) :
    ∀ factor ∈ (uniformChain n states).factors, ∀ entry ∈ factor.entries, P entry :=
  List.forall_mem_map.mpr fun _ _ _ mem => List.eq_of_mem_replicate mem ▸ holds

theorem uniformChain_wellFormed {n states : Nat} (long : 0 < n) (positive : 0 < states) :
    (uniformChain n states).WellFormed := fun factor mem => by
  refine ⟨?_, ?_, uniformChain_tables
    (ofRat_nonneg.mpr (div_nonneg (by decide) Rat.natCast_nonneg)) factor mem⟩
  all_goals obtain ⟨scope, listed, rfl⟩ := List.mem_map.mp mem
  · exact (chain_compilable long positive).declared scope listed
  · exact List.length_replicate

theorem uniform_chain_is_accurate :
    let graph := uniformChain 10000 100
    abs ((compile graph.shape (List.range 10000)).circuit.softAnswer (softAttention 1024) graph
      (fun _ _ => ofRat 1) 0 7 - graph.softPosterior (fun _ _ => ofRat 1) 0 7) < ofRat 1e-100 :=
  have moderate {q : Rat} (between : 1e-300 ≤ q ∧ q ≤ 1) : Moderate (ofRat q) := fun _ =>
    ⟨ofRat_le_ofRat.mpr between.1, ofRat_one (R := Real) ▸ ofRat_le_ofRat.mpr between.2⟩
  long_chain_is_accurate (uniformChain_shape _ _) (uniformChain_wellFormed (by decide) (by decide))
    (fun _ _ => ofRat_nonneg.mpr (by decide)) (uniformChain_tables (moderate (by decide +kernel)))
    (fun _ _ => moderate (by decide +kernel)) (show 7 < 100 by decide)

end AttnProof.BP.Examples.Stable
