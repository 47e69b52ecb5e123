import AttnProof.Symbols.Spec.Judge

/-! # Trying the open symbols of a formula covers every valuation -/
namespace AttnProof.Symbols

variable {formula : Formula} {valuation other : Char → Bool} {values pairs : List (Char × Bool)}

theorem Formula.eval_congr (same : ∀ name ∈ formula.symbols, valuation name = other name) :
    formula.eval valuation = formula.eval other := by
  induction formula <;> simp_all [Formula.eval, Formula.symbols]

def Extends (valuation : Char → Bool) (values : List (Char × Bool)) : Prop :=
  ∀ name value, values.lookup name = some value → valuation name = value

theorem agrees_iff_extends : Agrees valuation pairs ↔ Extends valuation pairs.reverse := by
  simp only [Extends, List.lookup_eq_some_iff, List.reverse_eq_iff, List.reverse_append,
    List.reverse_cons, List.append_assoc, List.singleton_append, bne_iff_ne]
  constructor
  · rintro agrees name value ⟨after, before, split, last⟩
    exact agrees _ _ _ _ split fun later mem => (last later (List.mem_reverse.mp mem)).symm
  · exact fun extended before name value after split last => extended name value
      ⟨after.reverse, before.reverse, by simpa using split,
        fun later mem => (last later (List.mem_reverse.mp mem)).symm⟩

theorem extends_cons {name : Char} {value : Bool} (unset : values.lookup name = none) :
    Extends valuation ((name, value) :: values) ↔
      valuation name = value ∧ Extends valuation values := by
  refine ⟨fun extended => ⟨extended name value List.lookup_cons_self, fun other b found => ?_⟩, ?_⟩
  · exact extended other b (by rw [List.lookup_cons]; grind)
  · rintro ⟨first, extended⟩ other b found
    have := extended other b
    rw [List.lookup_cons] at found
    grind

theorem Formula.alwaysHolds_iff {names : List Char}
    (covered : ∀ name ∈ formula.symbols, name ∈ names ∨ (values.lookup name).isSome) :
    formula.alwaysHolds names values = true ↔
      ∀ valuation, Extends valuation values → formula.eval valuation = true := by
  induction names generalizing values with
  | nil =>
    refine ⟨fun holds valuation extended => (eval_congr fun name mem => ?_).trans holds,
      fun all => all _ fun name value found => by simp only [found, Option.getD_some]⟩
    obtain ⟨value, found⟩ := Option.isSome_iff_exists.mp ((covered name mem).resolve_left nofun)
    rw [extended name value found, found, Option.getD_some]
  | cons name rest ih =>
    rw [alwaysHolds]
    split
    · exact ih (by grind)
    next unset =>
      have branch (value : Bool) := ih (values := (name, value) :: values) fun other mem => by
        have := covered other mem
        rw [List.lookup_cons]
        grind
      simp only [Bool.and_eq_true, branch, extends_cons (Option.not_isSome_iff_eq_none.mp unset)]
      refine ⟨fun both valuation extended => ?_, fun all => ⟨(all · ·.2), (all · ·.2)⟩⟩
      cases value : valuation name
      · exact both.1 valuation ⟨value, extended⟩
      · exact both.2 valuation ⟨value, extended⟩

end AttnProof.Symbols
