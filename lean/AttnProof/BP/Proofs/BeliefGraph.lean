import AttnProof.BP.Proofs.SigmoidTransformer
import AttnProof.BP.Spec.AttentionGraph
import AttnProof.BP.Spec.ExactLayer

/-! # A fixed graph treats true and false alike, and attention need not -/
namespace AttnProof.BP

variable {R : Type} [ExpLogField R] {n : Nat}

theorem Edges.message_flip (edges : Edges R n) (beliefs : Vec R n) (state : Bool) :
    edges.message (fun j => 1 - beliefs j) state = edges.message beliefs !state :=
  sum_congr fun _ _ => by cases state <;> grind

/-- If a round leaves a variable at 1/2 when all beliefs are 1/2, then flipping all beliefs flips
its result. -/
theorem BeliefGraph.round_flip {graph : BeliefGraph R n} {i : Fin n}
    (neutral : graph.round (fun _ => 1 / 2) i = 1 / 2) (beliefs : Vec R n) :
    graph.round beliefs i + graph.round (fun j => 1 - beliefs j) i = 1 := by
  have even (edges : Edges R n) :
      edges.message (fun _ => 1 / 2) false = edges.message (fun _ => 1 / 2) true :=
    sum_congr fun _ _ => by clear neutral; grind
  have pos (beliefs : Vec R n) (state : Bool) :
      0 < ∏ edges ∈ graph.incoming i, exp (edges.power * log (edges.message beliefs state)) :=
    prod_pos fun _ _ => exp_pos _
  have balanced {p q m : R} (half : p * m / (p * m + q * m) = 1 / 2) : q = p ∧ p ≠ 0 := by
    clear neutral even pos
    have nonzero : p * m + q * m ≠ 0 := fun zero => by rw [zero] at half; grind
    have cross : 2 * (p * m) = p * m + q * m := by grind
    have : m ≠ 0 := by clear half cross; grind
    clear half
    grind
  have shares {p a b : R} (nonzero : p ≠ 0) (ha : 0 < a) (hb : 0 < b) :
      p * a / (p * a + p * b) + p * b / (p * b + p * a) = 1 := by
    clear neutral even pos balanced
    have : a + b ≠ 0 := by grind
    have : p * (a + b) ≠ 0 := fun zero => (Lean.Grind.Field.of_mul_eq_zero zero).elim nonzero this
    rw [show p * a + p * b = p * (a + b) by grind, show p * b + p * a = p * (a + b) by grind]
    clear ha hb
    grind
  simp only [BeliefGraph.round, even] at neutral
  have ⟨same, nonzero⟩ := balanced neutral
  simp only [BeliefGraph.round, Edges.message_flip, Bool.not_true, Bool.not_false, same]
  exact shares nonzero (pos _ _) (pos _ _)

/-- The first token's next belief is the mean of the two beliefs, tilted towards the higher. -/
theorem likeMindedLayer_next {second : R} (inside : Uncertain second) (x : Tokens R 2 3) :
    let layer : SigmoidLayer R 3 3 := likeMindedLayer ⟨1, 0, 0⟩
    ∃ share, (second < 1 / 2 → share < 1 / 2) ∧ (1 / 2 < second → 1 / 2 < share) ∧
      layer.apply (layer.withBeliefs x fun j => if j = 0 then 1 / 2 else second) 0 layer.belief =
        1 / 2 + share * (second - 1 / 2) := by
  intro layer
  generalize hy : layer.withBeliefs x (fun j => if j = 0 then 1 / 2 else second) = y
  have first : y 0 0 = 1 / 2 := by rw [← hy]; rfl
  have last : y 1 0 = second := by rw [← hy]; rfl
  have gathered := (likeMindedLayer_gathers (R := R) ⟨1, 0, 0⟩).uncertain (x := y)
    (Fin.forall_fin_two.mpr ⟨by show Uncertain (y 0 0); rw [first]; grind [Uncertain],
      by show Uncertain (y 1 0); rwa [last]⟩) 0 0
  have output : layer.apply y 0 layer.belief = layer.gathered y 0 0 := by
    rw [layer.apply_belief, ← gathered.sigmoid_logit]
    exact congrArg sigmoid (by
      rw [logit_sigmoid]
      clear gathered hy inside first last
      simp only [layer, likeMindedLayer]
      grind)
  have ha := exp_pos (1 / 2 * (1 / 2) : R)
  have hb := exp_pos (1 / 2 * second)
  have down := exp_lt_exp (a := 1 / 2 * second) (b := 1 / 2 * (1 / 2))
  have up := exp_lt_exp (b := 1 / 2 * second) (a := 1 / 2 * (1 / 2))
  rw [output]
  clear output gathered hy inside
  simp [layer, SigmoidLayer.gathered, Head.attend, softAttention, softmax, likeMindedLayer,
    Head.score, projectDim, dot_mulVec_crossProject, mulVec_crossProject, List.finRange_succ, first,
    last, Lean.Grind.Semiring.one_mul, Lean.Grind.Semiring.add_zero]
  clear first last
  generalize exp (1 / 2 * (1 / 2) : R) = a, exp (1 / 2 * second) = b at *
  have total : 0 < a + b := by grind
  refine ⟨b / (a + b), fun _ => (div_lt_iff total).mpr (by grind),
    fun _ => (lt_div_iff total).mpr (by grind), ?_⟩
  have := Std.ne_of_lt total
  clear ha hb down up total
  grind

end AttnProof.BP
