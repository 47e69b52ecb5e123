import AttnProof.BP.Claims.SigmoidTransformer
import AttnProofBridge.BP.Shared.Softmax
import AttnProofBridge.BP.Weights.Internal.Rows

/-! # Enclosing a sigmoid layer with rational weights, on rational tokens -/
namespace AttnProof.Check.Internal
open BP Interval

variable {R : Type} [ExpLogField R] {m n d k : Nat}

/-- What one head does for one token. -/
structure HeadEnclosure (n : Nat) where
  weights : Vector Interval n
  gathered : Interval

/-- The scores are exact, so the first rounding is inside the softmax. -/
def encloseHead (layer : SigmoidLayer Rat d k) (x : Tokens Rat n d) (h : Fin 2) :
    Vector (HeadEnclosure n) n :=
  let head := layer.heads h
  let keys := Vector.ofFn fun j => Vector.ofFn (mulVec head.key (x j))
  let sent := Vector.ofFn fun j => mulVec head.output (mulVec head.value (x j)) (layer.scratch h)
  Vector.ofFn fun i =>
    let query := Vector.ofFn (mulVec head.query (x i))
    let weights := encloseSoftmax <| keys.map fun key =>
      layer.sharpness * dot (fun c : Fin k => query[c]) (key[·])
    ⟨weights, Interval.sum (List.finRange n) fun j => weights[j].mul (point sent[j])⟩

/-- The next token, or `none` unless the gathered values `a` and `b` are surely uncertain. -/
def encloseNext (layer : SigmoidLayer Rat d k) (own : Vec Rat d) (a b : Interval) :
    Option (Vector Interval d) :=
  (encloseLogit a).bind fun first => (encloseLogit b).map fun second =>
    let ⟨w₀, w₁, bias⟩ := layer.update
    Vector.ofFn fun c =>
      if c = layer.belief then
        ((((point w₀).mul first).add ((point w₁).mul second)).add (point bias)).sigmoid
      else if c = layer.scratch 0 then a else if c = layer.scratch 1 then b else point (own c)

/-- Is the layer's output within the tolerance of `next`, and are its weights of `pattern`? -/
def layerNear (tolerance : Rat) (layer : SigmoidLayer Rat d k) (x next : Tokens Rat n d)
    (pattern : Fin 2 → Mat Rat n n) : Bool :=
  let heads := Vector.ofFn (encloseHead layer x)
  (List.finRange n).all fun i =>
    ((encloseNext layer (x i) heads[0][i].gathered heads[1][i].gathered).any fun token =>
      (List.finRange d).all fun c => token[c].within tolerance (next i c)) &&
    (List.finRange 2).all fun h => (List.finRange n).all fun j =>
      heads[h][i].weights[j].within tolerance (pattern h i j)

theorem ofRat_self (q : Rat) : (ofRat q : Rat) = q :=
  (Rat.mkRat_eq_div _ _).symm.trans (Rat.mkRat_self q)

/-- A rational matrix, carried into `R`. -/
def carry (A : Mat Rat m d) : Mat R m d := fun i j => ofRat (A i j)

def carryLayer (layer : SigmoidLayer Rat d k) : SigmoidLayer R d k where
  heads h := ⟨carry (layer.heads h).query, carry (layer.heads h).key, carry (layer.heads h).value,
    carry (layer.heads h).output⟩
  sharpness := ofRat layer.sharpness
  update := ⟨ofRat layer.update.w₀, ofRat layer.update.w₁, ofRat layer.update.bias⟩
  belief := layer.belief
  scratch := layer.scratch

-- Unification must not try to evaluate the enclosures.
attribute [local irreducible] encloseSoftmax Interval.sum

variable (layer : SigmoidLayer Rat d k) (x : Tokens Rat n d)

