import AttnProof.BP.Proofs.RoundLayer

/-! # An exact layer exists, and its attention is not of the paper's form -/
namespace AttnProof.BP

/-- The attention half of Theorem 6.2, at its weakest: in a layer that is exact on all graphs, at
least one head has scores of rank 1. -/
def ExactLayersHaveRankOne (R : Type) [ExpLogField R] : Prop :=
  ∀ (d k : Nat) (layer : SigmoidLayer R d k) encode, layer.ExactOnAllGraphs encode →
    ∃ h, ∀ n neighbour (beliefs : Vec R n), (∀ j, Uncertain (beliefs j)) →
      RankOne ((layer.heads h).score (layer.withBeliefs (encode n neighbour) beliefs))

variable {R : Type} [ExpLogField R] {n d : Nat}

/-- `bp.one-round` (Theorems 1.2, 7.1 and 7.2, the one round).

On every graph, one pass sets each belief to the normalised product of its two neighbours'. -/
theorem round_layer_is_exact : (roundLayer (R := R)).ExactOnAllGraphs nodeTokens :=
  affineLayer_exact fun a inside => by
    rw [show 1 * a + 0 = a by grind]
    exact ⟨inside, Lean.Grind.Semiring.one_mul _⟩

/-- `bp.exact-layer` (Theorems 1.4 and 6.2, the whole layer).

The second case occurs: the layer that gathers 1 - belief, with w = (-1, -1, 0), is exact too. -/
theorem flipped_layer_is_exact : (flippedLayer (R := R)).update = ⟨-1, -1, 0⟩ ∧
    (flippedLayer (R := R)).ExactOnAllGraphs nodeTokens :=
  ⟨rfl, affineLayer_exact fun a inside => by
    rw [show -1 * a + 1 = 1 - a by grind, inside.logit_flip]
    exact ⟨inside.flip, by grind⟩⟩

/-- `bp.unique-attention` (Theorems 1.4 and 6.2, the attention).

The paper's form has rank 1: a key matrix `projectDim` is enough for that. -/
theorem projected_key_has_rank_one {head : Head R d d} {index : Fin d}
    (key : head.key = projectDim index) (x : Tokens R n d) : RankOne (head.score x) :=
  ⟨_, _, Head.score_of_key_projectDim key x⟩

/-- `bp.unique-attention` (Theorems 1.4 and 6.2, the attention).

Scores that peak at three distinct targets in one sequence have rank 2 or more. -/
theorem three_targets_need_rank_two {scores : Mat R n n} {i j l a b c : Fin n}
    (distinct : a ≠ b ∧ a ≠ c ∧ b ≠ c) (first : PeaksAt scores i a) (second : PeaksAt scores j b)
    (third : PeaksAt scores l c) : ¬ RankOne scores := fun ⟨_, _, product⟩ => by
  obtain ⟨ab, ac, bc⟩ := distinct
  simp only [PeaksAt, product] at first second third
  exact no_three_peaks ⟨first b ab.symm, first c ac.symm⟩ ⟨second a ab, second c bc.symm⟩
    ⟨third a ac, third b bc⟩

/-- `bp.unique-attention` (Theorems 1.4 and 6.2, the attention).

`roundLayer` is exact, and on the path 0 - 1 - 2 - 3 - 4 neither of its heads has rank 1. -/
theorem exact_layers_need_not_have_rank_one : ¬ ExactLayersHaveRankOne R := fun forced => by
  have ⟨h, rankOne⟩ := forced 8 2 roundLayer nodeTokens round_layer_is_exact
  let path (h : Fin 2) (i : Fin 5) : Fin 5 :=
    if i = 0 ∨ i = 4 then i else if h = 0 then i - 1 else i + 1
  have distinct : ∀ h, path h 1 ≠ path h 2 ∧ path h 1 ≠ path h 3 ∧ path h 2 ≠ path h 3 := by decide
  have peaks := affineLayer_peaks (R := R) 1 0 path (fun _ => sigmoid 0) h
  exact three_targets_need_rank_two (distinct h) (peaks 1) (peaks 2) (peaks 3)
    (rankOne 5 path _ fun _ => uncertain_sigmoid 0)

end AttnProof.BP
