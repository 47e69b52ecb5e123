import AttnProof.Preisach.Proofs.Signal
import AttnProof.Preisach.Spec.Language

/-! # Without position codes, a network is built from letters, pointwise maps and Since -/
namespace AttnProof.Preisach.Temporal
open Signal

variable {R X Y U V : Type} {d : Nat}

/-- The maps from words to signals that these three constructions give. -/
inductive Built : {V : Type} → ((Nat → X) → Nat → V) → Prop
  | letter : Built fun word t => word t
  | combine {U V W : Type} (g : U → V → W) {f : (Nat → X) → Nat → U} {f' : (Nat → X) → Nat → V} :
    Built f → Built f' → Built fun word t => g (f word t) (f' word t)
  | since {keep start : (Nat → X) → Nat → Prop} :
    Built keep → Built start → Built fun word t => Since (keep word) (start word) t

theorem Built.map {f : (Nat → X) → Nat → U} (built : Built f) (g : U → V) :
    Built fun word t => g (f word t) := built.combine (fun a _ => g a) built

variable [OrderedField R]

theorem Built.sum {f : U → (Nat → X) → Nat → Vec R d} (terms : List U) (built : ∀ a, Built (f a)) :
    Built (V := Vec R d) fun word t c => ∑ a ∈ terms, f a word t c := by
  induction terms with
  | nil => exact Built.letter.map (V := Vec R d) fun _ _ => 0
  | cons a _ ih => exact (built a).combine (fun (x y : Vec R d) c => x c + y c) ih

theorem Built.state {f : (Nat → X) → Nat → R} (built : Built f) (relay : Relay R) :
    Built fun word t => relay.state (first (f word) (t + 1)) := by
  classical
  have := ((built.map fun u => ¬ u ≤ relay.β).since (built.map fun u => relay.α ≤ u)).map
    fun on => decide on
  simpa only [← state_first, Bool.decide_eq_true] using this

theorem Built.through {f : (Nat → X) → Nat → Vec R d} (built : Built f) (layer : PalLayer R d) :
    Built fun word => through layer (f word) := by
  refine built.combine (f' := fun word t c => multiHead layer.heads (first (f word) (t + 1)) c)
    (fun x y => layer.pointwise fun c => x c + y c) ?_
  simp only [multiHead, pal, map_first, mul_sum]
  exact .sum _ fun head => .sum _ fun entry => ((built.map head.signal).state entry.1).map
    fun on c => head.output c * if on then entry.2 else 0

theorem Built.run {f : (Nat → X) → Nat → Vec R d} (built : Built f) (layers : List (PalLayer R d)) :
    Built fun word => run layers (f word) := by
  induction layers generalizing f with
  | nil => exact built
  | cons layer _ ih => exact ih (built.through layer)

theorem output_built {net : Network R X Y d} (plain : net.Positionless) :
    Built fun word t => net.output (first word (t + 1)) := by
  have embeds (word : Nat → X) : (fun k => net.embed k (word k)) = fun k => net.embed 0 (word k) :=
    funext fun _ => plain _ _
  simp only [output_first, embeds]
  exact ((Built.letter.map (net.embed 0)).run net.layers).map fun x => some (net.readout x)

theorem finite_prop : FiniteAlphabet Prop := ⟨[True, False], fun p => by simpa using Classical.em p⟩

end AttnProof.Preisach.Temporal
