import AttnProof.Preisach.Proofs.RateCounterexamples
import AttnProof.Preisach.Proofs.Stutter

/-! # Rate independence: what one head has, and what is left of it in a network -/
namespace AttnProof.Preisach
open RateCounterexamples

/-- `preisach.rate-independent` (summary, on rate independence).

Softmax attention counts repeats. At every sharpness, the head of width 1 whose weights are all
1 gives different last outputs on (0, 0, 1) and (0, 1). -/
theorem softmax_sees_repeats {R : Type} [ExpLogField R] (sharpness : R) :
    ¬ IgnoresRepeats (lastSoftOutput (d := 1) (k := 1)
      ⟨fun _ _ => 1, fun _ _ => 1, fun _ _ => 1, fun _ _ => 1⟩ sharpness) :=
  fun ignores => unitHead_sees_repeat sharpness (ignores [] _ [_])

variable {T R X Y : Type} [OrderedField R] {d : Nat}

/-- `preisach.rate-independent` (summary, on rate independence).

Over any linear order, a Preisach operator ignores repeats and in-between samples. -/
theorem pal_is_rate_independent [LE T] [DecidableLE T] [Std.IsLinearOrder T] (μ : Measure T R) :
    RateIndependent (pal μ) := ⟨Stutter.pal_repeat μ, Stutter.pal_between μ⟩

/-- `preisach.rate-independent` (summary, on rate independence).

What any number of parallel heads write, on a scalar input with an affine embedding, ignores repeats
and in-between samples. -/
theorem heads_are_rate_independent (heads : List (PalHead R d)) (slope offset : Vec R d) :
    RateIndependent fun u : List R => multiHead heads (u.map (affineToken slope offset)) :=
  Stutter.multiHead_affine heads slope offset

/-- `preisach.rate-independent` (summary, on rate independence).

Without position codes, a network of any depth ignores repeats. -/
theorem network_ignores_repeats {net : Network R X Y d} (plain : net.Positionless) :
    IgnoresRepeats net.output := Stutter.output_repeat plain

/-- Every network on a scalar input, with an affine embedding, no position codes, proper relays,
ReLU MLPs and a linear readout, is rate-independent. -/
def NetworksAreRateIndependent (R : Type) [OrderedField R] : Prop :=
  ∀ (d : Nat) (net : Network R R R d) (weights : Vec R d),
    net.Ordinary → net.Positionless → net.readout = dot weights → RateIndependent net.output

/-- `preisach.network-rate-independent` (summary, on rate independence as the separating property).

A ReLU bump in front of a relay tells (0, 1, 3) from (0, 2, 3). -/
theorem networks_are_not_rate_independent : ¬ NetworksAreRateIndependent R := fun claim => by
  have skips := (claim 1 (bumpNetwork (dot fun _ => 1)) (fun _ => 1) (bumpNetwork_ordinary _)
    (fun _ _ => rfl) rfl).2 []
  have same := (skips 0 1 3 [] (.inl (by grind))).trans (skips 0 2 3 [] (.inl (by grind))).symm
  simp only [List.nil_append, bumpNetwork_at_one, bumpNetwork_at_two, dot_one] at same
  grind

/-- `preisach.network-rate-independent` (summary, on rate independence as the separating property).

With an additive position code, one layer with no MLP already fails to ignore repeats. The
answer is a coordinate that the embedding leaves at 0, so it is the head that sees them. -/
theorem position_code_sees_repeats :
    ∃ (net : Network R R R 2) (head : PalHead R 2), net.Ordinary ∧ net.layers = [⟨[head], id⟩] ∧
      net.readout = (· 1) ∧ (∀ t u, net.embed t u 1 = 0) ∧ ¬ IgnoresRepeats net.output :=
  ⟨clockNetwork, _, clockNetwork_ordinary, rfl, rfl,
    fun _ _ => by grind [clockNetwork, affineToken],
    fun ignores => clockNetwork_sees_repeat (ignores [] 0 [])⟩

end AttnProof.Preisach
