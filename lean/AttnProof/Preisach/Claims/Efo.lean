import AttnProof.Preisach.Proofs.Efo
import AttnProof.Preisach.Proofs.RateCounterexamples
import AttnProof.Preisach.Spec.Language

/-! # Our logic of turning points holds one layer, and no such logic holds two -/
namespace AttnProof.Preisach
open Efo RateCounterexamples

variable {R : Type} [OrderedField R] {d : Nat}

/-- `preisach.efo-one-layer` (not known to be in the paper; bears on its logic EFO).

On a scalar input with an affine embedding, each coordinate that a layer's heads write is the
value of a closed EFO term. -/
theorem one_layer_is_efo_term (heads : List (PalHead R d)) (slope offset : Vec R d) (c : Fin d) :
    ∃ t : Term R 0, ∀ u,
      t.value (turningPoints u) = multiHead heads (u.map (affineToken slope offset)) c :=
  have ⟨t, agrees⟩ := isTerm_multiHead heads slope offset c
  ⟨t, fun u => (agrees _).trans
    (congrFun (on_turningPoints (Stutter.multiHead_affine heads slope offset) u []) c)⟩

/-- `preisach.efo-one-layer` (not known to be in the paper; bears on its logic EFO).

No EFO sentence says that the second sample is at least `c`. -/
theorem efo_cannot_read_second_sample (c : R) :
    ¬ ∃ φ : Formula R 0, ∀ u, φ.holds (turningPoints u) ↔ SecondAtLeast c u := fun ⟨φ, says⟩ => by
  have low := says [c - 2, c - 1, c + 1]
  have high := says [c - 2, c, c + 1]
  clear says
  rw [turningPoints_rising (by grind) (by grind)] at low high
  obtain ⟨_, ⟨⟩, _⟩ := low.mp (high.mpr ⟨c, rfl, Std.le_refl c⟩)
  clear low high
  grind

/-- `preisach.efo-one-layer` (not known to be in the paper; bears on its logic EFO).

Read over all the samples, a sentence with no numeric terms does say it. -/
theorem first_order_reads_second_sample (c : R) :
    ∃ φ : Formula R 0, φ.firstOrder ∧ ∀ u, φ.holds u ↔ SecondAtLeast c u :=
  ⟨secondAtLeast c, rfl, secondAtLeast_holds c⟩

/-- `preisach.turning-points` (not known to be in the paper; bears on its logic EFO).

Some network of two layers, with an affine embedding, no position codes, ReLU MLPs and a linear
threshold as its readout, decides no property of the turning points at all. -/
theorem two_layers_see_past_turning_points :
    ∃ (net : Network R R Bool 1) (weights : Vec R 1), net.layers.length = 2 ∧ net.Ordinary ∧
      net.Positionless ∧ net.readout = (fun x => decide (0 < dot weights x)) ∧
        ∀ property : List R → Prop, ¬ net.Decides fun u => property (turningPoints u) := by
  refine ⟨bumpNetwork fun x => decide (0 < dot (fun _ => 1) x), fun _ => 1, rfl,
    bumpNetwork_ordinary _, fun _ _ => rfl, rfl, fun property decides => ?_⟩
  have one := decides [0, 1, 3] nofun
  have two := decides [0, 2, 3] nofun
  clear decides
  simp only [bumpNetwork_at_one, bumpNetwork_at_two, dot_one] at one two
  rw [turningPoints_rising (by grind) (by grind)] at one two
  grind

/-- Every Boolean function of scalar histories that is computed by a network with an affine
embedding, no position codes, proper relays, ReLU MLPs and a linear threshold as its readout is
defined by an EFO sentence. -/
def NetworksAreInEfo (R : Type) [OrderedField R] : Prop :=
  ∀ (d : Nat) (net : Network R R Bool d) (weights : Vec R d), net.Ordinary → net.Positionless →
    net.readout = (fun x => decide (0 < dot weights x)) →
      ∃ φ : Formula R 0, net.Decides fun u => φ.holds (turningPoints u)

/-- `preisach.efo` (summary, on the logic EFO).

Two layers tell (0, 1, 3) from (0, 2, 3), which have the same turning points. -/
theorem networks_are_not_in_efo : ¬ NetworksAreInEfo R := fun claim =>
  have ⟨net, weights, _, ordinary, plain, linear, escapes⟩ :=
    two_layers_see_past_turning_points (R := R)
  have ⟨φ, decides⟩ := claim 1 net weights ordinary plain linear
  escapes (fun points => φ.holds points) decides

end AttnProof.Preisach