theorem encloseHead_weights (h : Fin 2) (power : R) (i j : Fin n) :
    (encloseHead layer x h)[i].weights[j].Contains
      (((carryLayer layer).bundle (carry x) h power i).weight j) := by
  simp only [encloseHead, Fin.getElem_fin, Vector.getElem_ofFn, SigmoidLayer.bundle, softAttention]
  refine encloseSoftmax_sound (R := R) (fun l => ?_) j
  simp [carryLayer, carry, Head.score, mulVec, dot, ofRat_mul, ofRat_sum]

theorem encloseHead_gathered (h : Fin 2) (i : Fin n) :
    (encloseHead layer x h)[i].gathered.Contains
      ((carryLayer layer).gathered (carry x : Tokens R n d) h i) := by
  have sent (j : Fin n) : ((carryLayer layer).bundle (carry x) h (0 : R) i).sent j = ofRat
      (mulVec (layer.heads h).output (mulVec (layer.heads h).value (x j)) (layer.scratch h)) := by
    simp only [SigmoidLayer.bundle, carryLayer, carry, mulVec, dot, ofRat_mul, ofRat_sum]
  have weights := encloseHead_weights layer x h (0 : R) i
  rw [← SigmoidLayer.message_true _ _ h 0]
  simp only [encloseHead, Fin.getElem_fin, Vector.getElem_ofFn, Bundle.message, sent, if_true]
    at weights ⊢
  exact contains_sum fun j _ => (weights j).mul (contains_point _)

variable {layer x}

theorem encloseNext_sound {i : Fin n} {token : Vector Interval d}
    (found : encloseNext layer (x i) (encloseHead layer x 0)[i].gathered
      (encloseHead layer x 1)[i].gathered = some token) :
    (∀ h, Uncertain ((carryLayer layer).gathered (carry x : Tokens R n d) h i)) ∧
      ∀ c : Fin d, token[c].Contains ((carryLayer layer).apply (carry x : Tokens R n d) i c) := by
  obtain ⟨_, isFirst, found⟩ := Option.bind_eq_some_iff.mp found
  obtain ⟨_, isSecond, rfl⟩ := Option.map_eq_some_iff.mp found
  have gathered (h : Fin 2) := encloseHead_gathered (R := R) layer x h i
  have first := encloseLogit_sound (gathered 0) isFirst
  have second := encloseLogit_sound (gathered 1) isSecond
  refine ⟨Fin.forall_fin_two.mpr ⟨first.1, second.1⟩, fun c => ?_⟩
  have branch {p : Prop} [Decidable p] {I J : Interval} {a b : R} (yes : I.Contains a)
      (no : J.Contains b) : (if p then I else J).Contains (if p then a else b) := by
    split <;> assumption
  rw [Fin.getElem_fin, Vector.getElem_ofFn]
  exact branch ((((contains_point _).mul first.2).add ((contains_point _).mul second.2)).add
    (contains_point _)).sigmoid (branch (gathered 0) (branch (gathered 1) (contains_point _)))

theorem layerNear_sound {tolerance : Rat} {next : Tokens Rat n d} {pattern : Fin 2 → Mat Rat n n}
    (near : layerNear tolerance layer x next pattern) (i : Fin n) :
    let exact : SigmoidLayer R d k := carryLayer layer
    (∀ h, Uncertain (exact.gathered (carry x) h i)) ∧
      (∀ c, abs (exact.apply (carry x) i c - ofRat (next i c)) ≤ ofRat tolerance) ∧
      ∀ h power j, abs ((exact.bundle (carry x) h power i).weight j - ofRat (pattern h i j)) ≤
        ofRat tolerance := by
  simp only [layerNear, List.all_eq_true, List.mem_finRange, forall_const, Bool.and_eq_true,
    Option.any_eq_true, Fin.getElem_fin, Vector.getElem_ofFn] at near
  have ⟨⟨token, found, coordinates⟩, weights⟩ := near i
  have ⟨inside, contains⟩ := encloseNext_sound (R := R) found
  exact ⟨inside, fun c => (contains c).abs_sub_le (coordinates c),
    fun h power j => (encloseHead_weights layer x h power i j).abs_sub_le (weights h j)⟩

end AttnProof.Check.Internal
