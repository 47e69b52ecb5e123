import AttnProof.Preisach.Proofs.CausalAttention
import AttnProof.Preisach.Spec.Language

/-! # Causal hard attention computes all that a Preisach network does -/
namespace AttnProof.Preisach

variable {R X Y : Type} [OrderedField R] {d : Nat}

/-- `preisach.attention-simulates` (not known to be in the paper; bears on its separation from attention).

On any alphabet, every Preisach network has the same output on every word as some network of
causal hard attention of the same depth. It has position codes only if the first does. -/
theorem attention_simulates_pal (net : Network R X Y d) :
    ∃ (width : Nat) (twin : CausalNetwork R X Y width 1), twin.output = net.output ∧
      twin.layers.length = net.layers.length ∧ (net.Positionless → twin.Positionless) :=
  RelayHeads.exists_network net

/-- On some finite alphabet, and without position codes, some Preisach network computes a function
that no network of causal hard attention computes, and conversely. -/
def PalAndAttentionAreIncomparable (R : Type) [OrderedField R] : Prop :=
  ∃ X, FiniteAlphabet X ∧
    (∃ (Y : Type) (d : Nat) (net : Network R X Y d), net.Positionless ∧
      ∀ width k (rival : CausalNetwork R X Y width k), rival.Positionless →
        rival.output ≠ net.output) ∧
    (∃ (Y : Type) (d k : Nat) (net : CausalNetwork R X Y d k), net.Positionless ∧
      ∀ width (rival : Network R X Y width), rival.Positionless → rival.output ≠ net.output)

/-- `preisach.incomparable` (summary, on the separation in expressiveness).

The first half fails. -/
theorem pal_and_attention_are_comparable : ¬ PalAndAttentionAreIncomparable R :=
  fun ⟨_, _, ⟨_, _, net, plain, unmatched⟩, _⟩ =>
    have ⟨_, twin, same, _, alsoPlain⟩ := attention_simulates_pal net
    unmatched _ _ twin (alsoPlain plain) same

end AttnProof.Preisach
