import AttnProof.Preisach.Proofs.Retrieval
import AttnProof.Preisach.Proofs.Stutter

/-! # Random access, with and without position features -/
namespace AttnProof.Preisach

variable {R X : Type} [OrderedField R] {d p : Nat}

/-- `preisach.no-random-access` (summary, on what attention computes and PAL does not).

Given two different letters, no network without position codes returns the `p`-th letter, for
any `p ≥ 2`. -/
theorem no_random_access {a b : X} (distinct : a ≠ b) (later : 2 ≤ p) {net : Network R X X d}
    (plain : net.Positionless) : ¬ ReturnsLetter net.output p :=
  Nat.sub_add_cancel later ▸ Retrieval.not_returnsLetter (Stutter.output_repeat plain) distinct _

/-- `preisach.access-with-codes` (not known to be in the paper; bears on its random access).

With position features, two layers return the `p`-th letter, on an alphabet of any size. The
embedding does not depend on `p`. -/
theorem pal_fetches_with_positions (k : Nat) (counted : 1 ≤ p) :
    ∃ net : Network R (Fin (k + 1)) (Fin (k + 1)) 5, net.Proper ∧ net.layers.length = 2 ∧
      (∀ t a, net.embed t a = placedToken t (a.val : R)) ∧ ReturnsLetter net.output p :=
  ⟨Retrieval.gateAndLatch k (p - 1), Retrieval.gateAndLatch_proper _ _, rfl, fun _ _ => rfl, by
    simpa only [Nat.sub_add_cancel counted] using Retrieval.gateAndLatch_returns (R := R) k (p - 1)⟩

/-- `preisach.access-with-codes` (not known to be in the paper; bears on its random access).

With the same features, one hard-attention head copies the value at position `target`, counted
from 0, to the free coordinate of every token. Its weights do not depend on the length. -/
theorem attention_fetches_with_positions (target : Nat) :
    ∃ head : Head R 5 1, ∀ (n : Nat) (values : Fin n → R) (inside : target < n) (i : Fin n),
      head.attend hardAttention (fun j => placedToken j (values j)) i 4 = values ⟨target, inside⟩ :=
  ⟨Retrieval.fetchHead target, fun _ values inside =>
    Retrieval.fetchHead_attend ⟨target, inside⟩ values⟩

end AttnProof.Preisach
