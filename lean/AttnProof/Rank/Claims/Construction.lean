import AttnProof.Rank.Proofs.Leak

/-! # One softmax head computes the Mestre-Nagao sum -/
namespace AttnProof.Rank

variable {R : Type} [ExpLogField R] {B : Nat}

/-- `rank.construction` (not known to be in the paper; bears on its Mestre-Nagao result).

`root n` is the positive square root of n, so the head reads a_n / (2 √n). -/
theorem root_is_square_root {n : Nat} (pos : 0 < n) :
    (0 : R) < root n ∧ root n * root n = (n : R) :=
  ⟨exp_pos _, root_mul_root pos⟩

/-- `rank.construction` (not known to be in the paper; bears on its Mestre-Nagao result).

Masked to the primes, the head writes exactly the Mestre-Nagao sum, whatever the traces. -/
theorem masked_head_is_mestre_nagao (large : 2 ≤ B) (gap : R) (a : Nat → R) :
    written B primesOnly gap a = mestreNagao B a := by
  have nonzero := Std.ne_of_lt (total_weight_pos (R := R) large)
  rw [written_primesOnly, mestreNagao_eq, scale]
  grind

/-- `rank.construction` (not known to be in the paper; bears on its Mestre-Nagao result).

With no mask, and a score of `-gap` on CLS and on all that is not prime, the error falls like
exp (-gap). -/
theorem unmasked_head_is_near (large : 2 ≤ B) (gap : R) {a : Nat → R} {X : R}
    (bounded : ∀ n, 1 ≤ n → n ≤ B → abs (normalised a n) ≤ X) :
    abs (written B softmax gap a - mestreNagao B a) ≤
      4 * X * (B : R) * exp (-gap) / log (B : R) :=
  written_softmax_near large gap bounded

end AttnProof.Rank
