import AttnProof.Attention.Proofs.Lookup

/-! # Which heads look an index up -/
namespace AttnProof.BP

/-- The claim that Q = K = `projectDim index` looks an index up: among tokens that hold whole
numbers there, one whose number matches the query's outscores one whose number does not. -/
def ProductLooksUp (R : Type) [ExpLogField R] : Prop :=
  ∀ (n d : Nat) (index : Fin d) (head : Head R d d) (x : Tokens R n d) (held : Fin n → Nat),
    head.query = projectDim index → head.key = projectDim index → (∀ j, x j index = (held j : R)) →
    ∀ i hit miss, held hit = held i → held miss ≠ held i → head.score x i miss < head.score x i hit

variable {R : Type} [ExpLogField R] {n d k : Nat}

/-- `bp.routing` (Sections 5.2 and 7.2).

Query (2t, -1) against key (j, j²) scores t² - (j - t)², which peaks at j = t alone. -/
theorem lookup_score {code : PositionCode d} {pointer : Fin d} {first second : Fin k}
    (value : Mat R k d) (output : Mat R d k) {x : Tokens R n d}
    (slots : first ≠ second) (held : code.HeldBy x) (i j : Fin n) :
    (lookupHead code pointer first second value output).score x i j =
      x i pointer * x i pointer -
        ((j.val : R) - x i pointer) * ((j.val : R) - x i pointer) := by
  rw [lookupHead_score_eq value output slots, (held i).1, (held j).2.1, (held j).2.2]
  grind

/-- `bp.routing` (Sections 5.2 and 7.2).

Under hard attention the head returns the value of the token pointed at, and of no other. -/
theorem lookup_fetches_target {code : PositionCode d} {pointer : Fin d} {first second : Fin k}
    (value : Mat R k d) (output : Mat R d k) {x : Tokens R n d}
    (slots : first ≠ second) (held : code.HeldBy x) {i target : Fin n}
    (points : x i pointer = (target.val : R)) :
    (lookupHead code pointer first second value output).attend hardAttention x i =
      mulVec output (mulVec value (x target)) :=
  Head.attend_hard_of_strict_max (lookupHead_score_lt value output slots held points)

/-- `bp.routing` (Sections 5.2 and 7.2).

Under softmax the other tokens together get a weight of at most (n - 1) exp (-λ). -/
theorem lookup_misplaces_little {code : PositionCode d} {pointer : Fin d} {first second : Fin k}
    (value : Mat R k d) (output : Mat R d k) {x : Tokens R n d}
    (slots : first ≠ second) (held : code.HeldBy x) {i target : Fin n}
    (points : x i pointer = (target.val : R)) {sharpness : R} (nonneg : 0 ≤ sharpness) :
    1 - softAttention sharpness ((lookupHead code pointer first second value output).score x i)
      target ≤ ((n : R) - 1) * exp (-sharpness) := by
  have := one_sub_softAttention_le nonneg (lookupHead_score_gap value output slots held points)
  rwa [show sharpness * 1 = sharpness by grind] at this

/-- `bp.routing-product` (Sections 5.2 and 7.2).

Q = K = `projectDim index` does not look an index up: among tokens that hold 1, 1 and 2, the
first prefers the third. -/
theorem product_does_not_look_up : ¬ ProductLooksUp R := by
  intro looksUp
  let held (j : Fin 3) : Nat := if j = 2 then 2 else 1
  have prefers := looksUp 3 1 0 ⟨projectDim 0, projectDim 0, projectDim 0, projectDim 0⟩
    (fun j _ => (held j : R)) held rfl rfl (fun _ => rfl) 0 1 2 rfl (by decide)
  simp [Head.score, projectDim, dot_mulVec_crossProject, mulVec_crossProject, held] at prefers
  grind

/-- `bp.routing-product` (Sections 5.2 and 7.2).

No other coding of the index helps: a key that lies between two others never beats both. -/
theorem product_favours_extremes {index : Fin d} {head : Head R d d} {x : Tokens R n d}
    (key : head.key = projectDim index) {low middle high : Fin n}
    (above : x low index ≤ x middle index) (below : x middle index ≤ x high index) (i : Fin n) :
    head.score x i middle ≤ head.score x i low ∨
      head.score x i middle ≤ head.score x i high := by
  simp only [Head.score_of_key_projectDim key]
  generalize mulVec head.query (x i) index = query
  have := mul_le_mul_left (c := -query) above
  have := mul_le_mul_left (c := query) below
  grind

end AttnProof.BP
