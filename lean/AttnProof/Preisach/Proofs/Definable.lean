import AttnProof.Preisach.Proofs.Temporal
import AttnProof.Preisach.Spec.Since

/-! # From networks to formulas: each activation takes finitely many values, all definable -/
namespace AttnProof.Preisach.Temporal
open Signal

variable {X V : Type}

/-- `Holds`, on a signal of letters. -/
def Sat (word : Nat → X) : SinceFormula X → Nat → Prop
  | .top, _ => True
  | .letter a, t => word t = a
  | .not φ, t => ¬ Sat word φ t
  | .and φ ψ, t => Sat word φ t ∧ Sat word ψ t
  | .since φ ψ, t => Since (Sat word φ) (Sat word ψ) t

theorem holds_first (word : Nat → X) (φ : SinceFormula X) {n t : Nat} (inside : t < n) :
    φ.Holds (first word n) t ↔ Sat word φ t := by
  induction φ generalizing t with
  | top => rfl
  | letter a => simp only [SinceFormula.Holds, Sat, getElem?_first word inside, Option.some_inj]
  | not φ ih => exact not_congr (ih inside)
  | and φ ψ left right => exact and_congr (left inside) (right inside)
  | since φ ψ left right =>
    exact since_congr (fun _ _ => left (by omega)) fun _ _ => right (by omega)

theorem holds_last (word : Nat → X) (φ : SinceFormula X) (t : Nat) :
    φ.Holds (first word (t + 1)) ((first word (t + 1)).length - 1) ↔ Sat word φ t := by
  simpa using holds_first word φ t.lt_succ_self

def Definable (P : (Nat → X) → Nat → Prop) : Prop := ∃ φ, ∀ word t, Sat word φ t ↔ P word t

theorem definable_const (p : Prop) : Definable fun (_ : Nat → X) _ => p := by
  by_cases holds : p
  · exact ⟨.top, by simp [Sat, holds]⟩
  · exact ⟨.not .top, by simp [Sat, holds]⟩

/-- A definition by cases on a signal of finitely many values. -/
theorem definable_cases {f : (Nat → X) → Nat → V} (P : V → (Nat → X) → Nat → Prop)
    {values : List V} (listed : ∀ word t, f word t ∈ values)
    (levels : ∀ v, Definable fun word t => f word t = v) (branches : ∀ v, Definable (P v)) :
    Definable fun word t => P (f word t) word t := by
  have partly (values : List V) :
      Definable fun word t => f word t ∈ values ∧ P (f word t) word t := by
    induction values with
    | nil => simpa using definable_const False
    | cons v values ih =>
      have ⟨level, isLevel⟩ := levels v
      have ⟨branch, isBranch⟩ := branches v
      have ⟨rest, isRest⟩ := ih
      refine ⟨.not (.and (.not (.and level branch)) (.not rest)), fun word t => ?_⟩
      simp only [Sat, isLevel, isBranch, isRest, List.mem_cons]
      grind
  simpa only [listed, true_and] using partly values

theorem definable_of_built (finite : FiniteAlphabet X) {f : (Nat → X) → Nat → V} (built : Built f) :
    (∃ values : List V, ∀ word t, f word t ∈ values) ∧
      ∀ P : V → Prop, Definable fun word t => P (f word t) := by
  induction built with
  | letter =>
    have ⟨letters, complete⟩ := finite
    exact ⟨⟨letters, fun _ _ => complete _⟩, fun P =>
      definable_cases (f := fun word t => word t) (fun a _ _ => P a) (fun _ _ => complete _)
        (fun a => ⟨.letter a, fun _ _ => .rfl⟩) fun _ => definable_const _⟩
  | @combine _ _ _ g f f' _ _ left right =>
    have ⟨⟨as, inLeft⟩, left⟩ := left
    have ⟨⟨bs, inRight⟩, right⟩ := right
    exact ⟨⟨as.flatMap fun a => bs.map (g a), fun word t =>
        List.mem_flatMap.mpr ⟨_, inLeft word t, List.mem_map_of_mem (inRight word t)⟩⟩,
      fun P => definable_cases (fun a word t => P (g a (f' word t))) inLeft
        (fun a => left (· = a)) fun a => right fun b => P (g a b)⟩
  | @since keep start _ _ left right =>
    have ⟨truths, complete⟩ := finite_prop
    have ⟨φ, isKeep⟩ := left.2 fun p => p
    have ⟨ψ, isStart⟩ := right.2 fun p => p
    have both (word : Nat → X) (t : Nat) :
        Sat word (.since φ ψ) t ↔ Since (keep word) (start word) t :=
      since_congr (fun k _ => isKeep word k) fun k _ => isStart word k
    refine ⟨⟨truths, fun _ _ => complete _⟩, fun P =>
      definable_cases (f := fun word t => Since (keep word) (start word) t) (fun p _ _ => P p)
        (fun _ _ => complete _) (fun p => ?_) fun _ => definable_const _⟩
    by_cases holds : p
    · exact ⟨.since φ ψ, fun word t => by simp [both, holds]⟩
    · exact ⟨.not (.since φ ψ), fun word t => (not_congr (both word t)).trans (by simp [holds])⟩

theorem exists_formula {R : Type} [OrderedField R] {d : Nat} (finite : FiniteAlphabet X)
    {net : Network R X Bool d} (plain : net.Positionless) {language : List X → Prop}
    (decides : net.Decides language) : ∃ φ : SinceFormula X, φ.Defines language := by
  have ⟨φ, agrees⟩ := (definable_of_built finite (output_built plain)).2 (· = some true)
  refine ⟨φ, fun word nonempty => ?_⟩
  obtain ⟨word, t, rfl⟩ := exists_first nonempty
  exact (holds_last word φ t).trans ((agrees word t).trans (decides _ nonempty))

end AttnProof.Preisach.Temporal
