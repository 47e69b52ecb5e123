import AttnProof.BP.Proofs.Embedding
import AttnProof.BP.Proofs.SoftEvidence

/-! # Soft evidence as extra tables, rescaled, and carried into another field -/
namespace AttnProof.BP.FactorGraph
open Lean.Grind

variable {R : Type} [OrderedField R] {graph : FactorGraph R} {soft : SoftEvidence R} {v state : Nat}

/-- The graph with one more table for each variable, which holds its row of `likelihoods`. -/
def withLikelihoods (graph : FactorGraph R) (likelihoods : List (List R)) : FactorGraph R :=
  ⟨graph.sizes, graph.factors ++ (List.range graph.sizes.length).map fun v =>
    ⟨[v], likelihoods.getD v []⟩⟩

theorem weight_withLikelihoods (likelihoods : List (List R)) (x : Assignment) :
    (graph.withLikelihoods likelihoods).weight x =
      graph.softWeight (fun v state => (likelihoods.getD v []).getD state 0) x := by
  simp only [weight, withLikelihoods, softWeight, prod_append, prod_map, Factor.value, entryIndex,
    List.foldl, Nat.zero_mul, Nat.zero_add]

theorem mass_withLikelihoods (likelihoods : List (List R)) :
    (graph.withLikelihoods likelihoods).mass [] =
      graph.softMass fun v state => (likelihoods.getD v []).getD state 0 :=
  sum_congr fun x _ => (if_pos nofun).trans (weight_withLikelihoods likelihoods x)

theorem posterior_withLikelihoods (likelihoods : List (List R)) :
    (graph.withLikelihoods likelihoods).posterior [] v state =
      graph.softPosterior (fun v state => (likelihoods.getD v []).getD state 0) v state := by
  rw [posterior, mass_withLikelihoods]
  simp only [mass, List.forall_mem_singleton, weight_withLikelihoods]
  rfl

/-- Only the ratios of a variable's weights matter. -/
theorem softPosterior_rescale {scale : Nat → R} (positive : ∀ v, 0 < scale v) :
    graph.softPosterior (fun v state => soft v state * scale v) v state =
      graph.softPosterior soft v state := by
  have nonzero := Std.ne_of_lt (prod_pos (xs := List.range graph.sizes.length) fun v _ =>
      positive v)
  have outside (p : Prop) [Decidable p] (a c : R) :
      (if p then a * c else 0) = (if p then a else 0) * c := by split <;> simp [Semiring.zero_mul]
  have cancels {a b c : R} (nonzero : 0 ≠ c) : a * c / (b * c) = a / b := by
    clear outside positive
    by_cases b = 0 <;> grind
  simp only [softPosterior, softMass, softMassAt, softWeight, prod_mul, ← Semiring.mul_assoc,
    outside,
    ← sum_mul]
  exact cancels nonzero

theorem embed_softPosterior {graph : FactorGraph Rat} {soft : SoftEvidence Rat} :
    graph.embed.softPosterior (fun v state => ofRat (soft v state)) v state =
      (ofRat (graph.softPosterior soft v state) : R) := by
  simp only [softPosterior, softMass, softMassAt, softWeight, embed_weight, ofRat_div, ofRat_sum,
    ofRat_mul, ofRat_prod, apply_ite ofRat, ofRat_zero]
  rfl

end AttnProof.BP.FactorGraph
