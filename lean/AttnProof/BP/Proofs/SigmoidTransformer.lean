import AttnProof.Attention.Proofs.Lookup
import AttnProof.BP.Proofs.Update
import AttnProof.BP.Spec.SigmoidTransformer

/-! # What a head gathers is the message of its bundle -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n d k : Nat}

namespace SigmoidLayer
variable (layer : SigmoidLayer R d k) (x : Tokens R n d)

/-- The bundle that head `h` makes into token `i`. -/
def bundle (h : Fin 2) (power : R) (i : Fin n) : Bundle R n where
  weight := softAttention layer.sharpness ((layer.heads h).score x i)
  sent j := mulVec (layer.heads h).output (mulVec (layer.heads h).value (x j)) (layer.scratch h)
  power := power

theorem incoming_eq (i : Fin n) : (implicitGraph layer x).incoming i =
    [layer.bundle x 0 layer.update.w₀ i, layer.bundle x 1 layer.update.w₁ i] := rfl

/-- The output matrix is linear, so it may act before the tokens are mixed. -/
theorem message_true (h : Fin 2) (power : R) (i : Fin n) :
    (layer.bundle x h power i).message true = layer.gathered x h i := by
  simp only [Bundle.message, bundle, gathered, Head.attend, if_true]
  generalize (layer.heads h).output = output
  simp only [show ∀ v, mulVec output v (layer.scratch h) =
    ∑ c < k, output (layer.scratch h) c * v c from fun _ => rfl, mul_sum]
  rw [sum_comm]
  exact sum_congr fun _ _ => sum_congr (by grind)

theorem message_false (h : Fin 2) (power : R) (i : Fin n) :
    (layer.bundle x h power i).message false = 1 - layer.gathered x h i := by
  rw [← layer.message_true x h power,
    ← sum_softAttention layer.sharpness ((layer.heads h).score x i) i.pos]
  simp only [Bundle.message, bundle, ← sum_sub]
  exact sum_congr (by grind)

theorem apply_belief (i : Fin n) : layer.apply x i layer.belief =
    weightedUpdate layer.update (layer.gathered x 0 i) (layer.gathered x 1 i) := if_pos rfl

variable {layer x}

/-- Both messages of a bundle are mixtures, with positive weights, of positive numbers. -/
theorem GathersBeliefs.uncertain (gathers : layer.GathersBeliefs)
    (beliefs : ∀ j, Uncertain (x j layer.belief)) (h : Fin 2) (i : Fin n) :
    Uncertain (layer.gathered x h i) := by
  have pos (state : Bool) : 0 < (layer.bundle x h 0 i).message state := by
    have term (j : Fin n) := mul_pos (b := if state then x j layer.belief else 1 - x j layer.belief)
      (softAttention_pos layer.sharpness ((layer.heads h).score x i) j)
      (by have := beliefs j; grind [Uncertain])
    simp only [Bundle.message, bundle, gathers h]
    exact Std.lt_of_lt_of_le (term i)
      (le_sum (fun j _ => Std.le_of_lt (term j)) (List.mem_finRange i))
  have above := layer.message_true x h 0 i ▸ pos true
  have below := layer.message_false x h 0 i ▸ pos false
  exact ⟨above, by clear pos; grind⟩

end SigmoidLayer

theorem weightedUpdate_eq_normalised {a b : R} (w : UpdateWeights R) (ha : Uncertain a)
    (hb : Uncertain b) :
    let yes := exp w.bias * (exp (w.w₀ * log a) * exp (w.w₁ * log b))
    weightedUpdate w a b = yes / (yes + exp (w.w₀ * log (1 - a)) * exp (w.w₁ * log (1 - b))) := by
  simp only [← exp_add]
  rw [← sigmoid_log_sub_log (exp_pos _) (exp_pos _), log_exp, log_exp, weightedUpdate, ha.logit_eq,
    hb.logit_eq]
  congr 1
  grind

theorem runSigmoidLayers_take_succ (layers : List (SigmoidLayer R d k)) (x : Tokens R n d)
    (l : Fin layers.length) : runSigmoidLayers (layers.take (l + 1)) x =
      layers[l].apply (runSigmoidLayers (layers.take l) x) := by
  rw [List.take_succ_eq_append_getElem l.isLt, runSigmoidLayers, List.foldl_append]
  rfl

/-! ## A layer whose graph changes with its input -/

/-- The paper's heads on three coordinates, with the belief itself for query and key. -/
def likeMindedLayer (update : UpdateWeights R) : SigmoidLayer R 3 3 where
  heads h := ⟨projectDim 0, projectDim 0, crossProject 0 h.succ, projectDim h.succ⟩
  sharpness := 1
  update := update
  belief := 0
  scratch h := h.succ

theorem likeMindedLayer_gathers (update : UpdateWeights R) :
    (likeMindedLayer update).GathersBeliefs := fun h v => by
  simp [likeMindedLayer, projectDim, mulVec_crossProject]

/-- Two tokens, with beliefs 1/2 and `second`. -/
def twoBeliefs (second : R) : Tokens R 2 3 := fun i _ => if i = 0 then 1 / 2 else second

theorem twoBeliefs_uncertain {second : R} (inside : Uncertain second) (i : Fin 2) (c : Fin 3) :
    Uncertain (twoBeliefs second i c) := by
  unfold twoBeliefs
  split
  · grind [Uncertain]
  · exact inside

/-- The first token's weights on the two tokens are equal only if their beliefs are. -/
theorem likeMindedLayer_weights (update : UpdateWeights R) (second power : R) :
    let weight := ((likeMindedLayer update).bundle (twoBeliefs second) 0 power 0).weight
    weight 0 = weight 1 ↔ second = 1 / 2 := by
  have cancel {a b total : R} (pos : 0 < total) : exp a / total = exp b / total ↔ a = b := by
    have := Std.ne_of_lt pos
    exact ⟨fun same => exp_injective (by clear pos; grind), fun same => same ▸ rfl⟩
  refine (cancel (sum_exp_pos _ 0)).trans ?_
  clear cancel
  simp [likeMindedLayer, Head.score, projectDim, dot_mulVec_crossProject, mulVec_crossProject,
    twoBeliefs]
  grind

end AttnProof.BP
