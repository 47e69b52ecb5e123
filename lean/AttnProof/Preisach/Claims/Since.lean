import AttnProof.Preisach.Proofs.SinceNetwork

/-! # The logic of Preisach networks -/
namespace AttnProof.Preisach

variable {R X : Type} [OrderedField R]

/-- `preisach.since` (not known to be in the paper; bears on its logic EFO).

On a finite alphabet, a set of non-empty words is decided by some proper network without
position codes exactly when some formula of Boolean logic with non-strict Since defines it. -/
theorem networks_are_since_logic (finite : FiniteAlphabet X) (language : List X → Prop) :
    (∃ (d : Nat) (net : Network R X Bool d), net.Proper ∧ net.Positionless ∧ net.Decides language) ↔
      ∃ φ : SinceFormula X, φ.Defines language :=
  ⟨fun ⟨_, _, _, plain, decides⟩ => Temporal.exists_formula finite plain decides,
    fun ⟨_, defines⟩ => SinceNetwork.exists_network finite defines⟩

end AttnProof.Preisach
