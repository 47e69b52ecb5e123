import AttnProof.Preisach.Proofs.Sinusoid

/-! # Random access with the position codes that a PAL-Transformer has -/
namespace AttnProof.Preisach
open Sinusoid

/-- `preisach.access-with-codes` (not known to be in the paper; bears on its random access).

Given one sinusoid whose codes differ up to the position after `target`, two layers with ReLU MLPs
return the letter at `target`, counted from 0, of words of every length. -/
theorem pal_fetches_with_sinusoids {R : Type} [OrderedField R] {cos sin : R} (k target : Nat)
    (circle : cos * cos + sin * sin = 1)
    (fresh : ∀ p, p ≤ target + 1 → ∀ t, t < p → wave cos sin p ≠ wave cos sin t) :
    ∃ net : Network R (Fin (k + 1)) R 6, net.Proper ∧ net.layers.length = 2 ∧
      (∀ layer ∈ net.layers, IsReluFeedForward layer.pointwise) ∧ net.readout = (· 5) ∧
      (∀ t a, net.embed t a = waveToken cos sin t (a.val : R)) ∧
      ∀ word (long : target < word.length), net.output word = some (word[target].val : R) :=
  ⟨fetcher cos sin k target, fetcher_proper k, rfl,
    List.forall_mem_cons.mpr ⟨gate_is_relu k, List.forall_mem_singleton.mpr id_is_relu⟩, rfl,
    fun _ _ => rfl, fetcher_output circle fresh k⟩

end AttnProof.Preisach
