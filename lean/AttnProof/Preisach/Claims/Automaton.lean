import AttnProof.Preisach.Proofs.Automaton

/-! # Finitely many relays make a finite automaton -/
namespace AttnProof.Preisach

variable {R X Y : Type} [OrderedField R] {d : Nat}

/-- `preisach.finite-grid` (not known to be in the paper; bears on its Turing completeness).

On a finite alphabet, a network without position codes is a finite automaton. -/
theorem network_is_finite_automaton (letters : FiniteAlphabet X) {net : Network R X Y d}
    (plain : net.Positionless) :
    ∃ (N : Nat) (automaton : Automaton X (Option Y) N),
      ∀ word, automaton.output word = net.output word :=
  FiniteState.output_automaton letters plain

/-- `preisach.finite-grid` (not known to be in the paper; bears on its Turing completeness).

A network without position codes is a finite automaton also when each answer is fed back, if there
are finitely many answers. -/
theorem fed_back_network_is_finite_automaton (answers : FiniteAlphabet Y)
    {net : Network R (X × Y) Y d} (plain : net.Positionless) (initial : Y) :
    ∃ (N : Nat) (automaton : Automaton X Y N),
      ∀ inputs, automaton.output inputs = net.fedBack initial inputs :=
  FiniteState.fedBack_automaton answers plain initial

/-- `preisach.finite-grid` (not known to be in the paper; bears on its Turing completeness).

No network without position codes decides whether two letters occur equally often. -/
theorem network_cannot_count {net : Network R Bool Bool d} (plain : net.Positionless) :
    ¬ net.Decides EqualCounts := by
  have ⟨_, automaton, agrees⟩ := network_is_finite_automaton ⟨[false, true], by decide⟩ plain
  simpa only [agrees, Network.Decides] using FiniteState.not_equalCounts automaton (· = some true)

/-- `preisach.finite-grid` (not known to be in the paper; bears on its Turing completeness).

With its answers fed back, a network without position codes still cannot decide whether two letters
occur equally often, whichever of its finitely many answers count as yes. -/
theorem fed_back_network_cannot_count (answers : FiniteAlphabet Y) {net : Network R (Bool × Y) Y d}
    (plain : net.Positionless) (initial : Y) (accepts : Y → Prop) :
    ¬ ∀ word, word ≠ [] → (accepts (net.fedBack initial word) ↔ EqualCounts word) := by
  have ⟨_, automaton, agrees⟩ := fed_back_network_is_finite_automaton answers plain initial
  simpa only [agrees] using FiniteState.not_equalCounts automaton accepts

end AttnProof.Preisach
